//! Questions about a change, each answered by solving other versions of the levels that it bears on.
//!
//! - `vary` finds the values with which every level passes.
//! - `impact` does without each part of a level in turn.
//! - `diff` compares two versions of a project, by cause.

pub mod diff;
pub mod impact;
pub mod vary;

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::Result;
use crate::load::level::{LevelFile, Written};
use crate::load::project::Project;
use crate::parallel;

/// The size of the answers that are remembered, so that a version that is the same puzzle is not solved again.
const REMEMBERED: usize = 1 << 22;

/// What `look` makes of each level of each file, or why the file cannot be read.
fn survey<T: Send>(
    files: &[LevelFile],
    threads: usize,
    look: impl Fn(Written) -> Option<T> + Sync,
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
fn identity(project: &Arc<Project>) -> usize {
    Arc::as_ptr(project).addr()
}
