//! Levels against heroes and modes, with the clear rate of each.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::Placement;
use super::assessment::{Assessment, Concern};
use super::gallery::Pictures;
use super::wording::difficulty_at_bound;
use crate::calibrate::LevelId;
use crate::calibrate::clear_rate::{ClearRate, chance_of, clear_rates};
use crate::result::row::Row;
use crate::support::words::{clip, list, percent, shown};

const MOST_LEVELS: usize = 120;
const MOST_COLUMNS: usize = 48;
/// Results that are kept for the clear rates.
const MOST_CHANCES: usize = 50_000;

#[derive(Default)]
pub struct Heat {
    /// The name and the cells of each of the first levels.
    levels: IndexMap<LevelId, (String, Vec<HeatCell>)>,
    is_cut: bool,
    modes: IndexSet<Option<String>>,
    heroes: IndexSet<String>,
    /// The levels at which a run can end.
    risky: IndexSet<LevelId>,
    /// The results that the clear rates need: those of the risky levels, and one for each mode and hero.
    chances: Vec<(LevelId, Row)>,
}

struct HeatCell {
    mode: Option<String>,
    hero: Option<String>,
    text: String,
    /// From 0 for the easiest to 4, and 5 for what cannot be won. A result without a number has none.
    shade: Option<usize>,
    fails: bool,
    placement: Placement,
}

impl Heat {
    pub fn add(&mut self, id: LevelId, assessment: &Assessment, placement: Placement) {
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
        let cell = HeatCell {
            mode: mode.clone(),
            hero: hero.clone(),
            text: text_of(assessment),
            shade: shade_of(assessment),
            fails: assessment.fails,
            placement,
        };
        self.levels.entry(id).or_insert_with(|| (level.clone(), Vec::new())).1.push(cell);
    }

    pub fn render(&self, pictures: &Pictures) -> Markup {
        let columns = self.columns();
        let is_narrowed = columns.modes.len() < self.modes.len() || columns.heroes.len() < self.heroes.len();
        let has_rates = !is_narrowed && self.chances.len() <= MOST_CHANCES;
        let mut rates = Vec::new();
        if has_rates {
            let rows: Vec<_> = self.chances.iter().map(|(id, row)| (*id, &[][..], row)).collect();
            rates = clear_rates(&rows);
        }
        let unknown: IndexSet<&str> = rates.iter().filter_map(|rate| rate.unknown_at.as_deref()).collect();
        html! { section #heat {
            h2 { "Heroes and modes" }
            p.note {
                "A percentage is a win chance, and any other number a difficulty. "
                "Darker is harder, the darkest cannot be won, and " b { "!" } " fails its check."
            }
            div.scroll tabindex="0" role="region" aria-label="Levels against heroes and modes" { table {
                (columns.head())
                tbody { @for (level, cells) in self.levels.values() { (columns.row(level, cells, pictures)) } }
                (columns.foot(&rates))
            } }
            @if !unknown.is_empty() {
                p.note { "A clear rate needs every level's chance. None is known for " (shown(&list(&unknown))) "." }
            }
            @if self.is_cut { p.note { "Levels past the first " (MOST_LEVELS) " are left out here." } }
            @if is_narrowed { p.note { "Columns past the first " (MOST_COLUMNS) " are left out." } }
            @if !has_rates { p.note { "Clear rates are left out at this size. " code { "calibra solve" } " gives them." } }
        } }
    }

    fn columns(&self) -> Columns<'_> {
        let mut heroes: Vec<Option<&str>> =
            self.heroes.iter().take(MOST_COLUMNS).map(|hero| Some(hero.as_str())).collect();
        if heroes.is_empty() {
            heroes.push(None);
        }
        let modes = self.modes.iter().take(MOST_COLUMNS / heroes.len()).map(Option::as_deref).collect();
        Columns { modes, heroes }
    }
}

