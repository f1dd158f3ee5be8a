//! The unsaved values: the bar that counts them, and the list that is shown before they are saved.

use maud::{Markup, html};

use super::results::newly_failing;
use crate::report::html::wording::advice;
use crate::serve::board::Board;
use crate::serve::draft::Change;
use crate::serve::version::Version;
use crate::support::words::{count, shown};

pub fn bar(board: &Board) -> Markup {
    let draft = &board.draft;
    let busy = board.busy_levels();
    let is_clean = draft.changes.is_empty();
    html! {
        span #solving .late { @if busy > 0 { "Solving " (count(busy, "level", "levels")) "…" } }
        span #unsaved role="status" {
            @if is_clean { "Nothing to save" } @else { b { (count(draft.changes.len(), "unsaved value", "unsaved values")) } }
        }
        // Unlike `disabled`, this lets a button keep the keyboard's focus after it has done its work.
        button type="button" data-action="reset" aria-disabled=(is_clean) { "Reset" }
        button.primary type="button" data-action="review" aria-disabled=(is_clean) { "Save…" }
    }
}

pub fn list(board: &Board) -> Markup {
    let draft = &board.draft;
    let failing = newly_failing(board);
    let mut changes: Vec<&Change> = draft.changes.iter().collect();
    changes.sort_by_cached_key(|change| (change.name.key.to_string(), change.name.id()));
    html! {
        ul data-list=(draft.list_id()) {
            @for change in changes { (item(&draft.version, change)) }
            @if draft.changes.is_empty() { li { "There is nothing to save." } }
        }
        @if failing > 0 {
            p.verdict.warn { "With these values, " (count(failing, "more result fails", "more results fail")) " the check." }
        }
        @if board.busy_levels() > 0 { p.note { "Some levels are still being solved, and may yet fail." } }
    }
}

fn item(version: &Version, change: &Change) -> Markup {
    let key = shown(&change.name.key.to_string());
    let saved = change.saved().unwrap_or_else(|| change.first_saved.clone());
    html! { li id={ "change-" (change.name.id()) } {
        div {
            code { (key) } " " del { (shown(&saved)) } " → " b { (shown(&change.typed)) }
            @if let Some(value) = &change.value { p.note { (shown(&value.location)) } }
            (remarks(version, change))
        }
        button type="button" data-action="undo" data-value=(change.name.id()) aria-label={ "Undo " (key) } { "Undo" }
    } }
}

/// What stands in the way of saving a change, and what the designer should know before doing so.
pub fn remarks(version: &Version, change: &Change) -> Markup {
    html! {
        @if let Some(problem) = &change.problem {
            p.verdict.bad role="alert" { (advice(problem.message(), problem.remedy())) }
        }
        @if let Some(saved) = change.saved() && saved != change.first_saved {
            p.verdict.warn {
                "The file has changed from " (shown(&change.first_saved)) " to " (shown(&saved))
                " since you moved this value."
            }
        } @else if change.value.is_some() && version.surroundings(&change.name) != change.first_surroundings {
            p.verdict.warn {
                "This value goes by its position, and what is around it has been edited since you moved it. \
                 Make sure that it is still the one that you meant."
            }
        }
        @if change.name.key.steps() == ["rank"] {
            p.note { "Of lists by rank, this page offers the items at the saved rank." }
        }
        @if change.value.as_ref().is_some_and(|value| !value.slot.is_writable()) {
            p.verdict.warn { "calibra never rewrites a workbook or YAML, so type this value into the file yourself." }
        }
    }
}
