//! Does what the designer asks, keeps up with the files, and runs the board's tasks, each on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use maud::Markup;
use tokio::sync::watch;

use super::board::{Board, Focus, Lane};
use super::draft::Draft;
use super::find::{self, Find};
use super::task::{Task, Work};
use super::version::{Value, Version};
use super::view;
use crate::calibrate::{Extra, Memo, Observer, Options, Purpose};
use crate::load::level::Scope;
use crate::load::watched::Watched;
use crate::result::row::Row;
use crate::support::budget::{Cancel, Standing};
use crate::support::error::{Error, Result, guarded};

pub struct Workbench {
    options: Options,
    memo: Memo,
    board: Mutex<Board>,
    /// Held while a new draft is made from the old one. That takes too long to hold the board for.
    editing: Mutex<()>,
    /// It counts up whenever the page may look different.
    pub revision: watch::Sender<u64>,
}

impl Workbench {
    /// Reads the levels, and starts to solve them and to watch their files.
    pub fn open(watched: Watched, options: Options) -> Arc<Self> {
        let extras = Extra::COLUMNS.to_vec();
        let options = Options { scope: Scope::all_modes(), purpose: Purpose::Check, extras, is_brief: true, ..options };
        let version = Version::read(0, watched, options.threads());
        let workbench = Arc::new(Self {
            options,
            memo: Memo::for_watching(),
            board: Mutex::new(Board::new(Draft::empty(Arc::new(version)))),
            editing: Mutex::new(()),
            revision: watch::Sender::new(1),
        });
        workbench.update(|_| {});
        let follower = workbench.clone();
        thread::spawn(move || follower.follow_files());
        workbench
    }

    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The draft, and the sole right to replace it.
    fn edit(&self) -> (Arc<Draft>, MutexGuard<'_, ()>) {
        let editing = self.editing.lock().unwrap_or_else(PoisonError::into_inner);
        (self.board().draft.clone(), editing)
    }

    /// Changes the board, starts the tasks that can start, and wakes the tabs.
    fn update(self: &Arc<Self>, change: impl FnOnce(&mut Board)) {
        let mut board = self.board();
        change(&mut board);
        while let Some((task, lane, cancel)) = board.start_next(self.options.threads()) {
            let worker = Worker { workbench: self.clone(), task, cancel };
            let draft = board.draft.clone();
            thread::spawn(move || worker.run(&draft, lane));
        }
        self.revision.send_modify(|revision| *revision += 1);
    }

    fn replace(self: &Arc<Self>, draft: Draft) {
        self.update(|board| board.set_draft(draft));
    }

    fn follow_files(self: &Arc<Self>) {
        loop {
            let version = self.board().draft.version.clone();
            version.watched.wait_for_a_change();
            let (draft, _editing) = self.edit();
            // A save on the page has read its own changes already.
            if draft.version.number == version.number {
                self.replace(draft.carried_to(self.read_again(&version)));
            }
        }
    }

    fn read_again(&self, version: &Version) -> Arc<Version> {
        Arc::new(Version::read(version.number + 1, version.watched.list_again(), self.options.threads()))
    }

    pub fn look(self: &Arc<Self>, tab: &str, focus: Focus) {
        let is_news = self.board().look(tab, focus);
        if is_news {
            self.update(|_| {});
        }
    }

    /// Tries what was `typed` for a value of a level.
    pub fn set(self: &Arc<Self>, level: &str, value: &str, typed: &str) -> Result<()> {
        let (draft, _editing) = self.edit();
        let (level, value) = value_of(&draft.version, level, value)?;
        self.replace(draft.with(level, &value, typed));
        Ok(())
    }

    pub fn undo(self: &Arc<Self>, value: &str) {
        let (draft, _editing) = self.edit();
        self.replace(draft.without(value));
    }

    pub fn reset(self: &Arc<Self>) {
        let (draft, _editing) = self.edit();
        self.replace(Draft::empty(draft.version.clone()));
    }

    /// Writes the unsaved values, if they are still those of the list with this id.
    pub fn save(self: &Arc<Self>, list: &str) -> Result<()> {
        let (draft, _editing) = self.edit();
        if draft.version.watched.is_out_of_date() {
            self.replace(draft.carried_to(self.read_again(&draft.version)));
        }
        let draft = self.board().draft.clone();
        if draft.list_id() != list {
            let error = Error::invalid("nothing was written, since the values have changed after they were listed");
            return Err(error.fix("read the list as it is now, and save again"));
        }
        draft.write()?;
        self.replace(Draft::empty(self.read_again(&draft.version)));
        Ok(())
    }

