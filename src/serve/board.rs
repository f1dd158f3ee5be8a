//! All that the page knows, and which task is to be done next.
//!
//! Tasks run in three lanes. What a tab looks at starts at once. The other levels that a change reaches come next, the
//! quickest first. The rest of the project is solved when those are done. A task that is no longer wanted is cancelled.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use maud::Markup;

use super::draft::Draft;
use super::find::Find;
use super::task::{Stamp, Task, Work};
use crate::report::html::Entry;
use crate::result::kind::Kind;
use crate::support::budget::{Cancel, Standing};
use crate::support::error::Error;

/// A tab does not say when it is closed, so only the latest few are remembered.
const MOST_TABS: usize = 8;

pub struct Board {
    pub draft: Arc<Draft>,
    pub find: Option<Find>,
    /// By the id of their level, so that the last numbers stay on view while a saved file is solved again.
    records: HashMap<String, Record>,
    /// What each tab looks at, by the name that it gives itself.
    tabs: IndexMap<String, Focus>,
    jobs: Vec<Job>,
    reached_queue: VecDeque<Task>,
    background_queue: VecDeque<Task>,
}

/// One result of one level.
#[derive(Clone, PartialEq, Eq)]
pub struct Focus {
    pub level: String,
    pub result: usize,
}

/// The latest that is known of a level. Any of it may be out of date.
#[derive(Default)]
struct Record {
    saved: Option<Arc<Results>>,
    /// With the unsaved values that reached it then, if any did.
    latest: Option<Arc<Results>>,
    /// By the index of their result.
    pictures: HashMap<usize, (Stamp, Markup)>,
}

/// All the results of one level.
pub struct Results {
    pub stamp: Stamp,
    pub entries: Vec<Arc<Entry>>,
    /// The fault that cut them short.
    pub fault: Option<Error>,
    pub time: Duration,
}

/// A task that is running.
pub struct Job {
    pub task: Task,
    lane: Lane,
    cancel: Cancel,
    /// The results that are known so far.
    pub entries: Vec<Arc<Entry>>,
    /// How the others are getting on, by their label.
    pub standings: IndexMap<String, Standing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Watched,
    Reached,
    Background,
}

impl Board {
    pub fn new(draft: Draft) -> Self {
        let mut board = Self {
            draft: Arc::new(draft),
            find: None,
            records: HashMap::new(),
            tabs: IndexMap::new(),
            jobs: Vec::new(),
            reached_queue: VecDeque::new(),
            background_queue: VecDeque::new(),
        };
        board.plan();
        board
    }

    pub fn set_draft(&mut self, draft: Draft) {
        self.draft = Arc::new(draft);
        self.find.take_if(|find| !find.holds_for(&self.draft));
        self.plan();
    }

    /// Notes what a tab looks at, and gives whether that is news.
    pub fn look(&mut self, tab: &str, focus: Focus) -> bool {
        let before = self.tabs.shift_remove(tab);
        if self.tabs.len() == MOST_TABS {
            self.tabs.shift_remove_index(0);
        }
        let is_news = before.as_ref() != Some(&focus);
        self.tabs.insert(tab.to_owned(), focus);
        if is_news {
            self.cancel_unwanted();
        }
        is_news
    }

    fn plan(&mut self) {
        self.cancel_unwanted();
        let draft = self.draft.clone();
        let ids: HashSet<&String> = draft.version.levels.iter().map(|level| &level.id).collect();
        self.records.retain(|id, _| draft.version.error.is_some() || ids.contains(id));
        let mut order: Vec<usize> = (0..draft.version.levels.len()).collect();
        order.sort_by_cached_key(|&level| self.expected_time(level));
        self.reached_queue.clear();
        self.background_queue.clear();
        for level in order {
            if draft.fingerprint_of(level).is_some() {
                self.reached_queue.extend(self.solving_tasks(level));
            } else if draft.version.levels[level].is_listed {
                self.background_queue.extend(self.solving_tasks(level));
            }
        }
    }

