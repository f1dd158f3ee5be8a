//! Checking levels with other values.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::choose::Combination;
use super::parameters::{Parameter, Reader};
use crate::calibrate::check::{Checked, Verdict};
use crate::calibrate::{Batch, Lot, Places, Reach, Solved};
use crate::load::level::LevelDefinition;
use crate::load::project::Project;
use crate::load::slot::{Slot, edited};
use crate::load::toml::Node;
use crate::rebalance::identity;
use crate::result::outcome::Insight;
use crate::support::error::{Error, Result};
use crate::support::lint::{Lint, Severity};

/// Versions of projects that are kept for the next level that needs them.
const KEPT_PROJECTS: usize = 128;

/// One level with one combination of the values that it reads.
#[derive(Clone)]
pub struct Trial {
    /// The level's index among the readers.
    pub reader: usize,
    pub values: Combination,
}

/// Versions of projects, by the identity of the original and the values that were put into it.
type ProjectVersions = HashMap<(usize, Combination), Result<Arc<Project>>>;

/// A result that `check` would fail, and the denied lints that came up as it was read.
#[derive(Clone, Debug)]
pub struct Failed {
    pub checked: Checked,
    pub denied: Vec<Error>,
}

pub struct TrialRunner<'a> {
    batch: Batch<'a>,
    places: &'a Places,
    pub parameters: &'a [Parameter],
    pub readers: &'a [Reader],
    projects: Mutex<ProjectVersions>,
}

impl<'a> TrialRunner<'a> {
    pub fn new(batch: Batch<'a>, places: &'a Places, parameters: &'a [Parameter], readers: &'a [Reader]) -> Self {
        Self { batch, places, parameters, readers, projects: Mutex::default() }
    }

    /// Runs this many trials, and tells of each failure with the number of its trial.
    pub fn run(&self, count: usize, trial: impl Fn(usize) -> Trial + Sync, mut tell: impl FnMut(usize, Failed) + Send) {
        let lot = |index| {
            let Trial { reader, values } = trial(index);
            let Reader { file, level, .. } = &self.readers[reader];
            Lot { file, levels: self.level_with(level, values).map(|level| vec![level]), reaches: Reach::ALL }
        };
        let digest = |solved: Solved| (solved.id.file, failure(solved));
        self.batch.run_lots(self.places, count, lot, digest, |(trial, failed)| {
            if let Some(failed) = failed {
                tell(trial, failed);
            }
            ControlFlow::Continue(())
        });
    }

    fn level_with(&self, level: &LevelDefinition, values: Combination) -> Result<LevelDefinition> {
        let (shared, own): (Combination, Combination) =
            values.into_iter().partition(|&(parameter, _)| self.parameters[parameter].level.is_none());
        level.with(&self.slots(&own), self.project_with(&level.project, shared)?)
    }

    /// The project as it is read from the very text that would be written.
    fn project_with(&self, project: &Arc<Project>, values: Combination) -> Result<Arc<Project>> {
        if values.is_empty() {
            return Ok(project.clone());
        }
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        if projects.len() >= KEPT_PROJECTS {
            projects.clear();
        }
        let version = projects.entry((identity(project), values)).or_insert_with_key(|(_, values)| {
            let texts = edited(&self.slots(values)).into_iter().map(|(_, new)| new).collect();
            project.with(texts).map(Arc::new)
        });
        version.clone()
    }

    fn slots(&self, values: &Combination) -> Vec<(&'a Slot, &'a Node)> {
        let parameters = self.parameters;
        values.iter().map(|&(index, value)| (&parameters[index].slot, parameters[index].value(value))).collect()
    }
}

/// The longest horizon that fails. A shorter one can only fail by a lint.
fn failure(solved: Solved) -> Option<Failed> {
    let denied: Vec<Error> = solved.warnings.into_iter().filter(|it| it.is_denied).map(|it| it.error).collect();
    let checked = solved.checked.into_iter().rfind(|checked| !denied.is_empty() || fails(checked))?;
    Some(Failed { checked, denied })
}

fn fails(checked: &Checked) -> bool {
    let is_denied = |lint| checked.policy.get(lint) == Severity::Deny;
    let lint_of =
        |doubt: &Insight| if matches!(doubt, Insight::SoftLock { .. }) { Lint::SoftLock } else { Lint::Unreachable };
    let is_unproven = checked.row.is_unproven() || checked.row.is_chance_of_one_play();
    matches!(checked.verdict, Some(Verdict::Failed | Verdict::Broken))
        || (checked.verdict == Some(Verdict::Unchecked) && is_denied(Lint::Unchecked))
        || (is_unproven && is_denied(Lint::Unproven))
        || (!checked.close_calls.is_empty() && is_denied(Lint::TooClose))
        || checked.doubts.iter().map(lint_of).any(is_denied)
}
