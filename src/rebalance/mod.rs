//! Questions about a change, each answered by solving other versions of the levels that it bears on.
//!
//! - `vary` finds the values with which every level passes.
//! - `impact` does without each part of a level in turn.
//! - `diff` compares two versions of a project, by cause.

pub mod diff;
pub mod impact;
mod usage;
pub mod vary;

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::load::level::{LevelDefinition, LevelFile};
use crate::load::project::Project;
use crate::support::error::Result;
use crate::support::parallel;

/// The total size of the answers that are kept, so that two versions that are the same puzzle are solved once.
const MEMO_CAPACITY: usize = 1 << 22;

/// What `look` makes of each level of each file, or why the file cannot be read.
pub fn survey<T: Send>(
    files: &[LevelFile],
    threads: usize,
    look: impl Fn(LevelDefinition) -> Option<T> + Sync,
) -> Vec<Result<Vec<T>>> {
    let mut all = Vec::new();
    let read = |file: &LevelFile| Ok(file.levels()?.into_iter().filter_map(&look).collect());
    parallel::map(threads, files, read, |levels| {
        all.push(levels);
        ControlFlow::Continue(())
    });
    all
}

/// Tells one project from another while both exist.
pub fn identity(project: &Arc<Project>) -> usize {
    Arc::as_ptr(project).addr()
}
