//! Loading both versions of a level, to find results that can have moved although no known cause reaches them.
//!
//! The rules for which keys a level reads decide whom to blame, but they could overlook something. So unless all that
//! a level can see is unchanged, a result is left unsolved only if both versions load as the same puzzle, with the
//! same grant and expectations.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::versions::LevelVersion;
use crate::calibrate::{Options, Reach};
use crate::load::level::LevelDefinition;
use crate::load::{HeroRole, Loaded};
use crate::support::cache::fingerprint;
use crate::support::error::ErrorKind;
use crate::support::memory;

/// A level in one mode, for one hero.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    pub mode: Option<String>,
    pub hero: Option<String>,
}

pub struct Unexplained {
    /// The cases that load differently, or that only one version has.
    pub cases: BTreeSet<Case>,
    /// The files that each version read or looked for.
    pub inputs: [BTreeSet<PathBuf>; 2],
}

/// Compares the cases that are not `reached` already.
pub fn unexplained([old, new]: [&LevelVersion<'_>; 2], reached: &[Reach], options: &Options) -> Unexplained {
    let old = Loads::of(&old.definition, reached, options);
    let new = Loads::of(&new.definition, reached, options);
    let mut cases = BTreeSet::new();
    for case in old.fingerprints.keys().chain(new.fingerprints.keys()) {
        let is_same = old.fingerprint(case).is_some() && old.fingerprint(case) == new.fingerprint(case);
        if !is_same && !is_reached(reached, case.mode.as_deref(), case.hero.as_deref()) {
            cases.insert(case.clone());
        }
    }
    Unexplained { cases, inputs: [old.inputs, new.inputs] }
}

fn is_reached(reached: &[Reach], mode: Option<&str>, hero: Option<&str>) -> bool {
    reached.iter().any(|reach| reach.covers(mode, hero))
}

/// What came of loading one version of a level in each mode and for each hero.
#[derive(Default)]
struct Loads {
    fingerprints: BTreeMap<Case, Option<u128>>,
    inputs: BTreeSet<PathBuf>,
}

impl Loads {
    fn of(level: &LevelDefinition, reached: &[Reach], options: &Options) -> Self {
        let mut loads = Self::default();
        let variations = options.scope.variations(level);
        for index in 0..variations.count() {
            let variation = variations.get(index);
            if is_reached(reached, variation.mode, variation.hero) {
                continue;
            }
            let _memory = memory::LEVELS.reserve(level.footprint(&variation));
            let loaded = level.load_within(&variation, &options.time.budget());
            // A level that is the same for all heroes has one result, under no hero's name.
            let has_hero = loaded.hero != HeroRole::None || loaded.error().is_some();
            let hero = if has_hero { variation.hero } else { None };
            let case = Case { mode: variation.mode.map(String::from), hero: hero.map(String::from) };
            loads.fingerprints.entry(case).or_insert_with(|| fingerprint_of(&loaded));
            loads.inputs.extend(loaded.inputs);
        }
        loads
    }

    fn fingerprint(&self, case: &Case) -> Option<u128> {
        *self.fingerprints.get(case)?
    }
}

/// `None` if loading was stopped, so that nothing is known.
fn fingerprint_of(loaded: &Loaded) -> Option<u128> {
    let mut maps = Vec::new();
    for (name, level) in &loaded.levels {
        maps.push(match level {
            Ok(level) => fingerprint(&(name, &level.puzzle, level.grant, format!("{:?}", level.expect))),
            Err(error) if error.kind() == ErrorKind::Stopped => return None,
            Err(error) => fingerprint(&(name, error.message())),
        });
    }
    Some(fingerprint(&maps))
}
