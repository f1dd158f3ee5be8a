//! Running a command once, or again whenever its files change.

use super::args::Selection;
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::Memo;
use crate::load::Listing;
use crate::load::watched::Watched;
use crate::support::error::Result;

pub fn run(
    selection: &Selection,
    watch: bool,
    console: &mut Console,
    command: impl Fn(&mut Session<'_>) -> Result<Exit>,
) -> Result<Exit> {
    let quiet = selection.running.quiet;
    let config = selection.config.as_deref();
    if !watch {
        let mut listing = Listing::default();
        let listed = listing.add(&selection.paths, config);
        let outcome = command(&mut Session { console, listing: listed.map(|()| &listing), quiet, watch: None });
        // Freeing a hundred thousand paths one by one would only delay the exit.
        std::mem::forget(listing);
        return outcome;
    }
    let mut memo = Memo::for_watching();
    loop {
        let watched = Watched::list(&selection.paths, config);
        let watch = Some((&memo, &*watched.journal));
        let outcome = command(&mut Session { console, listing: watched.listing(), quiet, watch });
        let exit = console.conclude(outcome);
        if console.flow().is_break() {
            return Ok(exit);
        }
        let (solved, reused) = memo.end_round();
        if !quiet {
            console.say(&format!("Solved {solved}, unchanged {reused}. Watching for changes; Ctrl-C stops.\n"));
        }
        watched.wait_for_a_change();
    }
}
