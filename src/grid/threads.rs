//! Sharing a list of jobs among threads, with results that do not depend on how many there are.

use std::sync::Mutex;

/// The result of `work` on each job, in order. No thread is started for a single job.
pub fn map<J: Send, R: Send>(jobs: Vec<J>, threads: usize, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    let helpers = threads.min(jobs.len()).saturating_sub(1);
    if helpers == 0 {
        return jobs.into_iter().map(work).collect();
    }
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(|(job, result)| *result = Some(work(job)));
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // If the system has no thread to give, this one does the work.
            std::thread::Builder::new().spawn_scoped(scope, drain).ok();
        }
        drain();
    });
    results.into_iter().flatten().collect()
}
