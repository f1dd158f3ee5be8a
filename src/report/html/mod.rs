//! `difficulty.html`: one page that needs nothing from the network, and no scripts to be read.
//!
//! Results stream in, and each section keeps only what it can show, so the page stays under 10 MB for any batch. Each
//! says what it left out. All markup goes through `maud`, which escapes whatever is not marked as markup.

mod assessment;
mod attention;
mod blocks;
mod chart;
mod curves;
mod dungeon;
mod energy;
mod gallery;
mod grid;
mod heat;
mod lints;
mod numbers;
mod position;
mod prose;
mod purchases;
mod results;
mod ruler;
mod sweeps;

use indexmap::IndexMap;
use maud::{DOCTYPE, PreEscaped, html};

use self::assessment::Assessment;
use self::attention::Attention;
use self::curves::Curves;
use self::gallery::{Gallery, Prominence, Subject};
use self::heat::Heat;
use self::lints::Lints;
use self::position::Position;
use self::results::Results;
use self::sweeps::Sweeps;
use crate::calibrate::{LevelId, Solved};
use crate::error::Warning;
use crate::level::Expect;
use crate::lint::Lint;
use crate::report::lints::of_result;
use crate::row::Row;
use crate::words::count;

/// What the page needs of one level in one mode and variant.
pub struct Entry {
    id: LevelId,
    rows: Vec<Assessment>,
    expect: Option<Expect>,
    settings: Vec<(String, String)>,
    has_swept_horizons: bool,
    subject: Option<Subject>,
    warnings: Vec<Warning>,
}

impl Entry {
    pub fn new(solved: &Solved) -> Self {
        let calibration = solved.calibration.as_ref();
        let is_swept = solved.has_swept_horizons || !solved.settings.is_empty();
        let mut warnings = solved.warnings.clone();
        let mut rows = Vec::new();
        for checked in &solved.checked {
            // An unproven result is listed as such, and so not as a lint too.
            let is_listed = |lint: &Warning| checked.row.is_unproven() && lint.error.lint() == Some(Lint::Unproven);
            warnings.extend(of_result(checked).into_iter().filter(|lint| !is_listed(lint)));
            let mut assessment = Assessment::new(checked, calibration, is_swept);
            if solved.has_swept_horizons {
                let settings = with_horizon(&solved.settings, &checked.row);
                let spelt: Vec<String> =
                    settings.iter().flatten().map(|(key, value)| format!("{key}={value}")).collect();
                assessment.row.variant = Some(spelt.join(" "));
            }
            rows.push(assessment);
        }
        let mut subject = None;
        if let Some((calibration, Assessment { row: row @ Row { error: None, .. }, .. })) =
            calibration.zip(rows.last_mut())
        {
            calibration.add_earliest(row);
            subject = Some(Subject::new(calibration, row));
        }
        Self {
            id: solved.id,
            rows,
            expect: calibration.and_then(|calibration| calibration.expect.clone()),
            settings: solved.settings.clone(),
            has_swept_horizons: solved.has_swept_horizons,
            subject,
            warnings,
        }
    }
}

/// The settings of a row of `--horizon`, as `--set horizon` would give them. A level that did not load has no horizon.
fn with_horizon(settings: &[(String, String)], row: &Row) -> Option<Vec<(String, String)>> {
    let others = settings.iter().filter(|(key, _)| key != "horizon").cloned();
    Some(others.chain([("horizon".to_owned(), row.horizon?.to_string())]).collect())
}

#[derive(Default)]
pub struct Page {
    /// With whether each has been seen as written.
    levels: IndexMap<LevelId, bool>,
    entries: usize,
    swept_results: usize,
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
    pub fn add(&mut self, Entry { id, rows, expect, settings, has_swept_horizons, subject, warnings }: Entry) {
        let Some(last) = rows.last() else { return self.lints.add(&warnings) };
        let is_swept = has_swept_horizons || !settings.is_empty();
        let slot = self.levels.entry(id);
        let (level, is_seen) = (slot.index(), slot.or_default());
        let is_first_of_level = !is_swept && !std::mem::replace(is_seen, true);
        self.entries += 1;
        let position = Position { level, entry: Some(self.entries), is_first_of_level, is_swept };
        for assessment @ Assessment { row, .. } in &rows {
            let is_last = std::ptr::eq(assessment, last);
            let position = if is_last { position } else { Position { entry: None, ..position } };
            if !is_swept {
                self.attention.add(assessment, position);
                self.sweeps.add_unswept(id, row);
            } else if !has_swept_horizons {
                self.sweeps.add(id, row, settings.clone(), if is_last { expect.as_ref() } else { None });
            } else if let Some(settings) = with_horizon(&settings, row) {
                self.sweeps.add(id, row, settings, expect.as_ref());
            }
            self.lints.told.note(row);
            self.results.add(assessment, position);
        }
        if is_swept {
            self.swept_results += rows.len();
        } else {
            self.lints.add(&warnings);
            self.curves.add(last, expect.as_ref(), position);
            self.heat.add(id, last, position);
        }
        if let Some(subject) = subject {
            let concern = rows.iter().filter_map(|assessment| assessment.concern).min();
            let prominence = match concern.filter(|_| !is_swept) {
                Some(concern) if self.attention.is_open(concern) => Prominence::Featured(concern),
                Some(concern) => Prominence::Concern(concern),
                None if is_first_of_level => Prominence::Level,
                None if is_swept => Prominence::Variant,
                None => Prominence::Mode,
            };
            self.gallery.add(subject, last, prominence, (level, self.entries));
        }
    }

    /// `warnings` are those of no one level.
    pub fn render(mut self, warnings: &[Warning]) -> String {
        self.lints.add(warnings);
        let (gallery, pictures) = self.gallery.render(self.levels.len());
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
                    style { (PreEscaped(include_str!("page.css"))) }
                    noscript { style { "#results tr[hidden] { display: var(--row) }" } }
                }
                body {
                    header {
                        h1 { "Difficulty report" }
                        p { (count(self.levels.len(), "level", "levels")) ", " (count(self.results.count - self.swept_results, "result", "results"))
                            @if self.swept_results > 0 { ", and " (self.swept_results) " more from the sweep" } }
                        nav aria-label="Sections" {
                            a href="#attention" { "Attention" } a href="#curves" { "Curves" } a href="#heat" { "Heroes and modes" }
                            a href="#results" { "Results" } a href="#levels" { "Levels" }
                        }
                    }
                    main {
                        (self.attention.render(&pictures, &self.lints))
                        (self.curves.render())
                        (self.heat.render(&pictures))
                        (self.sweeps.render())
                        (self.results.render(&pictures))
                        (gallery)
                    }
                    footer {
                        "Difficulty is what a level requires divided by what is available. At 1 or below, perfect play is \
                         certain to win. Written by calibra."
                    }
                    script { (PreEscaped(include_str!("table.js"))) }
                }
            }
        };
        page.into_string()
    }
}
