//! A level without one of its parts.

use std::sync::Arc;

use super::definition::{LevelDefinition, Variation};
use crate::fingerprint::fingerprint;
use crate::level::{Level, Puzzle};
use crate::load::common::Loaded;

impl LevelDefinition {
    pub fn without(&self, part: &str) -> Self {
        Self { without: Some(Arc::from(part)), ..self.clone() }
    }

    /// Holds what was `loaded` to the terms of the whole level: without its last fight it would have other heroes and
    /// another confidence, and could not be compared. Of several maps, those that never had the part are dropped.
    pub(super) fn keep_terms(&self, variation: &Variation<'_>, loaded: &mut Loaded) {
        let whole = Self { without: None, ..self.clone() }.load(variation);
        let (is_one, mut wholes) = (whole.levels.len() == 1, whole.levels.iter());
        loaded.hero = whole.hero;
        loaded.levels.retain_mut(|(_, level)| {
            let (Ok(Level { puzzle, .. }), Some((_, Ok(Level { puzzle: whole, .. })))) = (level, wholes.next()) else {
                return true;
            };
            match (&mut *puzzle, whole) {
                (Puzzle::Energy(level), Puzzle::Energy(whole)) => level.confidence = whole.confidence,
                (Puzzle::Dungeon(level), Puzzle::Dungeon(whole)) => level.confidence = whole.confidence,
                _ => {}
            }
            is_one || fingerprint(puzzle) != fingerprint(whole)
        });
    }
}
