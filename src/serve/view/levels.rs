//! The list of levels, each with how it stands.

use maud::{Markup, html};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::address;
use crate::report::html::assessment::Concern;
use crate::serve::board::Board;
use crate::support::words::{count, shown};

/// A browser takes too long to keep a longer list current.
const MOST_LISTED: usize = 200;

/// The levels whose name or file has every word of `search`. `open` is the one on view.
pub fn list(board: &Board, open: Option<usize>, search: &str) -> Markup {
    let search = fold(search);
    let mut matches = Vec::new();
    for (index, level) in board.draft.version.levels.iter().enumerate().filter(|(_, level)| level.is_listed) {
        let has_word = |word| fold(&level.name).contains(word) || fold(&level.file.name).contains(word);
        if search.split_whitespace().all(has_word) {
            matches.push(index);
        }
    }
    html! {
        a href="#" aria-current=[open.is_none().then_some("page")] { span { "Overview" } }
        ul { @for &index in matches.iter().take(MOST_LISTED) { (item(board, index, open == Some(index))) } }
        @if matches.len() > MOST_LISTED {
            p.note { "Search to find the other " (count(matches.len() - MOST_LISTED, "level", "levels")) "." }
        } @else if matches.is_empty() && !search.is_empty() {
            p.note { "No level has that name." }
        }
    }
}

fn item(board: &Board, index: usize, is_open: bool) -> Markup {
    let level = &board.draft.version.levels[index];
    let (class, sign, title) = match board.latest(index) {
        None => ("none", "…", "not solved yet"),
        Some(results) if results.fault.is_some() => ("bad", "✗", Concern::Broken.title()),
        Some(results) => match results.entries.iter().filter_map(|entry| entry.assessment()?.concern).min() {
            None => ("good", "✓", "passes"),
            Some(Concern::Unproven) => ("warn", "?", Concern::Unproven.title()),
            Some(concern) => ("bad", "✗", concern.title()),
        },
    };
    html! { li id={ "item-" (level.id) } { a href=(address(level, 0)) aria-current=[is_open.then_some("page")] {
        span { (shown(&level.name)) }
        @if board.draft.fingerprint_of(index).is_some() {
            i.reached role="img" aria-label="has unsaved values" title="has unsaved values" {}
        }
        b.sign.(class).stale[board.is_busy(index)] role="img" aria-label=(title) title=(title) { (sign) }
    } } }
}

/// A text without case or accents.
fn fold(text: &str) -> String {
    text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}
