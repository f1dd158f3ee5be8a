//! Levels against heroes and modes, with the clear rate of each.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::assessment::{Assessment, Concern};
use super::numbers::difficulty_at_bound;
use super::position::{Pictures, Position};
use crate::calibrate::LevelId;
use crate::calibrate::clear_rate::{ClearRate, chance_of, clear_rates};
use crate::row::Row;
use crate::words::{clip, list, percent, shown};

const MOST_LEVELS: usize = 120;
const MOST_COLUMNS: usize = 48;
/// Results that are kept for the clear rates.
const MOST_CHANCES: usize = 50_000;

#[derive(Default)]
pub struct Heat {
    /// The name and the cells of each of the first levels.
    levels: IndexMap<LevelId, (String, Vec<Cell>)>,
    is_cut: bool,
    modes: IndexSet<Option<String>>,
    heroes: IndexSet<String>,
    /// The levels at which a run can end.
    risky: IndexSet<LevelId>,
    chances: Vec<(LevelId, Row)>,
}

struct Cell {
    mode: Option<String>,
    hero: Option<String>,
    text: String,
    /// From 0 for the easiest to 4, and 5 for what cannot be won. A result without a number has none.
    shade: Option<usize>,
    fails: bool,
    position: Position,
}

impl Heat {
    pub fn add(&mut self, id: LevelId, assessment: &Assessment, position: Position) {
        let row @ Row { level, mode, hero, .. } = &assessment.row;
        let is_new_mode = self.modes.insert(mode.clone());
        let is_new_hero = hero.as_ref().is_some_and(|hero| self.heroes.insert(hero.clone()));
        if self.chances.len() <= MOST_CHANCES {
            if row.win_chance.is_some() || chance_of(row) != Some(1.0) {
                self.risky.insert(id);
            }
            if is_new_mode || is_new_hero || self.risky.contains(&id) {
                self.chances.push((id, Row { bottleneck: None, meta: None, insights: Vec::new(), ..row.clone() }));
            }
        }
        if self.levels.len() == MOST_LEVELS && !self.levels.contains_key(&id) {
            self.is_cut = true;
            return;
        }
        let (text, shade) = text_and_shade(assessment);
        let cell = Cell { mode: mode.clone(), hero: hero.clone(), text, shade, fails: assessment.fails, position };
        self.levels.entry(id).or_insert_with(|| (level.clone(), Vec::new())).1.push(cell);
    }

    pub fn render(&self, pictures: &Pictures) -> Markup {
        let heroes: Vec<Option<&String>> =
            if self.heroes.is_empty() { vec![None] } else { self.heroes.iter().take(MOST_COLUMNS).map(Some).collect() };
        let modes: Vec<&Option<String>> = self.modes.iter().take(MOST_COLUMNS / heroes.len()).collect();
        let is_narrowed = modes.len() < self.modes.len() || heroes.len() < self.heroes.len();
        let has_rates = !is_narrowed && self.chances.len() <= MOST_CHANCES;
        let rates = clear_rates(
            &self.chances.iter().filter(|_| has_rates).map(|(id, row)| (*id, &[][..], row)).collect::<Vec<_>>(),
        );
        let unknown: IndexSet<&str> = rates.iter().filter_map(|rate| rate.unknown_at.as_deref()).collect();
        let rates = || {
            modes.iter().flat_map(|&mode| heroes.iter().map(move |&hero| (mode, hero))).map(|(mode, hero)| {
                rates.iter().find(|rate| rate.mode == *mode && (rate.hero.is_none() || rate.hero.as_ref() == hero))
            })
        };
        let cell = |cell: Option<&Cell>, span: usize| {
            html! { td colspan=[(span > 1).then_some(span)] class=[cell.and_then(|it| it.shade).map(|shade| format!("heat{shade}"))] {
                @if let Some(cell) = cell { (pictures.link(cell.position, &cell.text)) @if cell.fails { " " b title="fails its check" { "!" } } }
            } }
        };
        let name = |text: &str| shown(&clip(text, 40));
        html! { section #heat {
            h2 { "Heroes and modes" }
            p.note { "A percentage is a win chance, and any other number a difficulty. Darker is harder, the darkest cannot be won, and " b { "!" } " fails its check." }
            div.scroll tabindex="0" role="region" aria-label="Levels against heroes and modes" { table {
                thead {
                    tr { td {} @for mode in &modes { th scope="colgroup" colspan=(heroes.len()) { (name(mode.as_deref().unwrap_or("as written"))) } } }
                    @if !self.heroes.is_empty() { tr { td {} @for _ in &modes { @for hero in heroes.iter().flatten() { th scope="col" { (name(hero)) } } } } }
                }
                tbody { @for (level, cells) in self.levels.values() { tr {
                    th scope="row" { (name(level)) }
                    @for &mode in &modes {
                        @let find = |hero: Option<&String>| cells.iter().find(|it| it.mode == *mode && it.hero.as_ref() == hero);
                        @if let Some(alike) = find(None) { (cell(Some(alike), heroes.len())) } @else { @for &hero in &heroes { (cell(find(hero), 1)) } }
                    }
                } } }
                @if rates().any(|rate| rate.is_some()) { tfoot {
                    tr { th scope="row" { "Clear rate" } @for rate in rates() { td { @if let Some(rate) = rate { (rate_in_words(rate)) } } } }
                    tr { th scope="row" { "Most runs end at" } @for rate in rates() { td { (name(rate.and_then(|it| it.most_end_at.as_deref()).unwrap_or_default())) } } }
                } }
            } }
            @if !unknown.is_empty() { p.note { "A clear rate needs every level's chance. None is known for " (shown(&list(&unknown))) "." } }
            @if self.is_cut { p.note { "Levels past the first " (MOST_LEVELS) " are left out here." } }
            @if is_narrowed { p.note { "Columns past the first " (MOST_COLUMNS) " are left out." } }
            @if !has_rates { p.note { "Clear rates are left out at this size. " code { "calibra solve" } " gives them." } }
        } }
    }
}

fn text_and_shade(Assessment { row, concern, .. }: &Assessment) -> (String, Option<usize>) {
    let (text, shade) = match (row.win_chance, row.difficulty(), *concern) {
        (Some(chance), ..) => {
            (percent(chance), Some([0.95, 0.8, 0.6, 0.3].iter().filter(|&&step| chance < step).count()))
        }
        (None, Some(found), _) => {
            let text = match difficulty_at_bound(row) {
                Some(bound) => format!("{bound:.2} to {found:.2}"),
                None => format!("{found:.2}"),
            };
            (text, Some([0.6, 0.8, 0.9, 1.0].iter().filter(|&&step| found > step).count()))
        }
        _ if row.computed().is_none() => (row.status.to_string(), None),
        (.., Some(concern)) if row.grant().is_some() => (concern.title().to_owned(), None),
        _ => ("no grant".to_owned(), None),
    };
    (text, if *concern == Some(Concern::Unwinnable) { Some(5) } else { shade })
}

fn rate_in_words(rate: &ClearRate) -> String {
    if rate.unknown_at.is_some() { "not known".to_owned() } else { percent(rate.chance) }
}
