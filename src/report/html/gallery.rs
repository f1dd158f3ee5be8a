//! A picture of each level; of a large campaign, of the levels that matter most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::assessment::{Assessment, Concern};
use super::numbers::value_of;
use super::position::Pictures;
use super::prose::advice;
use super::{dungeon, energy, grid, purchases};
use crate::calibrate::Calibration;
use crate::level::Answer;
use crate::report::findings::earliest;
use crate::row::Row;
use crate::words::{count, percent, share, shown};

const MOST_PICTURES: usize = 300;
const MOST_BYTES: usize = 2_500_000;
/// A level with more encounters, cells or minutes than this is drawn at once and let go.
const HEAVY: usize = 10_000;

/// Something to draw. Most levels of a large batch never are, so drawing waits where that is cheaper.
pub enum Subject {
    Later(Box<(Calibration, Row)>),
    Drawn(Markup),
}

impl Subject {
    pub fn new(calibration: &Calibration, row: &Row) -> Self {
        let size: usize = calibration.answers.iter().map(|answer| answer.outcome().size()).sum();
        let subject = Self::Later(Box::new((calibration.clone(), row.clone())));
        if size > HEAVY { Self::Drawn(subject.draw()) } else { subject }
    }

    fn draw(self) -> Markup {
        let (calibration, row) = match self {
            Self::Drawn(figures) => return figures,
            Self::Later(level) => *level,
        };
        match calibration.answer() {
            Answer::Energy(answer) => energy::figures(&row, answer, calibration.chances_by_grant()),
            Answer::Dungeon(answer) => dungeon::figure(answer, row.available),
            Answer::Grid(answer) => {
                html! { (grid::figures(&row, answer, &calibration.values_by_horizon())) (purchases::figure(answer)) }
            }
        }
    }
}

/// The first are drawn first. A mode or a variant is out of view until its link is followed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// It is open to view at the top of the page.
    Featured(Concern),
    Concern(Concern),
    Level,
    Mode,
    Variant,
}

struct Card {
    subject: Subject,
    assessment: Assessment,
}

/// Then the hardest, then the earliest: the last two are its level and its entry.
type Rank = (Prominence, Reverse<u64>, (usize, usize));

#[derive(Default)]
pub struct Gallery {
    cards: BTreeMap<Rank, Card>,
    /// Of those that would be on view.
    offered: usize,
}

impl Gallery {
    pub fn add(&mut self, subject: Subject, assessment: &Assessment, prominence: Prominence, place: (usize, usize)) {
        // Doubles from 0 up order as their bits do.
        let rank = (prominence, Reverse(assessment.row.difficulty().unwrap_or(0.0).to_bits()), place);
        self.offered += usize::from(prominence <= Prominence::Level);
        if self.cards.len() < MOST_PICTURES || self.cards.last_key_value().is_some_and(|(last, _)| rank < *last) {
            self.cards.insert(rank, Card { subject, assessment: assessment.clone() });
        }
        if self.cards.len() > MOST_PICTURES {
            self.cards.pop_last();
        }
    }

    pub fn render(self, levels: usize) -> (Markup, Pictures) {
        let (mut drawn, mut pictures, mut bytes, mut on_view) = (BTreeMap::new(), Pictures::default(), 0, 0);
        for ((prominence, _, place @ (_, entry)), card) in self.cards {
            let markup = card.render(entry, prominence <= Prominence::Level);
            // One huge picture does not cost the others their place.
            if markup.0.len() > MOST_BYTES / 2 && bytes + markup.0.len() > MOST_BYTES {
                continue;
            }
            bytes += markup.0.len();
            if bytes > MOST_BYTES {
                break;
            }
            on_view += usize::from(prominence <= Prominence::Level);
            pictures.0.insert(entry);
            drawn.insert(place, markup);
        }
        let markup = html! { section #levels {
            h2 { "Level by level" }
            @if on_view < self.offered { p.note {
                "This page draws " (count(on_view, "picture", "pictures")) " for " (levels) " levels: what needs attention first, then \
                 the hardest. The other " (self.offered - on_view) " are left out; " code { "calibra solve --level NAME" } " shows any one."
            } }
            @for card in drawn.values() { (card) }
        } };
        (markup, pictures)
    }
}

impl Card {
    fn render(self, entry: usize, is_on_view: bool) -> Markup {
        let Assessment { row, concern, reason, remedy, .. } = &self.assessment;
        let amount = |key| Some(format!("{} {}", value_of(key, row)?, shown(row.unit.as_deref()?)));
        let facts = [
            ("Required", amount("required")),
            ("Available", amount("available")),
            ("Difficulty", value_of("difficulty", row)),
            ("Earliest", earliest(row)),
            ("Win chance", row.win_chance.map(percent)),
            ("Confidence", row.confidence.filter(|&confidence| confidence < 1.0).map(share)),
            ("Novice", value_of("novice_chance", row)),
            ("Can get stuck", row.soft_lock.clone()),
            ("Bottleneck", row.bottleneck.as_deref().map(shown)),
        ];
        html! { article.linked[!is_on_view] id={ "level-" (entry) } {
            h3 { (shown(&row.label())) " " small { (shown(&row.file)) } }
            @if let Some(concern) = concern { p class={ "verdict " (concern.class()) } {
                b { (concern.title()) } " " (advice(reason, remedy.as_deref()))
            } }
            dl { @for (name, value) in facts { @if let Some(value) = value { div { dt { (name) } dd { (value) } } } } }
            div.figures { (self.subject.draw()) }
        } }
    }
}
