//! `calibra tune`: proposes grants, or with `--vary` other values, and writes them into their files.

use std::ops::ControlFlow;

use clap::Args;

use super::args::{Selection, share};
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::tune::{Decision, Reason};
use crate::calibrate::{Extra, Goal, Options, Purpose, Solved};
use crate::load::level::edit::{Edit, write_all};
use crate::load::level::sweep::Sweep;
use crate::rebalance::vary;
use crate::report::text;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::words::{count, printable};

/// Files are written once this many edits wait, or files of this many bytes.
const EDITS_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 4 << 20;

#[derive(Args)]
pub struct Tune {
    /// The hardest grant with at most this difficulty [default: what the level expects]
    #[arg(long, value_name = "X", value_parser = share, conflicts_with = "win_chance")]
    difficulty: Option<f64>,
    /// The least energy with at least this win chance, from 0 to 1
    #[arg(long, value_name = "P", value_parser = chance)]
    win_chance: Option<f64>,
    /// Choose among these values instead of the grant, such as things.goblin.damage=d4,d6,d8; repeatable
    #[arg(long, value_name = "KEY=VALUES", conflicts_with_all = ["difficulty", "win_chance", "mode", "hero", "horizon", "watch"])]
    vary: Vec<Sweep>,
    /// Write the new values into their files
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    pub selection: Selection,
    /// Run again whenever a level, a map or the project file is saved
    #[arg(long, conflicts_with = "write", help_heading = "Running")]
    pub watch: bool,
}

fn chance(text: &str) -> Result<f64> {
    match share(text) {
        Ok(chance) if chance <= 1.0 => Ok(chance),
        _ => Err(Error::usage("write a chance from 0 to 1: 90% is 0.9")),
    }
}

/// What tuning made of one result.
struct Tuned {
    file: usize,
    line: String,
    decision: Option<Decision>,
    edit: Option<Edit>,
}

/// Edits that wait to be written. Those of one file are always written together.
#[derive(Default)]
struct Pending {
    edits: Vec<Edit>,
    last_file: Option<usize>,
    /// The size of their files.
    bytes: usize,
}

impl Pending {
    fn add(&mut self, file: usize, edit: Edit) {
        if self.last_file != Some(file) {
            self.last_file = Some(file);
            self.bytes += edit.file_length();
        }
        self.edits.push(edit);
    }

    fn is_due_before(&self, file: usize) -> bool {
        self.last_file != Some(file) && (self.edits.len() >= EDITS_AT_ONCE || self.bytes >= BYTES_AT_ONCE)
    }
}

impl Tune {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        if self.vary.is_empty() { self.tune_grants(session) } else { self.vary(session) }
    }

    fn goal(&self) -> Goal {
        match (self.difficulty, self.win_chance) {
            (Some(most), _) => Goal::Difficulty(most),
            (_, Some(least)) => Goal::WinChance(least),
            _ => Goal::Expectations,
        }
    }

    fn digest(&self, solved: Solved) -> Tuned {
        let edit = if self.write { solved.edit() } else { None };
        let mut decision = solved.decision;
        let mut line = String::new();
        if let Some(row) = solved.rows.last() {
            // A level that was stopped as it loaded has had no decision.
            if decision.is_none() && !row.missing.is_empty() {
                decision = Some(Decision::Refuse(Reason::Unsolved));
            }
            if let Some(decision) = &decision {
                line = text::rebalancing::tuning(row, decision);
            }
        }
        Tuned { file: solved.id.file, line, decision, edit }
    }

    fn tune_grants(&self, session: &mut Session<'_>) -> Result<Exit> {
        let options =
            Options { purpose: Purpose::Tune(self.goal()), ..self.selection.options(&[], &[Extra::WinChance]) };
        let mut is_any_refused = false;
        let mut is_any_changed = false;
        let mut is_any_kept = false;
        let mut pending = Pending::default();
        let digest = |solved| self.digest(solved);
        session.solve(&options, digest, |tuned, console| {
            if pending.is_due_before(tuned.file) {
                self.write(&std::mem::take(&mut pending).edits, console);
            }
            if let Some(edit) = tuned.edit {
                pending.add(tuned.file, edit);
            }
            console.print(&tuned.line);
            match tuned.decision {
                Some(Decision::Refuse(_)) => is_any_refused = true,
                Some(Decision::Change(_)) => is_any_changed = true,
                Some(Decision::Keep) => is_any_kept = true,
                Some(Decision::Skip(_)) | None => {}
            }
            ControlFlow::Continue(())
        })?;
        self.write(&pending.edits, session.console);
        if is_any_changed && !self.write {
            session.tell("Nothing was written: add --write to keep this.");
        }
        let chance_applies_to_none = self.win_chance.is_some() && !is_any_changed && !is_any_kept;
        Ok(Exit::unmet_if(is_any_refused || chance_applies_to_none))
    }

    fn vary(&self, session: &mut Session<'_>) -> Result<Exit> {
        let plan = session.with_batch(&self.selection.options(&[], &[]), |batch, _| vary::plan(batch, &self.vary))?;
        session.console.print(&text::rebalancing::vary(&plan));
        let changed = plan.places.iter().filter(|place| place.is_changed && plan.failing == 0);
        let is_writable = changed.clone().all(|place| place.parameter.slot.is_writable());
        let mut files: Vec<_> = changed.map(|place| &place.parameter.slot.source.path).collect();
        files.sort();
        if self.write {
            match plan.write() {
                Err(error) if error.kind() == ErrorKind::Unmet => {
                    session.console.say(&text::diagnostic::failure(&error));
                    return Ok(Exit::Unmet);
                }
                written => written?,
            }
            for same in files.chunk_by(|a, b| a == b) {
                session.tell(&format!("Wrote {} to {}", count(same.len(), "value", "values"), same[0].display()));
            }
        } else if !is_writable {
            session.tell("Nothing was written: a workbook or YAML is changed by hand.");
        } else if !files.is_empty() {
            session.tell("Nothing was written: add --write to keep this.");
        }
        Ok(Exit::unmet_if(plan.failing > 0))
    }

    fn write(&self, edits: &[Edit], console: &mut Console) {
        for (edits, written) in write_all(edits) {
            let values = count(edits.len(), "value", "values");
            let file = edits[0].level.path().to_string_lossy();
            match written {
                Ok(()) if self.selection.running.quiet => {}
                Ok(()) => console.say(&format!("Wrote {values} to {}\n", printable(&file))),
                Err(error) => console.error(&error),
            }
        }
    }
}
