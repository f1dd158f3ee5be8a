//! Where results stand on the page, and links between them.

use std::collections::HashSet;

use maud::{Markup, html};

/// Where a result stands on the page.
#[derive(Clone, Copy)]
pub struct Position {
    /// Its level's place in the campaign, from 0.
    pub level: usize,
    /// The name of its picture. A grid's shorter horizons have none.
    pub entry: Option<usize>,
    /// Whether it is the first of its level that no sweep has changed.
    pub is_first_of_level: bool,
    /// Whether `--set` or `--horizon` has changed it.
    pub is_swept: bool,
}

/// Which results have a picture to link to.
#[derive(Default)]
pub struct Pictures(pub HashSet<usize>);

impl Pictures {
    /// A result links only to its own picture: another's has other numbers.
    pub fn link(&self, position: Position, text: &str) -> Markup {
        let entry = position.entry.filter(|entry| self.0.contains(entry));
        html! { @if let Some(entry) = entry { a href={ "#level-" (entry) } { (text) } } @else { (text) } }
    }
}
