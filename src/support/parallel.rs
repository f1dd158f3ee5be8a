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
    let pool = Pool { queue: Mutex::new(queue), changed: Condvar::new(), threads };
    let serve = || pool.serve(&open, &work);
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do the work.
            _ = std::thread::Builder::new().spawn_scoped(scope, serve);
        }
        serve();
    });
}

/// Which piece of which group. Results are delivered in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    group: usize,
    piece: usize,
}

/// What a thread does next.
enum Job<G> {
    Open,
    Work(Arc<G>),
}

/// What the threads share.
struct Pool<G, T, D> {
    queue: Mutex<Queue<G, T, D>>,
    changed: Condvar,
    threads: usize,
}

impl<G, T, D> Pool<G, T, D> {
    fn lock(&self) -> MutexGuard<'_, Queue<G, T, D>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G, T, D: FnMut(T) -> ControlFlow<()>> Pool<G, T, D> {
    /// Does one job after another until all are done. The lock is held only between jobs.
    fn serve(&self, open: &impl Fn(usize) -> (G, usize), work: &impl Fn(&G, usize) -> T) {
        let _ending = EndsAll(self);
        let mut own_group = 0;
        let mut queue = self.lock();
        while !queue.is_over {
            let Some((key, job)) = queue.start(own_group, self.threads) else {
                queue.sleepers += 1;
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.sleepers -= 1;
                continue;
            };
            drop(queue);
            own_group = key.group;
            match job {
                Job::Work(group) => {
                    let result = work(&group, key.piece);
                    drop(group);
                    queue = self.lock();
                    queue.started.insert(key, Some(result));
                }
                Job::Open => {
                    let (group, pieces) = open(key.group);
                    queue = self.lock();
                    queue.started.remove(&key);
                    if pieces > 0 {
                        queue.opened.insert(key.group, (Arc::new(group), 0..pieces));
                    }
                }
            }
            queue.deliver_ready();
            if queue.sleepers > 0 {
                self.changed.notify_all();
            }
        }
    }
}

/// Ends the work for all threads when it is dropped, so that a panic in one leaves none waiting.
struct EndsAll<'a, G, T, D>(&'a Pool<G, T, D>);

impl<G, T, D> Drop for EndsAll<'_, G, T, D> {
    fn drop(&mut self) {
        self.0.lock().is_over = true;
        self.0.changed.notify_all();
    }
}

struct Queue<G, T, D> {
    unopened: Range<usize>,
    /// The groups that have pieces left to start, and those pieces.
    opened: BTreeMap<usize, (Arc<G>, Range<usize>)>,
    /// Jobs that are running have `None`. Results stay here until all before them are delivered.
    started: BTreeMap<Key, Option<T>>,
    sleepers: usize,
    is_over: bool,
    deliver: D,
}

impl<G, T, D: FnMut(T) -> ControlFlow<()>> Queue<G, T, D> {
    fn next_piece_of(&self, group: usize) -> Option<Key> {
        self.opened.get(&group).map(|(_, pieces)| Key { group, piece: pieces.start })
    }

    fn oldest_unstarted_piece(&self) -> Option<Key> {
        self.next_piece_of(*self.opened.keys().next()?)
    }

    /// Whether fewer than `AHEAD` results would be waiting before this one.
    fn has_room_for(&self, key: Key) -> bool {
        self.started.len() < AHEAD || self.started.range(..key).nth(AHEAD - 1).is_none()
    }

    /// Takes a piece of the thread's own group, or else a group to open, or else the oldest piece.
    fn start(&mut self, own_group: usize, threads: usize) -> Option<(Key, Job<G>)> {
        let may_open = !self.unopened.is_empty() && self.opened.len() < threads;
        let to_open = may_open.then_some(Key { group: self.unopened.start, piece: 0 });
        let choices = [self.next_piece_of(own_group), to_open, self.oldest_unstarted_piece()];
        let key = choices.into_iter().flatten().find(|&key| self.has_room_for(key))?;
        self.started.insert(key, None);
        let Some((group, mut pieces)) = self.opened.remove(&key.group) else {
            self.unopened.start += 1;
            return Some((key, Job::Open));
        };
        pieces.start += 1;
        if !pieces.is_empty() {
            self.opened.insert(key.group, (group.clone(), pieces));
        }
        Some((key, Job::Work(group)))
    }

    /// Delivers the results that nothing comes before.
    fn deliver_ready(&mut self) {
        let unstarted = self.oldest_unstarted_piece();
        while !self.is_over
            && let Some(mut first) = self.started.first_entry()
            && unstarted.is_none_or(|key| *first.key() < key)
            && let Some(result) = first.get_mut().take()
        {
            first.remove();
            self.is_over = (self.deliver)(result).is_break();
        }
        self.is_over |= self.unopened.is_empty() && self.opened.is_empty() && self.started.is_empty();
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
