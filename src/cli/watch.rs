//! Running a command once, or again whenever its files change.
//!
//! File events only say when to look. What counts is whether the levels, or the files that they name, differ from
//! what the last run saw. So saving by renaming needs no special care, and writing a report starts nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::args::Selection;
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::Memo;
use crate::error::Result;
use crate::load::{Listing, absolute};

/// How long an editor gets to finish saving.
const SETTLE: Duration = Duration::from_millis(60);
/// How often to look without an event: network drives send none.
const POLL: Duration = Duration::from_secs(1);

pub fn run(
    selection: &Selection,
    watch: bool,
    console: &mut Console,
    command: impl Fn(&mut Session<'_>) -> Result<Exit>,
) -> Result<Exit> {
    let quiet = selection.quiet;
    if !watch {
        let (listing, listed) = list(selection);
        listed?;
        let outcome = command(&mut Session { console, listing: &listing, quiet, watch: None });
        // Freeing a hundred thousand paths one by one would only delay the exit.
        std::mem::forget(listing);
        return outcome;
    }
    let (mut memo, mut named, mut alarm) = (Memo::default(), BTreeSet::new(), Alarm::new());
    loop {
        let mut seen = snapshot(selection, &named);
        let (listing, listed) = list(selection);
        named.clear();
        let outcome = listed.and_then(|()| {
            command(&mut Session { console, listing: &listing, quiet, watch: Some((&memo, &mut named)) })
        });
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
        alarm.watch(seen.keys());
        let (solved, reused) = memo.end_round();
        if !quiet {
            console.say(&format!("Solved {solved}, unchanged {reused}. Watching for changes; Ctrl-C stops.\n"));
        }
        while snapshot(selection, &named) == seen {
            alarm.wait();
        }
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

/// Wakes when something happens in a watched folder.
struct Alarm {
    watcher: Option<RecommendedWatcher>,
    events: Receiver<()>,
    /// Keeps the channel open where there is no watcher, which leaves polling.
    _sender: mpsc::Sender<()>,
}

impl Alarm {
    fn new() -> Self {
        let (sender, events) = mpsc::channel();
        let ring = sender.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = ring.send(());
            }
        });
        Self { watcher: watcher.ok(), events, _sender: sender }
    }

    /// Watches folders and not files, since a file that is saved by renaming is a new file.
    fn watch<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) {
        let folder = |path: PathBuf| if path.is_dir() { Some(path) } else { path.parent().map(Path::to_owned) };
        let folders: BTreeSet<PathBuf> = paths.filter_map(|path| folder(absolute(path))).collect();
        if let Some(watcher) = &mut self.watcher {
            for folder in folders {
                _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
            }
        }
    }

    fn wait(&self) {
        if self.events.recv_timeout(POLL).is_ok() {
            std::thread::sleep(SETTLE);
            self.events.try_iter().for_each(drop);
        }
    }
}
