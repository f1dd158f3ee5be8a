//! Draws the live page. It is a fixed frame, and parts that are drawn afresh whenever the board changes.
//!
//! All markup goes through `maud`, which escapes whatever is not marked as markup.

mod changes;
mod levels;
mod results;
mod values;

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use self::results::result_name;
use super::board::{Board, Focus};
use super::version::Level;
use super::workbench::Workbench;
use crate::report::html::wording::advice;
use crate::report::html::{Entry, Page, STYLE, TABLE_SCRIPT};
use crate::support::error::Error;
use crate::support::words::{count, shown};

/// The markup inside each part of the frame, by the id of its element.
pub type Parts = BTreeMap<&'static str, String>;

/// The parts that only a level fills.
const LEVEL_PARTS: [&str; 3] = ["outcome", "values", "picture"];

pub fn script() -> String {
    [TABLE_SCRIPT, include_str!("page.js")].concat()
}

pub fn page() -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "calibra" }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) (PreEscaped(include_str!("page.css"))) }
                script src="page.js" defer {}
            }
            body {
                header { h1 { a href="#" { "calibra" } } div #bar {} }
                p #stopped .verdict .bad role="alert" hidden {
                    b { "The server has stopped." }
                    "Values that were not saved are not in your files. Run " code { "calibra serve" }
                    " again, and open the address that it prints."
                }
                p #refusal .verdict .bad role="alert" {}
                noscript { p.verdict.bad { "This page needs JavaScript. " code { "calibra report" } " writes one that does not." } }
                aside aria-label="Levels" {
                    input #search type="search" placeholder="Search levels" aria-label="Search levels" maxlength="200";
                    div #list {}
                }
                main {
                    div #heading tabindex="-1" {}
                    @for part in LEVEL_PARTS { div id=(part) {} }
                    div #overview {}
                }
                dialog #save aria-labelledby="save-title" {
                    h2 #save-title { "Save these values?" }
                    div #changes {}
                    p #save-refusal .verdict .bad role="alert" {}
                    div.buttons {
                        button type="button" data-action="close" autofocus { "Cancel" }
                        button.primary type="button" data-action="save" { "Write to the files" }
                    }
                }
            }
        }
    }
}

/// All the parts, for a tab that looks at `focus` and has typed `search`.
pub fn parts(workbench: &Workbench, focus: &Focus, search: &str) -> Parts {
    let version = workbench.board().draft.version.clone();
    // Listing a level's values takes a moment the first time, and the board must not be held for that.
    if let Some(level) = version.index_of(&focus.level) {
        version.values_of(level);
    }
    let board = workbench.board();
    let version = board.draft.version.clone();
    let level = version.index_of(&focus.level);
    let mut parts = vec![
        ("bar", changes::bar(&board)),
        ("changes", changes::list(&board)),
        ("list", levels::list(&board, level, search)),
    ];
    if let Some(level) = level {
        let result = board.latest(level).map_or(0, |results| results.nearest(focus.result));
        parts.push(("heading", heading(&version.levels[level])));
        parts.push(("outcome", results::outcome(&board, level, result)));
        parts.push(("values", values::groups(&board, level)));
        parts.push(("picture", results::picture(&board, level, result)));
    } else if let Some(cause) = &version.error {
        parts.push(("heading", html! { h2 { "The project cannot be read" } (error(cause)) (recovery()) }));
    } else if !focus.level.is_empty() {
        parts.push(("heading", html! { h2 { "This level is gone" } p { "It was renamed, or its file was removed." } }));
    } else {
        parts.push(("heading", overview_heading(&board)));
        parts.push(("outcome", results::moved(&board, None)));
        let entries = entries(&board);
        drop(board);
        parts.push(("overview", Page::overview(entries, &version.warnings)));
    }
    let empty = LEVEL_PARTS.into_iter().chain(["overview"]).map(|id| (id, Markup::default()));
    empty.chain(parts).map(|(id, markup)| (id, markup.into_string())).collect()
}

fn heading(level: &Level) -> Markup {
    html! { h2 { (shown(&level.name)) " " small { (shown(&level.file.name)) } } }
}

fn overview_heading(board: &Board) -> Markup {
    let levels = board.draft.version.levels.iter().filter(|level| level.is_listed).count();
    let busy = board.busy_levels();
    html! {
        h2 { "Difficulty report " small { (count(levels, "level", "levels")) } }
        p.note {
            "Open a level to try other values in it."
            @if !board.draft.changes.is_empty() { " This report is of the game with your unsaved values." }
            @if busy > 0 {
                " " b { (count(busy, "level is", "levels are")) " still being solved, and missing below or out of date." }
            }
        }
    }
}

/// The latest results of all the levels that are listed, each with the address at which it is drawn.
fn entries(board: &Board) -> Vec<(Entry, String)> {
    let mut entries = Vec::new();
    for (index, level) in board.draft.version.levels.iter().enumerate().filter(|(_, level)| level.is_listed) {
        let Some(results) = board.latest(index) else { continue };
        for (result, entry) in results.entries.iter().enumerate() {
            entries.push((Entry::clone(entry), address(level, result)));
        }
    }
    entries
}

/// The link to one result of a level.
fn address(level: &Level, result: usize) -> String {
    format!("#{}/{result}", level.id)
}

/// An error with its place, and the text that it points at.
pub fn error(error: &Error) -> Markup {
    let place = error.place();
    html! { div.verdict.bad {
        @if place.file.is_some() { b { (shown(&place.to_string())) } }
        (advice(error.message(), error.remedy()))
        @if let Some(excerpt) = &place.excerpt {
            pre { (shown(&excerpt.before)) mark { (shown(&excerpt.marked)) } (shown(&excerpt.after)) }
        }
    } }
}

fn recovery() -> Markup {
    html! { p.note { "Mend the file and save it. This page then goes on, with your unsaved values." } }
}
