//! `calibra solve`.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;

use clap::{Args, ValueEnum};

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::budget::Budget;
use crate::calibrate::{Options, Solved};
use crate::error::Result;
use crate::report::{csv, json, text};

#[derive(Args)]
pub struct Solve {
    /// How to print the results
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// The report's columns, and the witness
    Json,
    /// The report's columns
    Csv,
    /// The computed number alone, a line for each result
    Value,
}

impl Solve {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let options = Options { witnesses: self.format == Format::Json, ..self.whatif.options(&self.selection) };
        match self.format {
            Format::Text => explain(session, &options)?,
            Format::Json => {
                let mut array = json::Array::default();
                let digest = |solved: Solved| json::objects(&solved.rows);
                session.solve(&options, digest, |objects, console| {
                    _ = array.extend(console, &objects);
                    console.flow()
                })?;
                _ = array.close(session.console);
            }
            Format::Csv => stream(session, &options, csv::HEADER, |solved| csv::lines(&solved.rows, true))?,
            Format::Value => {
                stream(session, &options, "", |solved| solved.rows.iter().map(text::value).collect::<String>().into())?;
            }
        }
        Ok(Exit::Done)
    }
}

/// Prints lines as they come, and the header with the first of them.
fn stream(
    session: &mut Session<'_>,
    options: &Options,
    mut header: &str,
    lines: impl Fn(Solved) -> Vec<u8> + Sync,
) -> Result<()> {
    session.solve(options, lines, |lines, console| {
        _ = console.write_all(std::mem::take(&mut header).as_bytes());
        _ = console.write_all(&lines);
        console.flow()
    })
}

fn explain(session: &mut Session<'_>, options: &Options) -> Result<()> {
    // Only a result that turns out to be the only one is explained, so no other need keep its level.
    let (is_first, started) = (AtomicBool::new(true), Instant::now());
    let mut results = session.collect(options, |Solved { rows, case, .. }| {
        let case = case.filter(|_| is_first.swap(false, Ordering::Relaxed));
        (!rows.is_empty()).then_some((rows, case))
    })?;
    let text = match &mut results[..] {
        [(rows, Some(case))] if rows.iter().all(|row| row.error.is_none()) => {
            let idle = AtomicUsize::new(options.threads() - 1);
            // An explanation's own search gets what the solver left of the time, or else a sliver more.
            let left = (options.time_limit * rows.len() as u32).saturating_sub(started.elapsed());
            let budget = Budget::new(left.clamp(options.time_limit / 25, options.time_limit));
            text::explain(case, rows, &budget.with_idle_threads(&idle))
        }
        [(rows, _)] if rows.len() == 1 => return Ok(()),
        _ => text::summary(&results.into_iter().flat_map(|(rows, _)| rows).collect::<Vec<_>>()),
    };
    session.console.print(&text);
    Ok(())
}
