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
mod results;
mod sweeps;

use maud::{DOCTYPE, PreEscaped, html};

use self::attention::{Attention, Concern};
use self::curves::Curves;
use self::gallery::{Gallery, Subject};
use self::results::Results;
use self::sweeps::Sweeps;
use crate::calibrate::check::{Checked, check};
use crate::calibrate::{Row, Solved};
use crate::level::Expect;
use crate::words::{clip, count, printable};

/// What the page needs of one level in one mode and variant.
pub struct Entry {
    rows: Vec<Checked>,
    expect: Option<Expect>,
    settings: Vec<(String, String)>,
    subject: Option<Subject>,
}

impl Entry {
    pub fn new(solved: &Solved) -> Self {
        let mut rows = check(solved);
        for checked in &mut rows {
            checked.row.witness = None;
        }
        let case = solved.case.as_ref();
        Self {
            rows,
            expect: case.and_then(|case| case.expect.clone()),
            settings: case.map(|case| case.settings.clone()).unwrap_or_default(),
            subject: case.and_then(|case| Subject::new(case, &solved.rows)),
        }
    }
}

#[derive(Default)]
pub struct Page {
    /// The file and name of each level of the table that is being read: its variants come together.
    recent: Vec<(String, String)>,
    levels: usize,
    entries: usize,
    attention: Attention,
    curves: Curves,
    sweeps: Sweeps,
    results: Results,
    gallery: Gallery,
}

/// Where a result stands on the page.
#[derive(Clone, Copy)]
struct Position {
    /// Its level's place in the campaign, from 0.
    level: usize,
    /// Its own place among all entries, which names its picture.
    entry: usize,
    is_first_of_level: bool,
}

impl Page {
    pub fn add(&mut self, Entry { rows, expect, settings, subject }: Entry) {
        let Some(last) = rows.last() else { return };
        let position = self.position(&last.row);
        for checked in &rows {
            self.attention.add(checked, position);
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

    fn position(&mut self, row: &Row) -> Position {
        // The maps of an LDtk project come round again for each mode.
        const MOST_MAPS: usize = 1024;
        if self.recent.last().is_some_and(|(file, _)| *file != row.file) || self.recent.len() > MOST_MAPS {
            self.recent.clear();
        }
        let back = self.recent.iter().rev().position(|(_, level)| *level == row.level);
        if back.is_none() {
            self.recent.push((row.file.clone(), row.level.clone()));
            self.levels += 1;
        }
        self.entries += 1;
        Position { level: self.levels - 1 - back.unwrap_or(0), entry: self.entries, is_first_of_level: back.is_none() }
    }

    pub fn render(self) -> String {
        let (gallery, pictures) = self.gallery.render(self.levels);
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
                        p { (count(self.levels, "level", "levels")) ", " (count(self.results.count, "result", "results")) }
                        nav aria-label="Sections" {
                            a href="#attention" { "Attention" } a href="#curves" { "Curves" }
                            a href="#results" { "Results" } a href="#levels" { "Levels" }
                        }
                    }
                    main {
                        (self.attention.render(&pictures))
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

/// A designer's text, short enough for the page and without invisible characters.
fn shown(text: &str) -> String {
    printable(&clip(text, 300)).into_owned()
}
