//! Telling the caller how a campaign is getting on.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::calibrate::Observer;
use crate::result::row::Row;
use crate::support::budget::Standing;

/// News of a campaign that is being solved. See [`Campaign::on_progress`](crate::Campaign::on_progress).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// One more piece of work is done. A piece is one level in one mode, for one hero.
    #[non_exhaustive]
    Done {
        /// The pieces that are done.
        done: usize,
        /// All the pieces that are known of. It grows as files are opened.
        total: usize,
    },
    /// A search has found a better play or a tighter bound. The optimum lies between the two.
    #[non_exhaustive]
    Searching {
        /// Says which result this is. It has no numbers yet.
        row: &'a Row,
        /// The value of the best play found, if there is one yet.
        best: Option<i64>,
        /// The proven limit on that value.
        bound: i64,
    },
    /// A play is being learned for a battle that is too large to solve exactly.
    #[non_exhaustive]
    Learning {
        /// Says which result this is. It has no numbers yet.
        row: &'a Row,
        /// The share of the learning that is done, from 0 to 1.
        done: f64,
        /// The share of its latest runs that the play has won. It is a rough figure, and no result.
        wins: f64,
    },
}

type Receiver = Box<dyn Fn(Progress<'_>) + Send + Sync>;

/// Passes a batch's progress on to the caller's function, if there is one.
#[derive(Default)]
pub(super) struct Reporter {
    receiver: Option<AssertUnwindSafe<Receiver>>,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Reporter {
    pub fn new(receiver: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { receiver: Some(AssertUnwindSafe(Box::new(receiver))), ..Self::default() }
    }

    pub fn reset(&self) {
        self.done.store(0, Ordering::Relaxed);
        self.total.store(0, Ordering::Relaxed);
    }

    fn send(&self, progress: Progress<'_>) {
        if let Some(receiver) = &self.receiver {
            (receiver.0)(progress);
        }
    }
}

impl Observer for Reporter {
    fn more_work(&self, pieces: usize) {
        self.total.fetch_add(pieces, Ordering::Relaxed);
    }

    fn piece_done(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        self.send(Progress::Done { done, total: self.total.load(Ordering::Relaxed) });
    }

    fn searching(&self, row: &Row, standing: Standing) {
        self.send(match standing {
            Standing::Searching { best, bound } => Progress::Searching { row, best, bound },
            Standing::Learning { done, wins } => Progress::Learning { row, done, wins },
        });
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reporter").finish_non_exhaustive()
    }
}
