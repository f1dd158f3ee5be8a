//! The pieces of work that keep the page current: solving one level, and drawing one result.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::draft::Draft;
use crate::calibrate::{Batch, Lot, Memo, Observer, Options, Reach, Solved};
use crate::report::html::Entry;
use crate::support::error::Result;

/// Says what a level was solved from. Work with the same stamp gives the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub version: u64,
    /// A fingerprint of the unsaved values that reach the level. It is missing for the level as it is saved.
    pub changes: Option<u128>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Task {
    /// The level's index in the version of the stamp.
    pub level: usize,
    pub stamp: Stamp,
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Solve,
    /// Drawing the level's result with this index.
    Draw(usize),
}

impl Task {
    /// Solves the level in every mode and for every hero. Each result is told as soon as those before it are known.
    pub fn solve(
        self,
        draft: &Draft,
        options: &Options,
        memo: &Memo,
        observer: &dyn Observer,
        mut tell: impl FnMut(Arc<Entry>) + Send,
    ) -> Result<()> {
        let version = &draft.version;
        let level = &version.levels[self.level];
        let definition = if self.stamp.changes.is_some() { draft.level(self.level) } else { level.definition.clone() };
        let lot = |_| Lot { file: &level.file, levels: definition.clone().map(|it| vec![it]), reaches: Reach::ALL };
        let digest = |mut solved: Solved| {
            // The overview puts the results of many tasks together, and tells their levels apart by this.
            solved.id.file = self.level;
            Entry::new(&solved)
        };
        let batch = Batch { listing: version.watched.listing()?, options, observer, memo: Some(memo) };
        batch.run_lots(&version.places, 1, lot, digest, |entry| {
            if options.time.cancel.is_cancelled() {
                return ControlFlow::Break(());
            }
            if entry.assessment().is_some() {
                tell(Arc::new(entry));
            }
            ControlFlow::Continue(())
        });
        Ok(())
    }
}
