//! `calibra tune`.

use clap::Args;

use super::args::{Selection, share};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::Extra;
use crate::calibrate::tune::{Decision, Goal, Proposal, follow_changes};
use crate::error::{Error, Result};
use crate::load::level::edit::{Edit, write};
use crate::report::text;
use crate::words::count;

#[derive(Args)]
pub struct Tune {
    /// The hardest grant with at most this difficulty [default: what the level expects]
    #[arg(long, value_name = "X", value_parser = share, conflicts_with = "win_chance")]
    difficulty: Option<f64>,
    /// The least energy with at least this win chance, from 0 to 1
    #[arg(long, value_name = "P", value_parser = chance)]
    win_chance: Option<f64>,
    /// Write the new values into the level files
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
        let goal = match (self.difficulty, self.win_chance) {
            (Some(most), _) => Goal::Difficulty(most),
            (_, Some(least)) => Goal::WinChance(least),
            _ => Goal::Expectations,
        };
        let mut options = self.selection.options(&[], &[Extra::WinChance]);
        options.extras.extend((goal == Goal::Expectations).then_some(Extra::Curve));
        let mut proposals = session
            .collect(&options, |solved| Proposal::new(solved, goal).filter(|proposal| proposal.row.error.is_none()))?;
        follow_changes(&mut proposals, goal);
        session.console.print(&proposals.iter().map(text::tuning::line).collect::<String>());
        let edits: Vec<Edit> = proposals.iter().filter_map(Proposal::edit).collect();
        if self.write {
            for edits in edits.chunk_by(|a, b| a.level.path() == b.level.path()) {
                match write(edits) {
                    Ok(()) => session.tell(&format!(
                        "Wrote {} to {}",
                        count(edits.len(), "value", "values"),
                        edits[0].level.path().display()
                    )),
                    Err(error) => session.console.error(&error),
                }
            }
        } else if !edits.is_empty() {
            session.tell("Nothing was written: add --write to keep this.");
        }
        let is_refused = proposals.iter().any(|proposal| matches!(proposal.decision, Decision::Refuse(_)));
        let applies_to_none = self.win_chance.is_some()
            && proposals.iter().all(|proposal| matches!(proposal.decision, Decision::Skip(_)));
        Ok(Exit::unmet_if(is_refused || applies_to_none))
    }
}
