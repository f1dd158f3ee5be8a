//! `difficulty.html`: one page that needs nothing from the network, and no scripts to be read.
//!
//! Results stream in, and each section keeps only what it can show, so the page stays under 10 MB for any batch. Each
//! says what it left out. All markup goes through `maud`, which escapes whatever is not marked as markup.

pub mod assessment;
mod attention;
mod battle;
mod blocks;
mod chart;
mod curves;
mod dungeon;
mod energy;
mod gallery;
mod grid;
mod heat;
mod long_run;
mod results;
mod sweeps;
mod troops;
pub mod wording;

use indexmap::IndexMap;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::assessment::Assessment;
use self::attention::{Attention, Lints};
use self::curves::Curves;
use self::gallery::{Gallery, Pictures, Prominence, Subject};
use self::heat::Heat;
use self::results::Results;
use self::sweeps::Sweeps;
use crate::calibrate::settled::settle;
use crate::calibrate::troops::{Fight, Troops};
use crate::calibrate::{LevelId, Solved};
use crate::level::Expect;
use crate::report::lints::of_result;
use crate::result::row::Row;
use crate::support::error::Warning;
use crate::support::lint::Lint;
use crate::support::words::count;

pub const STYLE: &str = include_str!("page.css");
/// It defines `enhanceTable`, which makes the table of results sortable.
pub const TABLE_SCRIPT: &str = include_str!("table.js");

/// What the page needs of one level in one mode and variant.
#[derive(Clone)]
pub struct Entry {
    id: LevelId,
    rows: Vec<Assessment>,
    expect: Option<Expect>,
    settings: Vec<(String, String)>,
    has_swept_horizons: bool,
    subject: Option<Subject>,
    fight: Option<Fight>,
    warnings: Vec<Warning>,
}

impl Entry {
    pub fn new(solved: &Solved) -> Self {
        let calibration = solved.calibration.as_ref();
        let mut entry = Self {
            id: solved.id,
            rows: Vec::new(),
            expect: calibration.and_then(|calibration| calibration.expect.clone()),
            settings: solved.settings.clone(),
            has_swept_horizons: solved.has_swept_horizons,
            subject: None,
            fight: Fight::of(solved),
            warnings: solved.warnings.clone(),
        };
        for settled in settle(solved) {
            for lint in of_result(&settled.checked) {
                // An unproven result is listed as such, and so not as a lint too.
                if !(settled.checked.row.is_unproven() && lint.error.lint() == Some(Lint::Unproven)) {
                    entry.warnings.push(lint);
                }
            }
            let mut assessment = Assessment::new(settled, entry.expect.is_some());
            if entry.has_swept_horizons
                && let Some(settings) = entry.settings_of(&assessment.row)
            {
                let spelt: Vec<String> = settings.iter().map(|(key, value)| format!("{key}={value}")).collect();
                assessment.row.variant = Some(spelt.join(" "));
            }
            entry.rows.push(assessment);
        }
        if let (Some(calibration), Some(last)) = (calibration, entry.rows.last())
            && last.row.error.is_none()
        {
            entry.subject = Some(Subject::new(calibration, &last.row));
        }
        entry
    }

    /// Whether `--set` or `--horizon` has changed it.
    fn is_swept(&self) -> bool {
        self.has_swept_horizons || !self.settings.is_empty()
    }

    /// What the sweeps set for a row. `--horizon` counts as `--set horizon`, so a row that it gave no horizon, because
    /// the level did not load, has no settings.
    fn settings_of(&self, row: &Row) -> Option<Vec<(String, String)>> {
        let mut settings = self.settings.clone();
        if self.has_swept_horizons {
            settings.retain(|(key, _)| key != "horizon");
            settings.push(("horizon".to_owned(), row.horizon?.to_string()));
        }
        Some(settings)
    }
}

/// The live page shows one entry at a time.
#[cfg(feature = "cli")]
impl Entry {
    /// The result that is judged. Of a grid, it is that of the longest horizon.
    pub fn assessment(&self) -> Option<&Assessment> {
        self.rows.last()
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Its facts and figures, drawn within this `time`. A level that did not load has none.
    pub fn picture(&self, time: &crate::calibrate::Time) -> Option<Markup> {
        let mut subject = self.subject.clone()?;
        if let Subject::Later(level) = &mut subject {
            level.0.time = time.clone();
        }
        Some(subject.render(&self.assessment()?.row, &mut crate::calibrate::figures::EarliestMinutes::default()))
    }
}

/// Where a result stands on the page.
#[derive(Clone, Copy)]
struct Placement {
    /// Its level's place in the campaign, from 0.
    level: usize,
    /// The number of its picture, if it gets one. A grid's shorter horizons have none.
    entry: Option<usize>,
    /// Whether it is the first result of its level that no sweep has changed.
    is_first_of_level: bool,
    /// Whether `--set` or `--horizon` has changed it.
    is_swept: bool,
}

#[derive(Default)]
pub struct Page {
    /// Each level, with whether a result of it without a sweep has come.
    levels: IndexMap<LevelId, bool>,
    entries: usize,
    swept_results: usize,
    troops: Troops<Placement>,
    attention: Attention,
    lints: Lints,
    curves: Curves,
    heat: Heat,
    sweeps: Sweeps,
    results: Results,
    gallery: Gallery,
}

impl Page {
    /// The page judges and draws the levels as written. What a sweep makes of them stands beside that.
    pub fn add(&mut self, entry: Entry) {
        let Some((last, shorter_horizons)) = entry.rows.split_last() else { return self.lints.add(&entry.warnings) };
        let placement = self.place(&entry);
        for assessment in shorter_horizons {
            self.add_row(&entry, assessment, Placement { entry: None, ..placement });
        }
        self.add_row(&entry, last, placement);
        if placement.is_swept {
            self.swept_results += entry.rows.len();
        } else {
            self.lints.add(&entry.warnings);
            self.curves.add(last, entry.expect.as_ref(), placement);
            self.heat.add(entry.id, last, placement);
        }
        let prominence = self.prominence(&entry, placement);
        if let Some(fight) = entry.fight {
            self.troops.add(fight, placement);
        }
        if let Some(subject) = entry.subject {
            self.gallery.add(subject, last, prominence, placement.level, self.entries);
        }
    }

