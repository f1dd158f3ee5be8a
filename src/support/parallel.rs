//! Work on several threads, with results in a fixed order as soon as they are there.
//!
//! Work comes in groups, such as files, which must be opened to know their pieces. A thread keeps to its group while
//! there are others to open, and none runs far ahead of the oldest unfinished piece, so memory does not grow with the work.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// Results that may wait for an earlier one.
const AHEAD: usize = 1024;

/// Delivers `work` on each item, in order, until told to stop.
pub fn map<I: Sync, T: Send>(
    threads: usize,
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    deliver: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    flat_map(threads.min(items.len()), items.len(), |index| (&items[index], 1), |item, _| work(item), deliver);
}

/// Delivers `work` on each piece of each group. `open` gives a group and its number of pieces. The calling thread is
/// one of the `threads`.
pub fn flat_map<G: Send + Sync, T: Send>(
    threads: usize,
    groups: usize,
    open: impl Fn(usize) -> (G, usize) + Sync,
    work: impl Fn(&G, usize) -> T + Sync,
    deliver: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    let queue = Queue {
        unopened: 0..groups,
        opened: BTreeMap::new(),
        started: BTreeMap::new(),
        sleepers: 0,
        is_over: groups == 0,
        deliver,
    };
    let shared = (Mutex::new(queue), Condvar::new());
    let serve = || {
        let (worker, mut own) = (Worker(&shared), 0);
        let mut queue = worker.lock();
        while !queue.is_over {
            let Some((key, group)) = queue.start(own, threads) else {
                queue.sleepers += 1;
                queue = shared.1.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.sleepers -= 1;
                continue;
            };
            drop(queue);
            own = key.0;
            if let Some(result) = group.map(|group: Arc<G>| work(&group, key.1)) {
                queue = worker.lock();
                queue.started.insert(key, Some(result));
            } else {
                let (group, pieces) = open(own);
                queue = worker.lock();
                queue.started.remove(&key);
                queue.opened.extend((pieces > 0).then(|| (own, (Arc::new(group), 0..pieces))));
            }
            queue.deliver_ready();
            if queue.sleepers > 0 {
                shared.1.notify_all();
            }
        }
    };
    std::thread::scope(|scope| {
        // If the system has no thread to give, the others do the work.
        (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, serve));
        serve();
    });
}

/// A group, and a piece of it.
type Key = (usize, usize);

struct Queue<G, T, D> {
    unopened: Range<usize>,
    /// The groups that have pieces left to start.
    opened: BTreeMap<usize, (Arc<G>, Range<usize>)>,
    /// What is running, and results that are not yet delivered.
    started: BTreeMap<Key, Option<T>>,
    sleepers: usize,
    is_over: bool,
    deliver: D,
}

impl<G, T, D: FnMut(T) -> ControlFlow<()>> Queue<G, T, D> {
    fn next_pieces(&self, from: usize) -> impl Iterator<Item = Key> {
        self.opened.range(from..).map(|(&group, (_, pieces))| (group, pieces.start))
    }

    /// A piece of the thread's `own` group, or else a group to open, or else the oldest piece.
    fn start(&mut self, own: usize, threads: usize) -> Option<(Key, Option<Arc<G>>)> {
        let new = self.unopened.clone().next().filter(|_| self.opened.len() < threads).map(|group| (group, 0));
        let choices = [self.next_pieces(own).next().filter(|key| key.0 == own), new, self.next_pieces(0).next()];
        let has_room = |key: &Key| self.started.len() < AHEAD || self.started.range(..key).nth(AHEAD - 1).is_none();
        let key = choices.into_iter().flatten().find(has_room)?;
        self.started.insert(key, None);
        let Some((group, mut pieces)) = self.opened.remove(&key.0) else {
            self.unopened.next();
            return Some((key, None));
        };
        pieces.next();
        self.opened.extend((!pieces.is_empty()).then(|| (key.0, (group.clone(), pieces))));
        Some((key, Some(group)))
    }

    fn deliver_ready(&mut self) {
        let unstarted = self.next_pieces(0).next();
        while !self.is_over
            && let Some(first) = self.started.first_entry()
            && first.get().is_some()
            && unstarted.is_none_or(|key| *first.key() < key)
        {
            self.is_over = first.remove().map(&mut self.deliver) == Some(ControlFlow::Break(()));
        }
        self.is_over |= self.unopened.is_empty() && self.opened.is_empty() && self.started.is_empty();
    }
}

/// Ends the work for all when its thread ends, so that a panic leaves none waiting.
struct Worker<'a, G, T, D>(&'a (Mutex<Queue<G, T, D>>, Condvar));

impl<'a, G, T, D> Worker<'a, G, T, D> {
    fn lock(&self) -> MutexGuard<'a, Queue<G, T, D>> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G, T, D> Drop for Worker<'_, G, T, D> {
    fn drop(&mut self) {
        self.lock().is_over = true;
        self.0.1.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(60))]

        #[test]
        fn results_come_in_order_and_few_wait(
            sizes in prop::collection::vec(prop_oneof![0..4_usize, 0..9000_usize], 0..12), threads in 1..5_usize, most in 1..60_000_usize,
        ) {
            let (done, mut found) = (AtomicUsize::new(0), Vec::new());
            let work = |&group: &usize, piece| {
                std::thread::sleep(std::time::Duration::from_millis(u64::from(piece == 0)));
                done.fetch_add(1, SeqCst);
                (group, piece)
            };
            flat_map(threads, sizes.len(), |group| (group, sizes[group]), work, |key| {
                found.push(key);
                assert!(done.load(SeqCst) - found.len() <= 2 * threads * AHEAD);
                if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            let all = sizes.iter().enumerate().flat_map(|(group, &size)| (0..size).map(move |piece| (group, piece)));
            prop_assert_eq!(found, all.take(most).collect::<Vec<_>>());
        }
    }
}
