//! Where results stand on the page, and links between them.

use std::collections::{BTreeMap, HashSet};

use maud::{Markup, html};

/// Where a result stands on the page.
#[derive(Clone, Copy)]
pub struct Position {
    /// Its level's place in the campaign, from 0.
    pub level: usize,
    /// Its own place among all entries, which names its picture.
    pub entry: usize,
    pub is_first_of_level: bool,
}

/// Which results have a picture to link to.
#[derive(Default)]
pub struct Pictures {
    pub entries: HashSet<usize>,
    /// By level, the picture of its first result.
    pub levels: BTreeMap<usize, usize>,
}

impl Pictures {
    pub fn link(&self, position: Position, text: &str) -> Markup {
        let entry = self.entries.get(&position.entry).or(self.levels.get(&position.level));
        html! { @if let Some(entry) = entry { a href={ "#level-" (entry) } { (text) } } @else { (text) } }
    }
}
