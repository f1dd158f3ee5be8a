//! The grants that tuning proposes.

use crate::calibrate::tune::{self, Decision};
use crate::error::{Error, ErrorKind, Result};
use crate::load::level::edit::{self, Edit};
use crate::report::findings::reason;
use crate::row::Row;

/// What [`Campaign::tune`](crate::Campaign::tune) found.
#[derive(Debug)]
pub struct Tuning {
    proposals: Vec<Proposal>,
    edits: Vec<Edit>,
}

/// What tuning makes of one level in one mode.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal {
    /// The level as it is; of a grid, its longest horizon.
    pub row: Row,
    /// The level with its new grant, if that changes. See [`Row::grant`].
    pub tuned: Option<Row>,
    /// Why the goal cannot be met, if it cannot.
    pub error: Option<Error>,
}

impl Tuning {
    pub(super) fn new(proposals: Vec<tune::Proposal>, edits: Vec<Edit>) -> Self {
        let public = |tune::Proposal { row, decision, .. }| {
            let (tuned, error) = match decision {
                Decision::Change(tuned) => (Some(*tuned), None),
                Decision::Refuse(why) => {
                    (None, Some(Error::new(ErrorKind::Unmet, reason(&row, why)).about(row.label())))
                }
                Decision::Keep | Decision::Skip(_) => (None, None),
            };
            Proposal { tuned, error: row.error.clone().or(error), row }
        };
        Self { proposals: proposals.into_iter().map(public).collect(), edits }
    }

    /// A proposal for each level and mode, in the levels' order.
    pub fn proposals(&self) -> impl Iterator<Item = &Proposal> {
        self.proposals.iter()
    }

    /// Writes the new grants into the levels that have files, and changes no other byte of them.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or has changed since it was read. The files before it have been written.
    pub fn write(&self) -> Result<()> {
        self.edits.chunk_by(|a, b| a.level.path() == b.level.path()).try_for_each(edit::write)
    }
}
