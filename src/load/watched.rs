//! A listing that knows when its files have changed.
//!
//! Files are polled, which also works on network drives. A listing is out of date when the list of levels, or anything
//! that was read through it, has changed. So saving by renaming needs no special care, and writing a report changes
//! nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::Listing;
use crate::support::error::Result;
use crate::text::disk::{Disk, Journal};

/// The least time between two looks, and how long an editor gets to finish saving.
const PAUSE: Duration = Duration::from_millis(60);

pub struct Watched {
    paths: Vec<PathBuf>,
    config: Option<PathBuf>,
    /// What could be listed before `outcome` stopped the listing, if it did.
    listing: Listing,
    outcome: Result<()>,
    pub journal: Arc<Journal>,
}

impl Watched {
    pub fn list(paths: &[PathBuf], config: Option<&Path>) -> Self {
        let journal = Arc::new(Journal::default());
        let mut listing = Listing::default();
        let outcome = Disk::Watched(journal.clone()).enter(|| listing.add(paths, config));
        Self { paths: paths.to_vec(), config: config.map(Path::to_owned), listing, outcome, journal }
    }

    /// The same paths, as they are now.
    pub fn list_again(&self) -> Self {
        Self::list(&self.paths, self.config.as_deref())
    }

    /// The levels, or why they could not be listed.
    pub fn listing(&self) -> Result<&Listing> {
        self.outcome.clone().map(|()| &self.listing)
    }

    pub fn is_out_of_date(&self) -> bool {
        self.journal.is_out_of_date() || self.list_again().files().ne(self.files())
    }

    pub fn wait_for_a_change(&self) {
        let mut look_started = Instant::now();
        while !self.is_out_of_date() {
            // Looking at a large project takes no more than a tenth of the time.
            sleep(PAUSE.max(look_started.elapsed() * 9));
            look_started = Instant::now();
        }
        sleep(PAUSE);
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.listing.files.iter().map(|file| &file.path).chain(&self.listing.inputs)
    }
}
