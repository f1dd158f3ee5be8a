//! Running a command once, or again whenever its files change.
//!
//! Files are polled, which also works on network drives. What counts is whether the levels, or the files that they
//! name, differ from what the last run saw. So saving by renaming needs no special care, and a report starts nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use super::args::Selection;
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::Memo;
use crate::error::Result;
use crate::load::Listing;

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
    let (mut memo, mut named) = (Memo::new(REMEMBERED), BTreeSet::new());
    loop {
        let mut seen = snapshot(selection, &named);
        let (listing, listed) = list(selection);
        named.clear();
        let watch = Some((&memo, &mut named));
        let outcome = command(&mut Session { console, listing: listed.map(|()| &listing), quiet, watch });
        let exit = console.conclude(outcome);
        if console.flow() == ControlFlow::Break(()) {
            return Ok(exit);
        }
        // Files that were stamped before they were read keep that stamp, so a save during the run is not missed.
        let now = snapshot(selection, &named);
        let is_listed = |path: &PathBuf| listing.files.iter().any(|file| file.path == *path);
        seen.retain(|path, _| now.contains_key(path) || is_listed(path));
        for path in &named {
            seen.entry(path.clone()).or_insert_with(|| stamp(path));
        }
        let (solved, reused) = memo.end_round();
        if !quiet {
            console.say(&format!("Solved {solved}, unchanged {reused}. Watching for changes; Ctrl-C stops.\n"));
        }
        let mut looked = Instant::now();
        while snapshot(selection, &named) == seen {
            // Looking at a large project takes no more than a tenth of the time.
            sleep(PAUSE.max(looked.elapsed() * 9));
            looked = Instant::now();
        }
        sleep(PAUSE);
    }
}

fn list(selection: &Selection) -> (Listing, Result<()>) {
    let mut listing = Listing::default();
    let listed = listing.add(&selection.paths, selection.config.as_deref());
    (listing, listed)
}

/// When a file was last changed, its length, and which file it is; nothing for a folder or a missing file.
type Stamp = Option<(Option<SystemTime>, u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| !metadata.is_dir())?;
    Some((metadata.modified().ok(), metadata.len(), metadata.created().ok()))
}

fn snapshot(selection: &Selection, named: &BTreeSet<PathBuf>) -> BTreeMap<PathBuf, Stamp> {
    let (listing, _) = list(selection);
    let paths = listing.files.iter().map(|file| &file.path).chain(&listing.inputs).chain(named);
    paths.map(|path| (path.clone(), stamp(path))).collect()
}
