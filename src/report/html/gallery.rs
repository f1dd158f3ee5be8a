//! A picture of each level; of a large campaign, of the levels that matter most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::attention::{Concern, reason};
use super::position::{Pictures, Position};
use super::{dungeon, energy, grid};
use crate::calibrate::Calibration;
use crate::calibrate::check::Checked;
use crate::level::Answer;
use crate::row::Row;
use crate::words::{count, difficulty, percent, share, shown};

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
    pub fn new(calibration: &Calibration, row: &Row) -> Option<Self> {
        let size: usize = calibration.answers.iter().map(|answer| answer.outcome().size()).sum();
        let subject = row.error.is_none().then(|| Self::Later(Box::new((calibration.clone(), row.clone()))))?;
        Some(if size > HEAVY { Self::Drawn(subject.draw()) } else { subject })
    }

    fn draw(self) -> Markup {
        let (calibration, row) = match self {
            Self::Drawn(figures) => return figures,
            Self::Later(level) => *level,
        };
        match calibration.answer() {
            Answer::Energy(answer) => energy::figures(&row, answer, calibration.chances_by_grant()),
            Answer::Dungeon(answer) => dungeon::figure(answer),
            Answer::Grid(answer) => grid::figures(&row, answer, &calibration.values_by_horizon()),
        }
    }
}

struct Card {
    subject: Subject,
    checked: Checked,
    concern: Option<Concern>,
    position: Position,
}

/// What leads the page, then all else that needs attention, then the hardest, then the earliest.
type Rank = (bool, bool, Option<Concern>, Reverse<u64>, usize);

#[derive(Default)]
pub struct Gallery {
    cards: BTreeMap<Rank, Card>,
    offered: usize,
}

impl Gallery {
    pub fn add(
        &mut self,
        subject: Subject,
        checked: &Checked,
        concern: Option<Concern>,
        is_featured: bool,
        position: Position,
    ) {
        // Doubles from 0 up order as their bits do.
        let rank = (
            !is_featured,
            concern.is_none(),
            concern,
            Reverse(checked.row.difficulty().unwrap_or(0.0).to_bits()),
            position.entry,
        );
        self.offered += 1;
        if self.cards.len() < MOST_PICTURES || self.cards.last_key_value().is_some_and(|(last, _)| rank < *last) {
            self.cards.insert(rank, Card { subject, checked: checked.clone(), concern, position });
        }
        if self.cards.len() > MOST_PICTURES {
            self.cards.pop_last();
        }
    }

    pub fn render(self, levels: usize) -> (Markup, Pictures) {
        let (mut drawn, mut pictures, mut bytes) = (BTreeMap::new(), Pictures::default(), 0);
        for card in self.cards.into_values() {
            let (position, markup) = (card.position, card.render());
            bytes += markup.0.len();
            if bytes > MOST_BYTES {
                break;
            }
            pictures.entries.insert(position.entry);
            pictures.levels.extend(position.is_first_of_level.then_some((position.level, position.entry)));
            drawn.insert((position.level, position.entry), markup);
        }
        let markup = html! { section #levels {
            h2 { "Level by level" }
            @if drawn.len() < self.offered { p.note {
                "This page draws " (count(drawn.len(), "picture", "pictures")) " for " (levels) " levels: what needs attention first, then \
                 the hardest. The other " (self.offered - drawn.len()) " are left out; " code { "calibra solve --level NAME" } " shows any one."
            } }
            @for card in drawn.values() { (card) }
        } };
        (markup, pictures)
    }
}

impl Card {
    fn render(self) -> Markup {
        let row = &self.checked.row;
        let amount = |number: Option<i64>| Some(format!("{} {}", number?, shown(row.unit.as_deref()?)));
        let facts = [
            ("Required", amount(row.required)),
            ("Available", amount(row.available)),
            ("Difficulty", row.ratio().map(difficulty)),
            ("Win chance", row.win_chance.map(percent)),
            ("Confidence", row.confidence.filter(|&confidence| confidence < 1.0).map(share)),
            ("Novice", row.novice_chance.map(percent)),
            ("Bottleneck", row.bottleneck.as_deref().map(shown)),
        ];
        let (reason, remedy) = reason(&self.checked);
        html! { article id={ "level-" (self.position.entry) } {
            h3 { (shown(&row.label())) " " small { (shown(&row.file)) } }
            @if let Some(concern) = self.concern { p class={ "verdict " (concern.class()) } {
                b { (concern.title()) } " " (reason) @if let Some(remedy) = remedy { " " span.fix { "Fix: " (remedy) } }
            } }
            dl { @for (name, value) in facts { @if let Some(value) = value { div { dt { (name) } dd { (value) } } } } }
            div.figures { (self.subject.draw()) }
        } }
    }
}