/// The table has a column for each hero in each mode.
struct Columns<'a> {
    /// `None` is the level as written.
    modes: Vec<Option<&'a str>>,
    /// Only `None`, in a campaign without heroes.
    heroes: Vec<Option<&'a str>>,
}

impl Columns<'_> {
    fn head(&self) -> Markup {
        html! { thead {
            tr {
                td {}
                @for mode in &self.modes {
                    th scope="colgroup" colspan=(self.heroes.len()) { (name(mode.unwrap_or("as written"))) }
                }
            }
            @if self.heroes != [None] { tr {
                td {}
                @for _ in &self.modes { @for hero in self.heroes.iter().flatten() { th scope="col" { (name(hero)) } } }
            } }
        } }
    }

    fn row(&self, level: &str, cells: &[HeatCell], pictures: &Pictures) -> Markup {
        let find = |mode: Option<&str>, hero: Option<&str>| {
            cells.iter().find(|cell| cell.mode.as_deref() == mode && cell.hero.as_deref() == hero)
        };
        html! { tr {
            th scope="row" { (name(level)) }
            @for &mode in &self.modes {
                @if let Some(for_all_heroes) = find(mode, None) {
                    (for_all_heroes.render(self.heroes.len(), pictures))
                } @else {
                    @for &hero in &self.heroes {
                        @if let Some(cell) = find(mode, hero) { (cell.render(1, pictures)) } @else { td {} }
                    }
                }
            }
        } }
    }

    fn foot(&self, all_rates: &[ClearRate]) -> Markup {
        let mut rates = Vec::new();
        for &mode in &self.modes {
            for &hero in &self.heroes {
                let applies = |rate: &&ClearRate| {
                    rate.mode.as_deref() == mode && (rate.hero.is_none() || rate.hero.as_deref() == hero)
                };
                rates.push(all_rates.iter().find(applies));
            }
        }
        html! { @if rates.iter().any(Option::is_some) { tfoot {
            tr {
                th scope="row" { "Clear rate" }
                @for rate in &rates { td { @if let Some(rate) = rate { (rate_in_words(rate)) } } }
            }
            tr {
                th scope="row" { "Most runs end at" }
                @for rate in &rates { td { (name(rate.and_then(|rate| rate.most_end_at.as_deref()).unwrap_or_default())) } }
            }
        } } }
    }
}

impl HeatCell {
    /// `span` is the number of columns that it covers.
    fn render(&self, span: usize, pictures: &Pictures) -> Markup {
        let span = if span > 1 { Some(span) } else { None };
        html! { td colspan=[span] class=[self.shade.map(|shade| format!("heat{shade}"))] {
            (pictures.link(self.placement, &self.text))
            @if self.fails { " " b title="fails its check" { "!" } }
        } }
    }
}

fn name(text: &str) -> String {
    shown(&clip(text, 40))
}

fn text_of(Assessment { row, concern, .. }: &Assessment) -> String {
    if let Some(chance) = row.win_chance {
        return percent(chance);
    }
    match (row.difficulty(), difficulty_at_bound(row), concern) {
        (Some(found), Some(bound), _) => format!("{bound:.2} to {found:.2}"),
        (Some(found), None, _) => format!("{found:.2}"),
        _ if row.computed().is_none() => row.status.to_string(),
        (.., Some(concern)) if row.grant().is_some() => concern.title().to_owned(),
        _ => "no grant".to_owned(),
    }
}

fn shade_of(Assessment { row, concern, .. }: &Assessment) -> Option<usize> {
    if *concern == Some(Concern::Unwinnable) {
        return Some(5);
    }
    if let Some(chance) = row.win_chance {
        return Some([0.95, 0.8, 0.6, 0.3].into_iter().filter(|&step| chance < step).count());
    }
    let difficulty = row.difficulty()?;
    Some([0.6, 0.8, 0.9, 1.0].into_iter().filter(|&step| difficulty > step).count())
}

fn rate_in_words(rate: &ClearRate) -> String {
    if rate.unknown_at.is_some() { "not known".to_owned() } else { percent(rate.chance) }
}
