//! What levels in memory share, and solving them one at a time.

use std::path::Path;
use std::sync::Arc;

use super::campaign::Campaign;
use super::level::Level;
use crate::load::project;
use crate::result::row::Row;
use crate::support::error::Result;

/// A project's things, legend, heroes and modes, read once for any number of levels that are built in code.
///
/// ```
/// use calibra::{Level, Project};
///
/// let project = Project::load("calibra.toml")?;
/// let ambush = Level::from_toml("ambush", "kind = 'energy'\nlives = 1\nencounters = ['goblin', 'goblin']");
/// assert_eq!(project.solve(&ambush)?.required, Some(17));
///
/// let report = project.campaign([ambush]).jobs(1).solve()?;
/// assert_eq!(report.rows().map(|row| row.mode.as_deref()).collect::<Vec<_>>(), [None, Some("easy"), Some("hard")]);
/// # Ok::<(), calibra::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project(Arc<project::Project>);

impl Project {
    /// Reads a `calibra.toml`, and the tables that it names.
    ///
    /// # Errors
    ///
    /// If one of them cannot be read, or is broken.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Arc::new(project::Project::read(path.as_ref())?)))
    }

    /// These levels, as if their files lay beside the project's. They have no place on its curve.
    pub fn campaign(&self, levels: impl IntoIterator<Item = Level>) -> Campaign {
        Campaign::in_memory(levels, &self.0)
    }

    /// Like [`Level::solve`], with the project's things and legend.
    ///
    /// # Errors
    ///
    /// As for [`Level::solve`].
    pub fn solve(&self, level: &Level) -> Result<Row> {
        self.campaign([level.clone()]).solve_one()
    }
}

impl Level {
    /// Solves the level as written, on this thread alone. Of several horizons it gives the longest. For modes or
    /// another time limit, use a [`Campaign`] with [`Campaign::jobs`] at 1, which starts no thread either.
    ///
    /// # Errors
    ///
    /// If the level is broken, or gives results for several levels or heroes.
    pub fn solve(&self) -> Result<Row> {
        Campaign::new([self.clone()]).solve_one()
    }
}
