//! Prints the seconds that one thread takes to sample a battle's novice. `battles.py` gives it a file and a number of runs.

use std::time::Instant;

use calibra::{Campaign, Cancel, Progress};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, path, runs] = &arguments[..] else { return Err("give a level's file and a number of runs".into()) };
    let cancel = Cancel::new();
    let campaign = Campaign::load(path)?.sample().runs(runs.parse()?).jobs(1).cancel_with(&cancel);
    let started = Instant::now();
    // Learning begins as soon as the novice has been measured.
    let stop_at_learning = move |progress: Progress<'_>| {
        if matches!(progress, Progress::Learning { .. }) && !cancel.is_cancelled() {
            println!("{}", started.elapsed().as_secs_f64());
            cancel.cancel();
        }
    };
    campaign.on_progress(stop_at_learning).solve()?;
    Ok(())
}