    /// How long the level took last time. Before that, it is a guess by its kind.
    pub fn expected_time(&self, level: usize) -> Duration {
        if let Some(results) = self.saved(level) {
            return results.time;
        }
        let definition = self.draft.version.levels[level].definition.as_ref();
        Duration::from_millis(match definition.ok().and_then(|level| level.kind().ok()) {
            Some(Kind::Battle) => 1000,
            Some(Kind::Grid) => 100,
            Some(Kind::Dungeon) => 10,
            Some(Kind::Energy) | None => 1,
        })
    }

    /// Solving the level with the unsaved values and as it is saved. Where none reach it, the two are the same.
    fn solving_tasks(&self, level: usize) -> [Task; 2] {
        let stamp = self.wanted_stamp(level);
        [stamp, Stamp { changes: None, ..stamp }].map(|stamp| Task { level, stamp, work: Work::Solve })
    }

    fn wanted_stamp(&self, level: usize) -> Stamp {
        Stamp { version: self.draft.version.number, changes: self.draft.fingerprint_of(level) }
    }

    /// The tasks that some tab waits for.
    fn watched_tasks(&self) -> Vec<Task> {
        let mut tasks = Vec::new();
        for focus in self.tabs.values() {
            let Some(level) = self.draft.version.index_of(&focus.level) else { continue };
            tasks.extend(self.solving_tasks(level));
            if let Some(results) = self.current(level) {
                tasks.push(Task { level, stamp: results.stamp, work: Work::Draw(results.nearest(focus.result)) });
            }
        }
        tasks
    }

    fn cancel_unwanted(&mut self) {
        let watched = self.watched_tasks();
        for job in std::mem::take(&mut self.jobs) {
            let task = job.task;
            let is_wanted = match task.work {
                Work::Solve => self.solving_tasks(task.level).contains(&task),
                Work::Draw(_) => watched.contains(&task),
            };
            if is_wanted {
                self.jobs.push(job);
            } else {
                job.cancel.cancel();
            }
        }
    }

    /// Takes on the next task, if there is one and its lane has room for it.
    pub fn start_next(&mut self, threads: usize) -> Option<(Task, Lane, Cancel)> {
        let (task, lane) = self.next(threads)?;
        let cancel = Cancel::new();
        self.jobs.push(Job { task, lane, cancel: cancel.clone(), entries: Vec::new(), standings: IndexMap::new() });
        Some((task, lane, cancel))
    }

    fn next(&mut self, threads: usize) -> Option<(Task, Lane)> {
        if let Some(task) = self.watched_tasks().into_iter().find(|&task| self.is_waiting(task)) {
            return Some((task, Lane::Watched));
        }
        while self.running_in(Lane::Reached) < threads
            && let Some(task) = self.reached_queue.pop_front()
        {
            if self.is_waiting(task) {
                return Some((task, Lane::Reached));
            }
        }
        while self.running_in(Lane::Reached) == 0
            && self.running_in(Lane::Background) < threads
            && let Some(task) = self.background_queue.pop_front()
        {
            if self.is_waiting(task) {
                return Some((task, Lane::Background));
            }
        }
        None
    }

    fn running_in(&self, lane: Lane) -> usize {
        self.jobs.iter().filter(|job| job.lane == lane).count()
    }

    /// Whether a task is neither done nor running.
    fn is_waiting(&self, task: Task) -> bool {
        let is_done = match task.work {
            Work::Solve => self.results_with(task.level, task.stamp).is_some(),
            Work::Draw(result) => self.picture(task.level, result).is_some_and(|(stamp, _)| *stamp == task.stamp),
        };
        !is_done && self.jobs.iter().all(|job| job.task != task)
    }

    /// The job for a task. A job that was cancelled is gone, though another may have taken up the same task.
    pub fn job_mut(&mut self, task: Task, cancel: &Cancel) -> Option<&mut Job> {
        self.jobs.iter_mut().find(|job| job.task == task && !cancel.is_cancelled())
    }

