//! `difficulty.html`: one page that needs nothing from the network, and no scripts to be read.
//!
//! Results stream in, and each section keeps only what it can show, so the page stays under 10 MB for any batch. Each
//! says what it left out. All markup goes through `maud`, which escapes whatever is not marked as markup.

mod attention;
mod chart;
mod curves;
mod dungeon;
mod energy;
mod gallery;
mod grid;
mod lints;
mod position;
mod results;
mod sweeps;

use indexmap::IndexSet;
use maud::{DOCTYPE, PreEscaped, html};

use self::attention::{Attention, Concern};
use self::curves::Curves;
use self::gallery::{Gallery, Subject};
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
    levels: IndexSet<LevelId>,
    entries: usize,
    attention: Attention,
    lints: Lints,
    curves: Curves,
    sweeps: Sweeps,
    results: Results,
    gallery: Gallery,
}

impl Page {
    pub fn add(&mut self, Entry { id, rows, expect, settings, subject, warnings }: Entry) {
        self.lints.add(&warnings);
        let Some(last) = rows.last() else { return };
        let (level, is_first_of_level) = self.levels.insert_full(id);
        self.entries += 1;
        let position = Position { level, entry: self.entries, is_first_of_level };
        for checked in &rows {
            self.attention.add(checked, position);
            self.lints.told.note(&checked.row);
        }
        self.curves.add(&last.row, expect.as_ref(), position);
        self.sweeps.add(&last.row, settings, position);
        let concern = rows.iter().filter_map(Concern::of).min();
        if let Some(subject) = subject.filter(|_| position.is_first_of_level || concern.is_some()) {
            let is_featured = concern.is_some_and(|concern| self.attention.is_open(concern));
            self.gallery.add(subject, last, concern, is_featured, position);
        }
        for checked in rows {
            self.results.add(&checked, position);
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
                    noscript { style { "#results tr[hidden] { display: table-row }" } }
                }
                body {
                    header {
                        h1 { "Difficulty report" }
                        p { (count(self.levels.len(), "level", "levels")) ", " (count(self.results.count, "result", "results")) }
                        nav aria-label="Sections" {
                            a href="#attention" { "Attention" } a href="#curves" { "Curves" }
                            a href="#results" { "Results" } a href="#levels" { "Levels" }
                        }
                    }
                    main {
                        (self.attention.render(&pictures))
                        (self.lints.render())
                        (self.curves.render())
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
