//! `difficulty.html`: one page that needs nothing from the network, and no scripts to be read.
//!
//! Results stream in, and each section keeps only what it can show, so the page stays under 10 MB for any batch. Each
//! says what it left out. All markup goes through `maud`, which escapes whatever is not marked as markup.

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
mod purchases;
mod results;
mod sweeps;

use indexmap::IndexMap;
use maud::{DOCTYPE, PreEscaped, html};

use self::attention::{Attention, Concern, Standing};
use self::curves::Curves;
use self::gallery::{Gallery, Prominence, Subject};
use self::heat::Heat;
use self::lints::Lints;
use self::position::Position;
use self::results::Results;
use self::sweeps::Sweeps;
use crate::calibrate::check::Checked;
use crate::calibrate::{LevelId, Solved};
use crate::error::Warning;
use crate::level::Expect;
use crate::report::lints::of_result;
use crate::words::count;

/// What the page needs of one level in one mode and variant.
pub struct Entry {
    id: LevelId,
    rows: Vec<Checked>,
    expect: Option<Expect>,
    settings: Vec<(String, String)>,
    subject: Option<Subject>,
    warnings: Vec<Warning>,
}

impl Entry {
    pub fn new(solved: &Solved) -> Self {
        let rows = solved.checked.clone();
        let calibration = solved.calibration.as_ref();
        Self {
            id: solved.id,
            warnings: solved.warnings.iter().cloned().chain(rows.iter().flat_map(of_result)).collect(),
            expect: calibration.and_then(|calibration| calibration.expect.clone()),
            settings: solved.settings.clone(),
            subject: calibration.zip(rows.last()).and_then(|(calibration, last)| Subject::new(calibration, &last.row)),
            rows,
        }
    }
}

#[derive(Default)]
pub struct Page {
    /// With whether each has been seen as written.
    levels: IndexMap<LevelId, bool>,
    entries: usize,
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
    pub fn add(&mut self, Entry { id, rows, expect, settings, subject, warnings }: Entry) {
        let (Some(last), is_swept) = (rows.last(), !settings.is_empty()) else { return self.lints.add(&warnings) };
        let slot = self.levels.entry(id);
        let (level, is_seen) = (slot.index(), slot.or_default());
        let is_first_of_level = !is_swept && !std::mem::replace(is_seen, true);
        self.entries += 1;
        let position = Position { level, entry: Some(self.entries), is_first_of_level };
        for checked in &rows {
            let position = Position { entry: position.entry.filter(|_| std::ptr::eq(checked, last)), ..position };
            let standing = Standing::of(checked, expect.is_some());
            if is_swept {
                self.sweeps.add(&checked.row, &settings, expect.as_ref().filter(|_| position.entry.is_some()), level);
            } else {
                self.attention.add(checked, standing, position);
            }
            self.lints.told.note(&checked.row);
            self.results.add(checked, standing, position);
        }
        if !is_swept {
            self.lints.add(&warnings);
            self.curves.add(&last.row, expect.as_ref(), position);
            self.heat.add(id, last, position);
        }
        if let Some(subject) = subject {
            let concern = rows.iter().filter_map(Concern::of).min();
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
                        p { (count(self.levels.len(), "level", "levels")) ", " (count(self.results.count - self.sweeps.count, "result", "results"))
                            @if self.sweeps.count > 0 { ", and " (self.sweeps.count) " more from the sweep" } }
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