    /// Ends a job that has not been cancelled, and gives it with the record of its level.
    fn finish(&mut self, task: Task, cancel: &Cancel) -> Option<(Job, &mut Record)> {
        let index = self.jobs.iter().position(|job| job.task == task && !cancel.is_cancelled())?;
        let id = self.draft.version.levels[task.level].id.clone();
        Some((self.jobs.swap_remove(index), self.records.entry(id).or_default()))
    }

    pub fn finish_solving(&mut self, task: Task, cancel: &Cancel, fault: Option<Error>, time: Duration) {
        let is_latest = task.stamp == self.wanted_stamp(task.level);
        let Some((job, record)) = self.finish(task, cancel) else { return };
        let mut results = Results { stamp: task.stamp, entries: job.entries, fault, time };
        if let Some(earlier) = &record.saved {
            // A level that was only looked up in the memo is no quicker to solve with another value.
            results.time = time.max(earlier.time);
        }
        let results = Arc::new(results);
        if task.stamp.changes.is_none() {
            record.saved = Some(results.clone());
        }
        if is_latest {
            record.latest = Some(results);
        }
    }

    pub fn finish_drawing(&mut self, task: Task, cancel: &Cancel, result: usize, picture: Markup) {
        if let Some((_, record)) = self.finish(task, cancel) {
            record.pictures.insert(result, (task.stamp, picture));
        }
    }

    fn record(&self, level: usize) -> Option<&Record> {
        self.records.get(&self.draft.version.levels[level].id)
    }

    fn results_with(&self, level: usize, stamp: Stamp) -> Option<&Arc<Results>> {
        let record = self.record(level)?;
        record.latest.iter().chain(&record.saved).find(|results| results.stamp == stamp)
    }

    /// The results of a level with the values that the page shows now, once they are known.
    pub fn current(&self, level: usize) -> Option<&Arc<Results>> {
        self.results_with(level, self.wanted_stamp(level))
    }

    /// The same, or until then the last that were known.
    pub fn latest(&self, level: usize) -> Option<&Arc<Results>> {
        self.current(level).or_else(|| self.record(level)?.latest.as_ref()).or_else(|| self.saved(level))
    }

    /// The last known results of a level as it is saved.
    pub fn saved(&self, level: usize) -> Option<&Arc<Results>> {
        self.record(level)?.saved.as_ref()
    }

    /// The results that the unsaved values are to be compared with, if any reach the level.
    pub fn before_changes(&self, level: usize) -> Option<&Arc<Results>> {
        let stamp = self.wanted_stamp(level);
        stamp.changes?;
        self.results_with(level, Stamp { changes: None, ..stamp })
    }

    /// Whether a level's results, or those to compare them with, are still to come.
    pub fn is_busy(&self, level: usize) -> bool {
        self.solving_tasks(level).iter().any(|task| self.results_with(level, task.stamp).is_none())
    }

    /// How many of the levels that are listed or reached are busy.
    pub fn busy_levels(&self) -> usize {
        let levels = &self.draft.version.levels;
        let is_wanted = |&level: &usize| levels[level].is_listed || self.draft.fingerprint_of(level).is_some();
        (0..levels.len()).filter(is_wanted).filter(|&level| self.is_busy(level)).count()
    }

    /// The job that is working out the current results of a level.
    pub fn job_of(&self, level: usize) -> Option<&Job> {
        let [task, _] = self.solving_tasks(level);
        self.jobs.iter().find(|job| job.task == task)
    }

    pub fn picture(&self, level: usize, result: usize) -> Option<&(Stamp, Markup)> {
        self.record(level)?.pictures.get(&result)
    }
}

impl Results {
    /// The `index` of a result, or that of the first if there are not so many.
    pub fn nearest(&self, index: usize) -> usize {
        if index < self.entries.len() { index } else { 0 }
    }
}
