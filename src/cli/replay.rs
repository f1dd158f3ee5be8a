//! `calibra replay`.

use clap::Args;

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::replay::{self, Attempt};
use crate::error::{Error, Result};
use crate::limits;
use crate::report::text;
use crate::words::{list, quote};

#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.value_name("LEVEL").help("The level's file; with --level, a file of many or a folder")))]
pub struct Replay {
    /// The starting energy or health, played under the worst dice [default: the level's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..=limits::GRANT))]
    start: Option<i64>,
    /// A dungeon's moves, as the letters U, D, L and R [default: the best path]
    #[arg(long, value_name = "MOVES")]
    path: Option<String>,
    /// A grid's activations by minute: a,b,-,a+b. A dash waits, as does the rest of a short one [default: the best]
    #[arg(long, value_name = "MINUTES", allow_hyphen_values = true)]
    schedule: Option<String>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

impl Replay {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let options = self.whatif.options(&self.selection);
        let results = session.collect(&options, |mut solved| Some((solved.rows.pop()?, solved.case)))?;
        let (row, case) = match &results[..] {
            [(row, Some(case))] if row.error.is_none() => (row, case),
            [] | [_] => return Ok(Exit::Error),
            _ => {
                let names = list(results.iter().map(|(row, _)| quote(&row.label())));
                let error = Error::usage(format!("replay plays one level, and this is {}: {names}", results.len()));
                return Err(error.fix("name one file, and choose one --level, one --mode and one value for each --set"));
            }
        };
        let attempt = Attempt { start: self.start, path: self.path.clone(), schedule: self.schedule.clone() };
        let replay = replay::Replay::new(case, &attempt)?;
        session.console.print(&text::replay(&replay, row));
        Ok(Exit::unmet_if(!replay.is_won(case)))
    }
}
