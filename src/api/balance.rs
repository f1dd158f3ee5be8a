//! The values that varying finds.

use std::path::PathBuf;

use crate::load::difference::text;
use crate::rebalance::vary::{Proposal, Rebalancing};
use crate::report::lints::of_failed;
use crate::support::error::{Error, Result};

/// What [`Campaign::vary`](crate::Campaign::vary) found.
#[derive(Debug)]
pub struct Balance {
    places: Vec<Varied>,
    plan: Rebalancing,
}

/// One place in one file, and its values. Each is spelt as it was given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Varied {
    /// The key that was asked for.
    pub key: String,
    /// A level's file, the project file or a table.
    pub file: PathBuf,
    /// The level whose own value it is; missing where it is shared.
    pub level: Option<String>,
    /// Its value now.
    pub today: String,
    /// Its value in the best combination; if none passes, in the nearest.
    pub chosen: String,
    /// Whether that is another than today's.
    pub is_changed: bool,
    /// Those that are in some combination that passes, from the lowest up.
    pub passing: Vec<String>,
    /// The values next to those.
    pub limits: Vec<Limit>,
}

/// A value that is just too low or too high.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limit {
    /// The value.
    pub value: String,
    /// The first level that fails with it.
    pub level: String,
    /// Why it does.
    pub failures: Vec<Error>,
}

impl Balance {
    pub(super) fn new(plan: Rebalancing) -> Self {
        let varied = |Proposal { parameter, chosen, is_changed, passing, ends, .. }: &Proposal| {
            let spell = |value: &usize| parameter.sweep.setting(*value).spelling.to_owned();
            let limits = ends.iter().map(|(value, _, failed)| Limit {
                value: spell(value),
                level: failed.checked.row.level.clone(),
                failures: of_failed(failed),
            });
            Varied {
                key: parameter.sweep.key.to_string(),
                file: parameter.slot.source.path.clone(),
                level: parameter.level.clone(),
                today: text(&parameter.slot.today),
                chosen: spell(chosen),
                is_changed: *is_changed,
                passing: passing.iter().map(spell).collect(),
                limits: limits.collect(),
            }
        };
        Self { places: plan.places.iter().map(varied).collect(), plan }
    }

    /// By key, and then in the levels' order.
    pub fn places(&self) -> impl Iterator<Item = &Varied> {
        self.places.iter()
    }

    /// What fails even with the chosen values: the first result of each such level.
    #[must_use = "a combination passes only if this is empty"]
    pub fn failures(&self) -> Vec<Error> {
        self.plan.failures.iter().flat_map(of_failed).collect()
    }

    /// Writes the values that change, and no other byte.
    ///
    /// # Errors
    ///
    /// If no combination passes, a value is in a workbook or YAML, or a file cannot be written or has changed since it
    /// was read. Nothing is written then, unless the error names a file that was replaced and could not be put back.
    pub fn write(&self) -> Result<()> {
        match self.failures().into_iter().next() {
            Some(failure) => Err(failure),
            None => self.plan.write(),
        }
    }
}