    /// Starts to look for the values that pass, in place of any earlier search.
    pub fn find(self: &Arc<Self>, level: &str, value: &str) -> Result<()> {
        let (draft, _editing) = self.edit();
        let (_, value) = value_of(&draft.version, level, value)?;
        let search = Find::new(&draft, value.name.id());
        let finder = Finder { workbench: self.clone(), cancel: search.cancel.clone() };
        let mut time_for_one = Duration::ZERO;
        self.update(|board| {
            time_for_one = value.readers.iter().map(|&level| board.expected_time(level)).sum();
            board.find = Some(search);
        });
        thread::spawn(move || finder.run(&draft, &value, time_for_one));
        Ok(())
    }

    pub fn stop_finding(self: &Arc<Self>) {
        self.update(|board| board.find = None);
    }

    fn options_for(&self, cancel: &Cancel) -> Options {
        let mut options = self.options.clone();
        options.time.cancel = cancel.clone();
        options
    }
}

/// The index of the level with this id, and its value with this id.
fn value_of(version: &Version, level: &str, value: &str) -> Result<(usize, Arc<Value>)> {
    if let Some(level) = version.index_of(level)
        && let Some(value) = version.values_of(level).iter().find(|own| own.name.id() == value)
    {
        return Ok((level, value.clone()));
    }
    Err(Error::usage("the level has no such value").fix("its file may have changed, so look at its values again"))
}

/// Does one task, and puts what comes of it on the board.
struct Worker {
    workbench: Arc<Workbench>,
    task: Task,
    cancel: Cancel,
}

impl Worker {
    fn run(&self, draft: &Draft, lane: Lane) {
        let mut options = self.workbench.options_for(&self.cancel);
        if lane != Lane::Watched {
            // Those lanes keep the cores busy with several levels at once.
            options.jobs = Some(1);
        }
        match self.task.work {
            Work::Solve => self.solve(draft, &options),
            Work::Draw(result) => self.draw(result, &options),
        }
    }

    fn solve(&self, draft: &Draft, options: &Options) {
        let started = Instant::now();
        let tell = |entry| {
            self.workbench.update(|board| {
                if let Some(job) = board.job_mut(self.task, &self.cancel) {
                    job.entries.push(entry);
                }
            });
        };
        let fault = guarded(|| self.task.solve(draft, options, &self.workbench.memo, self, tell)).err();
        self.workbench.update(|board| board.finish_solving(self.task, &self.cancel, fault, started.elapsed()));
    }

    fn draw(&self, result: usize, options: &Options) {
        let entry = {
            let board = self.workbench.board();
            // The level's index holds only as long as the task does.
            if self.cancel.is_cancelled() {
                return;
            }
            board.current(self.task.level).and_then(|results| results.entries.get(result).cloned())
        };
        let drawn = guarded(|| Ok(entry.and_then(|entry| entry.picture(&options.time)).unwrap_or_default()));
        let picture: Markup = drawn.unwrap_or_else(|fault| view::error(&fault));
        self.workbench.update(|board| board.finish_drawing(self.task, &self.cancel, result, picture));
    }
}

impl Observer for Worker {
    fn searching(&self, row: &Row, standing: Standing) {
        self.workbench.update(|board| {
            if let Some(job) = board.job_mut(self.task, &self.cancel) {
                job.standings.insert(view::result_name(row), standing);
            }
        });
    }
}

/// Runs one Find, and puts its progress on the board.
struct Finder {
    workbench: Arc<Workbench>,
    cancel: Cancel,
}

impl Finder {
    fn run(&self, draft: &Draft, value: &Value, time_for_one: Duration) {
        let options = self.workbench.options_for(&self.cancel);
        let found = guarded(|| find::search(draft, value, time_for_one, &options, self));
        self.note(|find| find.found = Some(found));
    }

    fn note(&self, change: impl FnOnce(&mut Find)) {
        self.workbench.update(|board| {
            if let Some(find) = &mut board.find
                && !self.cancel.is_cancelled()
            {
                change(find);
            }
        });
    }
}

impl Observer for Finder {
    fn more_work(&self, pieces: usize) {
        self.note(|find| find.progress.1 += pieces);
    }

    fn piece_done(&self) {
        self.note(|find| find.progress.0 += 1);
    }
}
