//! Checking levels with other values.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::dials::{Dial, Reader};
use crate::calibrate::check::{Checked, Verdict};
use crate::calibrate::{Batch, Lot, Places, Reach, Solved};
use crate::error::{Error, Result};
use crate::lint::{Lint, Severity};
use crate::load::level::LevelDefinition;
use crate::load::project::Project;
use crate::load::slot::edited;
use crate::outcome::Insight;
use crate::rebalance::identity;

/// Versions of projects that are kept for the next level that needs them.
const KEPT_PROJECTS: usize = 128;

/// A level by its place among the readers, and a value for each of its dials.
pub type Trial = (usize, Vec<(usize, usize)>);

/// A result that `check` would fail, and the denied lints that came up as it was read.
#[derive(Clone, Debug)]
pub struct Failed {
    pub checked: Checked,
    pub denied: Vec<Error>,
}

pub struct Bench<'a> {
    pub batch: Batch<'a>,
    pub places: &'a Places,
    pub dials: &'a [Dial],
    pub readers: &'a [Reader],
    pub projects: Mutex<HashMap<Trial, Result<Arc<Project>>>>,
}

impl Bench<'_> {
    /// Runs this many trials, and tells of each failure with the number of its trial.
    pub fn run(&self, count: usize, trial: impl Fn(usize) -> Trial + Sync, mut tell: impl FnMut(usize, Failed) + Send) {
        let lot = |index| {
            let (reader, values) = trial(index);
            let reader = &self.readers[reader];
            Lot {
                file: &reader.file,
                levels: self.level(&reader.level, values).map(|level| vec![level]),
                reaches: Reach::ALL,
            }
        };
        self.batch.run_lots(
            self.places,
            count,
            lot,
            |solved| (solved.id.file, failure(solved)),
            |(trial, failed)| {
                if let Some(failed) = failed {
                    tell(trial, failed);
                }
                ControlFlow::Continue(())
            },
        );
    }

    fn level(&self, level: &LevelDefinition, values: Vec<(usize, usize)>) -> Result<LevelDefinition> {
        let (shared, own): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|&(dial, _)| self.dials[dial].level.is_none());
        let slots = |values: &[(usize, usize)]| -> Vec<_> {
            values.iter().map(|&(dial, value)| (&self.dials[dial].slot, self.dials[dial].value(value))).collect()
        };
        if shared.is_empty() {
            return level.with(&slots(&own), level.project.clone());
        }
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        if projects.len() >= KEPT_PROJECTS {
            projects.clear();
        }
        // The project is read from the very text that would be written.
        let read =
            || level.project.with(edited(&slots(&shared)).into_iter().map(|(_, new)| new).collect()).map(Arc::new);
        let project = projects.entry((identity(&level.project), shared.clone())).or_insert_with(read).clone();
        drop(projects);
        level.with(&slots(&own), project?)
    }
}

/// The longest horizon that fails. A shorter one can only fail by a lint.
fn failure(solved: Solved) -> Option<Failed> {
    let denied: Vec<Error> = solved.warnings.into_iter().filter(|it| it.is_denied).map(|it| it.error).collect();
    let checked = solved.checked.into_iter().rfind(|checked| !denied.is_empty() || fails(checked))?;
    Some(Failed { checked, denied })
}

fn fails(checked: &Checked) -> bool {
    let of_doubt = |doubt| if matches!(doubt, &Insight::SoftLock { .. }) { Lint::SoftLock } else { Lint::Unreachable };
    let is_unproven = checked.row.is_unproven() || checked.row.is_chance_of_one_play();
    let unchecked = (checked.verdict == Some(Verdict::Unchecked)).then_some(Lint::Unchecked);
    let mut lints = checked.doubts.iter().map(of_doubt).chain(is_unproven.then_some(Lint::Unproven)).chain(unchecked);
    matches!(checked.verdict, Some(Verdict::Failed | Verdict::Broken))
        || lints.any(|lint| checked.policy.get(lint) == Severity::Deny)
}
