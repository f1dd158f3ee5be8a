//! How many runs are watched. That goes by counted work and never by the clock, so it is the same on every machine.

use crate::battle::run::Run;
use crate::support::error::Result;

const MOST_RUNS: u64 = 4_000;
/// No run is begun after so much work, in rough nanoseconds.
const MOST_WORK: usize = 60_000_000;

/// Has `play` play one seed after another, until there are enough runs or it gives `None`. There is at least one.
pub fn watch(mut play: impl FnMut(u64) -> Result<Option<Run>>) -> Result<()> {
    let mut work = 0;
    for seed in 0..MOST_RUNS {
        let Some(run) = play(seed)? else { break };
        work += run.work;
        if work > MOST_WORK {
            break;
        }
    }
    Ok(())
}
