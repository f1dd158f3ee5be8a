//! `calibra tune`.

use std::ops::ControlFlow;

use clap::Args;

use super::args::{Selection, share};
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::tune::Decision;
use crate::calibrate::{Extra, Goal, Options, Purpose, Solved};
use crate::error::{Error, Result};
use crate::load::level::edit::{Edit, write_all};
use crate::load::level::sweep::Sweep;
use crate::rebalance::vary;
use crate::report::text;
use crate::words::{count, printable};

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
    share(text)
        .ok()
        .filter(|&chance| chance <= 1.0)
        .ok_or_else(|| Error::usage("write a chance from 0 to 1: 90% is 0.9"))
}

impl Tune {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        if !self.vary.is_empty() {
            return self.vary(session);
        }
        let goal = match (self.difficulty, self.win_chance) {
            (Some(most), _) => Goal::Difficulty(most),
            (_, Some(least)) => Goal::WinChance(least),
            _ => Goal::Expectations,
        };
        let options = Options { purpose: Purpose::Tune(goal), ..self.selection.options(&[], &[Extra::WinChance]) };
        let digest = |solved: Solved| {
            let line = solved
                .rows
                .last()
                .zip(solved.decision.as_ref())
                .map(|(row, decision)| text::tuning::line(row, decision));
            (solved.id.file, line, solved.edit().filter(|_| self.write), solved.decision)
        };
        let (mut is_refused, mut applies, mut changes) = (false, false, false);
        let (mut edits, mut last_file, mut bytes) = (Vec::new(), None, 0);
        session.solve(&options, digest, |(file, line, edit, decision), console| {
            if last_file != Some(file) && (edits.len() >= EDITS_AT_ONCE || bytes >= BYTES_AT_ONCE) {
                self.write(&std::mem::take(&mut edits), console);
                bytes = 0;
            }
            if let Some(edit) = edit {
                bytes += if last_file.replace(file) == Some(file) { 0 } else { edit.file_length() };
                edits.push(edit);
            }
            console.print(&line.unwrap_or_default());
            is_refused |= matches!(decision, Some(Decision::Refuse(_)));
            changes |= matches!(decision, Some(Decision::Change(_)));
            applies |= !matches!(decision, None | Some(Decision::Skip(_)));
            ControlFlow::Continue(())
        })?;
        self.write(&edits, session.console);
        if changes && !self.write {
            session.tell("Nothing was written: add --write to keep this.");
        }
        Ok(Exit::unmet_if(is_refused || (self.win_chance.is_some() && !applies)))
    }

    fn vary(&self, session: &mut Session<'_>) -> Result<Exit> {
        let plan = session.with_batch(&self.selection.options(&[], &[]), |batch, _| vary::plan(batch, &self.vary))?;
        session.console.print(&text::vary::page(&plan));
        let changed = plan.places.iter().filter(|place| place.is_changed && plan.failing == 0);
        let mut files: Vec<_> = changed.map(|place| &place.dial.slot.source.path).collect();
        files.sort();
        if self.write {
            plan.write()?;
            for same in files.chunk_by(|a, b| a == b) {
                session.tell(&format!("Wrote {} to {}", count(same.len(), "value", "values"), same[0].display()));
            }
        } else if !files.is_empty() {
            session.tell("Nothing was written: add --write to keep this.");
        }
        Ok(Exit::unmet_if(plan.failing > 0))
    }

    fn write(&self, edits: &[Edit], console: &mut Console) {
        for (edits, written) in write_all(edits) {
            let (values, file) = (count(edits.len(), "value", "values"), edits[0].level.path().to_string_lossy());
            match written {
                Ok(()) if self.selection.running.quiet => {}
                Ok(()) => console.say(&format!("Wrote {values} to {}\n", printable(&file))),
                Err(error) => console.error(&error),
            }
        }
    }
}
