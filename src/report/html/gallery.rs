//! A picture of each level; of a large campaign, of the levels that matter most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use maud::{Markup, html};

use super::attention::{Concern, reason};
use super::{Position, dungeon, energy, grid, shown};
use crate::calibrate::check::Checked;
use crate::calibrate::{Answer, Case, Row};
use crate::words::{count, difficulty, percent};

const MOST_PICTURES: usize = 300;
const MOST_BYTES: usize = 2_500_000;
/// A level with more encounters, cells or minutes than this is drawn at once and let go.
const HEAVY: usize = 10_000;

/// Something to draw. Most levels of a large batch never are, so drawing waits where that is cheaper.
pub enum Subject {
    Later(Arc<Answer>, Box<Row>),
    Drawn(Markup),
}

impl Subject {
    pub fn new(case: &Case, rows: &[Row]) -> Option<Self> {
        let row = rows.last().filter(|row| row.error.is_none())?;
        let size = match &*case.answer {
            Answer::Energy(level, _) => level.encounters.len(),
            Answer::Dungeon(level, _) => level.map.cells.len(),
            Answer::Grid(_, solutions) => solutions.iter().map(|(horizon, _)| *horizon as usize).sum(),
        };
        let subject = Self::Later(case.answer.clone(), Box::new(Row { witness: None, ..row.clone() }));
        Some(if size > HEAVY { Self::Drawn(subject.draw()) } else { subject })
    }

    fn draw(self) -> Markup {
        match self {
            Self::Drawn(figures) => figures,
            Self::Later(answer, row) => match &*answer {
                Answer::Energy(level, required) => energy::figures(&row, level, *required),
                Answer::Dungeon(level, solution) => dungeon::figure(level, solution),
                Answer::Grid(level, solutions) => grid::figures(&row, level, solutions),
            },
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

/// Which results have a picture to link to.
#[derive(Default)]
pub struct Pictures {
    entries: HashSet<usize>,
    /// By level, the picture of its first result.
    levels: BTreeMap<usize, usize>,
}

impl Pictures {
    pub(super) fn link(&self, position: Position, text: &str) -> Markup {
        let entry = self.entries.get(&position.entry).or(self.levels.get(&position.level));
        html! { @if let Some(entry) = entry { a href={ "#level-" (entry) } { (text) } } @else { (text) } }
    }
}

impl Gallery {
    pub(super) fn add(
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
