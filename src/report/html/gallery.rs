//! A picture of each level. Of a large campaign, only the levels that matter most get one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};

use super::assessment::{Assessment, Concern};
use super::wording::{advice, value_of};
use super::{Placement, battle, dungeon, energy, grid, long_run};
use crate::calibrate::Calibration;
use crate::calibrate::figures::{EarliestMinutes, Figures};
use crate::report::findings::earliest;
use crate::result::row::Row;
use crate::support::words::{count, share, shown, with_margin};

const MOST_PICTURES: usize = 300;
const MOST_BYTES: usize = 2_500_000;
/// A level with more encounters, cells or minutes than this is drawn at once, so that its memory can be freed.
const HEAVY: usize = 10_000;

/// Something to draw. Most levels of a large batch are never drawn, so drawing waits where that is cheaper.
#[derive(Clone)]
pub enum Subject {
    Later(Box<(Calibration, Row)>),
    Drawn(Drawing),
}

#[derive(Clone)]
pub struct Drawing {
    figures: Markup,
    /// When a grid's target can first be met.
    earliest: Option<String>,
}

impl Subject {
    pub fn new(calibration: &Calibration, row: &Row) -> Self {
        let size: usize = calibration.answers.iter().map(|answer| answer.outcome().size()).sum();
        if size > HEAVY {
            Self::Drawn(Drawing::new(calibration, row.clone(), &mut EarliestMinutes::default()))
        } else {
            Self::Later(Box::new((calibration.clone(), row.clone())))
        }
    }

    /// The facts of its `row`, and its figures.
    pub fn render(self, row: &Row, known: &mut EarliestMinutes) -> Markup {
        let drawing = self.draw(known);
        let amount = |key| {
            let value = long_run::shortened(row, value_of(key, row)?);
            Some(format!("{value} {}", shown(row.unit.as_deref()?)))
        };
        let facts = [
            ("Required", amount("required")),
            ("Available", amount("available")),
            ("Difficulty", value_of("difficulty", row)),
            ("Earliest", drawing.earliest),
            ("Win chance", row.win_chance.map(|chance| with_margin(chance, row.margin))),
            ("Confidence", row.confidence.filter(|&confidence| confidence < 1.0).map(share)),
            ("Novice", value_of("novice_chance", row)),
            ("Can get stuck", row.soft_lock.clone()),
            ("Bottleneck", row.bottleneck.as_deref().map(shown)),
        ];
        html! {
            dl { @for (name, value) in facts { @if let Some(value) = value { div { dt { (name) } dd { (value) } } } } }
            div.figures { (drawing.figures) }
        }
    }

    fn draw(self, known: &mut EarliestMinutes) -> Drawing {
        match self {
            Self::Drawn(drawing) => drawing,
            Self::Later(level) => {
                let (calibration, row) = *level;
                Drawing::new(&calibration, row, known)
            }
        }
    }
}

impl Drawing {
    fn new(calibration: &Calibration, mut row: Row, known: &mut EarliestMinutes) -> Self {
        let mut long_earliest = None;
        let figures = match Figures::work_out(calibration, &mut row, known) {
            Figures::Energy(figures) => energy::draw(&row, &figures),
            Figures::Grid(figures) => {
                long_earliest = long_run::earliest(&row, &figures.solved.level);
                grid::draw(&row, &figures)
            }
            Figures::Dungeon(figures) => dungeon::draw(&figures),
            Figures::Battle(figures) => battle::draw(&row, &figures),
        };
        Self { figures, earliest: long_earliest.or_else(|| earliest(&row)) }
    }
}

/// How much a picture matters, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// Its concern is open to view at the top of the page.
    Featured(Concern),
    Concern(Concern),
    Level,
    Mode,
    Variant,
}

impl Prominence {
    /// The picture of a mode or a variant is out of view until its link is followed.
    fn is_on_view(self) -> bool {
        self <= Self::Level
    }
}

/// The order in which pictures get their place on the page: the most prominent, then the hardest, then the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    prominence: Prominence,
    /// The bits of the difficulty. Doubles from 0 up order as their bits do.
    difficulty: Reverse<u64>,
    level: usize,
    entry: usize,
}

struct Card {
    subject: Subject,
    assessment: Assessment,
}

/// The address of each entry's picture, if it has one.
#[derive(Default)]
pub struct Pictures(HashMap<usize, String>);

impl Pictures {
    pub fn add(&mut self, entry: usize, address: String) {
        self.0.insert(entry, address);
    }

    /// A result links only to its own picture, since another's has other numbers.
    pub fn link(&self, placement: Placement, text: &str) -> Markup {
        let address = placement.entry.and_then(|entry| self.0.get(&entry));
        html! { @if let Some(address) = address { a href=(address) { (text) } } @else { (text) } }
    }
}

#[derive(Default)]
pub struct Gallery {
    cards: BTreeMap<Rank, Card>,
    /// How many pictures would be on view if there were room for all.
    offered: usize,
}

impl Gallery {
    pub fn add(
        &mut self,
        subject: Subject,
        assessment: &Assessment,
        prominence: Prominence,
        level: usize,
        entry: usize,
    ) {
        let difficulty = Reverse(assessment.row.difficulty().unwrap_or(0.0).to_bits());
        let rank = Rank { prominence, difficulty, level, entry };
        if prominence.is_on_view() {
            self.offered += 1;
        }
        if self.cards.len() < MOST_PICTURES || self.cards.last_key_value().is_some_and(|(last, _)| rank < *last) {
            self.cards.insert(rank, Card { subject, assessment: assessment.clone() });
        }
        if self.cards.len() > MOST_PICTURES {
            self.cards.pop_last();
        }
    }

    pub fn render(self, levels: usize) -> (Markup, Pictures) {
        let mut drawn = BTreeMap::new();
        let mut pictures = Pictures::default();
        let mut bytes = 0;
        let mut on_view = 0;
        let mut known = EarliestMinutes::default();
        for (rank, card) in self.cards {
            let markup = card.render(rank, &mut known);
            // One huge picture does not cost the others their place.
            if markup.0.len() > MOST_BYTES / 2 && bytes + markup.0.len() > MOST_BYTES {
                continue;
            }
            bytes += markup.0.len();
            if bytes > MOST_BYTES {
                break;
            }
            if rank.prominence.is_on_view() {
                on_view += 1;
            }
            pictures.add(rank.entry, format!("#level-{}", rank.entry));
            drawn.insert((rank.level, rank.entry), markup);
        }
        let markup = html! { section #levels {
            h2 { "Level by level" }
            @if on_view < self.offered { p.note {
                "This page draws " (count(on_view, "picture", "pictures")) " for " (levels) " levels: "
                "what needs attention first, then the hardest. The other " (self.offered - on_view) " are left out; "
                code { "calibra solve --level NAME" } " shows any one."
            } }
            @for card in drawn.values() { (card) }
        } };
        (markup, pictures)
    }
}

impl Card {
    fn render(self, rank: Rank, known: &mut EarliestMinutes) -> Markup {
        let Assessment { row, concern, reason, remedy, .. } = &self.assessment;
        html! { article.linked[!rank.prominence.is_on_view()] id={ "level-" (rank.entry) } {
            h3 { (shown(&row.label())) " " small { (shown(&row.file)) } }
            @if let Some(concern) = concern { p class={ "verdict " (concern.class()) } {
                b { (concern.title()) } " " (advice(reason, remedy.as_deref()))
            } }
            (self.subject.render(row, known))
        } }
    }
}
