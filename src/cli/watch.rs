//! Running a command once, or again whenever its files change.
//!
//! Files are polled, which also works on network drives. The command runs again when the list of levels, or anything
//! that the last run read, has changed. So saving by renaming needs no special care, and writing a report starts no
//! run.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::args::Selection;
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::Memo;
use crate::load::Listing;
use crate::support::error::Result;
use crate::text::disk::{Disk, Journal};

/// The least time between two looks, and how long an editor gets to finish saving.
const PAUSE: Duration = Duration::from_millis(60);
/// The size of the answers that are kept from one run to the next.
const REMEMBERED: usize = 1 << 26;

pub fn run(
    selection: &Selection,
    watch: bool,
    console: &mut Console,
    command: impl Fn(&mut Session<'_>) -> Result<Exit>,
) -> Result<Exit> {
    let quiet = selection.running.quiet;
    if !watch {
        let (listing, listed) = list(selection);
        let outcome = command(&mut Session { console, listing: listed.map(|()| &listing), quiet, watch: None });
        // Freeing a hundred thousand paths one by one would only delay the exit.
        std::mem::forget(listing);
        return outcome;
    }
    let mut memo = Memo::new(REMEMBERED);
    loop {
        let journal = Arc::new(Journal::default());
        let (listing, listed) = Disk::Watched(journal.clone()).enter(|| list(selection));
        let watch = Some((&memo, &*journal));
        let outcome = command(&mut Session { console, listing: listed.map(|()| &listing), quiet, watch });
        let exit = console.conclude(outcome);
        if console.flow().is_break() {
            return Ok(exit);
        }
        let (solved, reused) = memo.end_round();
        if !quiet {
            console.say(&format!("Solved {solved}, unchanged {reused}. Watching for changes; Ctrl-C stops.\n"));
        }
        wait_for_a_change(selection, &listing, &journal);
    }
}

fn wait_for_a_change(selection: &Selection, listing: &Listing, journal: &Journal) {
    let mut look_started = Instant::now();
    while !journal.is_out_of_date() && paths(&list(selection).0).eq(paths(listing)) {
        // Looking at a large project takes no more than a tenth of the time.
        sleep(PAUSE.max(look_started.elapsed() * 9));
        look_started = Instant::now();
    }
    sleep(PAUSE);
}

/// What could be listed, and the error that stopped the listing, if one did.
fn list(selection: &Selection) -> (Listing, Result<()>) {
    let mut listing = Listing::default();
    let listed = listing.add(&selection.paths, selection.config.as_deref());
    (listing, listed)
}

fn paths(listing: &Listing) -> impl Iterator<Item = &PathBuf> {
    listing.files.iter().map(|file| &file.path).chain(&listing.inputs)
}