    /// Gives an entry its place, after all that have come.
    fn place(&mut self, entry: &Entry) -> Placement {
        let is_swept = entry.is_swept();
        let slot = self.levels.entry(entry.id);
        let level = slot.index();
        let is_seen = slot.or_default();
        let is_first_of_level = !is_swept && !*is_seen;
        *is_seen |= !is_swept;
        self.entries += 1;
        Placement { level, entry: Some(self.entries), is_first_of_level, is_swept }
    }

    fn add_row(&mut self, entry: &Entry, assessment: &Assessment, placement: Placement) {
        let row = &assessment.row;
        if !placement.is_swept {
            self.attention.add(assessment, placement);
            self.sweeps.add_unswept(entry.id, row);
        } else if let Some(settings) = entry.settings_of(row) {
            // A level's ranges hold for its last horizon, and for each horizon of a sweep.
            let is_held = placement.entry.is_some() || entry.has_swept_horizons;
            self.sweeps.add(entry.id, row, settings, if is_held { entry.expect.as_ref() } else { None });
        }
        self.lints.told.note(row);
        self.results.add(assessment, placement);
    }

    fn prominence(&self, entry: &Entry, placement: Placement) -> Prominence {
        if placement.is_swept {
            return Prominence::Variant;
        }
        match entry.rows.iter().filter_map(|assessment| assessment.concern).min() {
            Some(concern) if self.attention.is_open(concern) => Prominence::Featured(concern),
            Some(concern) => Prominence::Concern(concern),
            None if placement.is_first_of_level => Prominence::Level,
            None => Prominence::Mode,
        }
    }

    /// The report of these entries without its pictures. Each comes with the address at which it is drawn instead.
    #[cfg(feature = "cli")]
    pub fn overview(entries: impl IntoIterator<Item = (Entry, String)>, warnings: &[Warning]) -> Markup {
        let mut page = Self::default();
        let mut pictures = Pictures::default();
        for (entry, address) in entries {
            let has_result = !entry.rows.is_empty();
            page.add(Entry { subject: None, ..entry });
            if has_result {
                pictures.add(page.entries, address);
            }
        }
        page.lints.add(warnings);
        page.sections(&pictures)
    }

    /// All that comes before the gallery.
    fn sections(self, pictures: &Pictures) -> Markup {
        html! {
            @if !self.troops.is_empty() { (troops::render(&self.troops, pictures)) }
            (self.attention.render(pictures, &self.lints))
            (self.curves.render())
            (self.heat.render(pictures))
            (self.sweeps.render())
            (self.results.render(pictures))
        }
    }

    /// `warnings` are those of no one level.
    pub fn render(mut self, warnings: &[Warning]) -> String {
        self.lints.add(warnings);
        let (gallery, pictures) = std::mem::take(&mut self.gallery).render(self.levels.len());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
                    title { "Difficulty report" }
                    link rel="icon" href="data:,";
                    style { (PreEscaped(STYLE)) }
                    noscript { style { "#results tr[hidden] { display: var(--row) }" } }
                }
                body {
                    header {
                        h1 { "Difficulty report" }
                        p {
                            (count(self.levels.len(), "level", "levels")) ", "
                            (count(self.results.count - self.swept_results, "result", "results"))
                            @if self.swept_results > 0 { ", and " (self.swept_results) " more from the sweep" }
                        }
                        nav aria-label="Sections" {
                            @if !self.troops.is_empty() { a href="#troops" { "Troops" } }
                            a href="#attention" { "Attention" }
                            a href="#curves" { "Curves" }
                            a href="#heat" { "Heroes and modes" }
                            a href="#results" { "Results" }
                            a href="#levels" { "Levels" }
                        }
                    }
                    main { (self.sections(&pictures)) (gallery) }
                    footer {
                        "Difficulty is what a level requires divided by what is available. At 1 or below, perfect play wins \
                         as often as the level's confidence asks. Written by calibra."
                    }
                    script { (PreEscaped(TABLE_SCRIPT)) "enhanceTable();" }
                }
            }
        };
        page.into_string()
    }
}
