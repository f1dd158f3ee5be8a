//! Find: the values of one slider with which every level that reads it passes, as `tune --vary` gives them.

use std::sync::Arc;
use std::time::Duration;

use super::draft::Draft;
use super::version::Value;
use crate::calibrate::{Batch, Observer, Options};
use crate::load::difference::text;
use crate::load::level::sweep::Sweep;
use crate::rebalance::vary::{Parameter, Reader, Rebalancing, plan_for};
use crate::support::budget::Cancel;
use crate::support::error::{Error, Result};

/// Slow levels are tried with fewer values, so that all the trials take about this long.
const PATIENCE: Duration = Duration::from_secs(20);
const FEWEST_VALUES: usize = 9;
const MOST_VALUES: usize = 401;

/// A search that is under way, or done.
pub struct Find {
    /// The id of the value.
    pub value: String,
    /// The number of the version, and a fingerprint of the other unsaved values. It holds as long as those do.
    basis: (u64, u128),
    pub cancel: Cancel,
    /// How many trials are done, and how many there are.
    pub progress: (usize, usize),
    pub found: Option<Result<Rebalancing>>,
}

impl Find {
    pub fn new(draft: &Draft, value: String) -> Self {
        Self { basis: basis(draft, &value), value, cancel: Cancel::new(), progress: (0, 0), found: None }
    }

    pub fn holds_for(&self, draft: &Draft) -> bool {
        self.basis == basis(draft, &self.value)
    }
}

impl Drop for Find {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn basis(draft: &Draft, value: &str) -> (u64, u128) {
    (draft.version.number, draft.fingerprint_but(value))
}

/// Checks the readers of a value along its slider, with the other unsaved values in place. `time_for_one` is how long
/// they take to solve once.
pub fn search(
    draft: &Draft,
    value: &Value,
    time_for_one: Duration,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Rebalancing> {
    let version = &draft.version;
    let key = &value.name.key;
    let mut readers = Vec::new();
    for &index in &value.readers {
        readers.push(Reader {
            file: version.levels[index].file.clone(),
            level: draft.level(index)?,
            parameters: vec![0],
        });
    }
    // An unsaved value before this one may have moved it in the text of its file.
    let first = &readers[0].level;
    let (slot, level) = if value.name.is_shared() {
        (first.project.slot(key), None)
    } else {
        (first.slot(key), Some(first.name().to_owned()))
    };
    let no_scale = || Error::usage("this value has no slider").fix("try values of your own with `calibra tune --vary`");
    let slot = slot.ok_or_else(no_scale)?;
    let scale = value.scale(&text(&slot.today)).ok_or_else(no_scale)?;
    let many = (PATIENCE.div_duration_f64(time_for_one) as usize).clamp(FEWEST_VALUES, MOST_VALUES);
    let sweep = Sweep::new(key.clone(), scale.samples(many).into_iter().map(|position| scale.spell(position)));
    let batch = Batch { listing: version.watched.listing()?, options, observer, memo: None };
    Ok(plan_for(batch, &version.places, &[Parameter { sweep: Arc::new(sweep), slot, level }], &readers))
}
