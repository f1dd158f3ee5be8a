//! What loading a level really reads, and what it makes of that.
//!
//! The rules for which key a level reads only decide whom to blame. Whether a level can have moved is decided here:
//! a result is left unsolved only if both versions load as the same puzzle, with the same grant and expectations.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::fingerprint::fingerprint;
use crate::load::level::{Scope, Written};
use crate::load::{HeroRole, Loaded};
use crate::memory;

/// A mode and a hero.
type Case = (Option<String>, Option<String>);

#[derive(Default)]
pub struct Reading {
    /// The files that were read or looked for, besides the level's own and those of its project.
    pub files: BTreeSet<PathBuf>,
    fingerprints: BTreeMap<Case, u128>,
}

impl Reading {
    /// Loads the level in each mode of the `scope`, and for each hero.
    pub fn of(level: &Written, scope: &Scope) -> Self {
        let mut reading = Self::default();
        let variations = scope.variations(level);
        for index in 0..variations.count() {
            let variation = variations.get(index);
            let _memory = memory::LEVELS.reserve(level.footprint(&variation));
            let loaded = level.load(&variation);
            // A level that is the same for all heroes has one result, under no hero's name.
            let has_hero = loaded.hero != HeroRole::None || loaded.error().is_some();
            let hero = if has_hero { variation.hero } else { None };
            let case = (variation.mode.map(String::from), hero.map(String::from));
            reading.fingerprints.entry(case).or_insert_with(|| fingerprint_of(&loaded));
            reading.files.extend(loaded.inputs);
        }
        reading
    }

    /// The cases that load otherwise in the `other` version, or are in only one of the two.
    pub fn changed_cases<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a Case> {
        let cases = self.fingerprints.keys().chain(other.fingerprints.keys());
        cases.filter(|&case| self.fingerprints.get(case) != other.fingerprints.get(case)).collect()
    }
}

fn fingerprint_of(loaded: &Loaded) -> u128 {
    let mut maps = Vec::new();
    for (name, level) in &loaded.levels {
        maps.push(match level {
            Ok(level) => fingerprint(&(name, &level.puzzle, level.grant, format!("{:?}", level.expect))),
            Err(error) => fingerprint(&(name, error.message())),
        });
    }
    fingerprint(&maps)
}
