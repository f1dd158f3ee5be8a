//! The grants that tuning proposes.

use crate::calibrate::Solved;
use crate::calibrate::tune::Decision;
use crate::load::level::edit::{self, Edit};
use crate::report::findings::reason;
use crate::result::row::Row;
use crate::support::budget::Stopped;
use crate::support::error::{Error, ErrorKind, Result};

/// What [`Campaign::tune`](crate::Campaign::tune) found.
#[derive(Debug)]
pub struct Tuning {
    pub(super) proposals: Vec<Proposal>,
    pub(super) edits: Vec<Edit>,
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

impl Proposal {
    pub(super) fn new(mut solved: Solved) -> Option<Self> {
        let row = solved.rows.pop()?;
        let (tuned, error) = match solved.decision {
            Some(Decision::Change(tuned)) => (Some(*tuned), None),
            Some(Decision::Refuse(why)) => {
                (None, Some(Error::new(ErrorKind::Unmet, reason(&row, why)).about(row.label())))
            }
            None if !row.missing.is_empty() => (None, Some(Error::from(Stopped).about(row.label()))),
            Some(Decision::Keep | Decision::Skip(_)) | None => (None, row.error.clone()),
        };
        Some(Self { row, tuned, error })
    }
}

impl Tuning {
    /// A proposal for each level and mode, in the levels' order.
    pub fn proposals(&self) -> impl Iterator<Item = &Proposal> {
        self.proposals.iter()
    }

    /// Writes the new grants into the levels that have files, and changes no other byte of them.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or has changed since it was read. The others are still written.
    pub fn write(&self) -> Result<()> {
        edit::write_all(&self.edits).into_iter().try_for_each(|(_, written)| written)
    }
}
