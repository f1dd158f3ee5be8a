//! `calibra solve`.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use clap::{Args, ValueEnum};

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::clear_rate::clear_rates;
use crate::calibrate::{Extra, Options, Solved};
use crate::error::{Error, Result, Warning};
use crate::level::Part;
use crate::report::{csv, json, lints, text};

#[derive(Args)]
pub struct Solve {
    /// How to print the results
    #[arg(long, default_value = "text")]
    format: Format,
    /// Add to JSON the figures that explain each result, such as the earliest minute or the energy for a 90% win
    #[arg(long)]
    explain: bool,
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
        let options = |extras: &[Extra]| self.selection.options(&self.whatif.set, extras);
        match self.format {
            Format::Text | Format::Csv | Format::Value if self.explain => {
                return Err(Error::usage("--explain is for JSON: the text of one level is always explained")
                    .fix("add --format json"));
            }
            Format::Text => explain(session, &options(&[Extra::WinChance, Extra::SoftLock]))?,
            Format::Json => {
                let mut options = options(&Extra::COLUMNS);
                options.extras.extend([Extra::Witness, Extra::Meta]);
                options.extras.extend(self.explain.then_some(Extra::Insights));
                let mut array = json::Array::default();
                let digest = |solved: Solved| json::objects(&solved.rows);
                session.solve(&options, digest, |objects, console| {
                    _ = array.extend(console, &objects);
                    console.flow()
                })?;
                _ = array.close(session.console);
            }
            Format::Csv => {
                let options = options(&Extra::COLUMNS);
                // The header waits for the first line, so that a refused request prints nothing.
                let mut header = csv::header();
                session.solve(
                    &options,
                    |solved| csv::lines(&solved.rows, true),
                    |lines, console| {
                        _ = console.write_all(std::mem::take(&mut header).as_bytes());
                        _ = console.write_all(&lines);
                        console.flow()
                    },
                )?;
            }
            Format::Value => session.solve(&options(&[]), values, |(lines, warnings), console| {
                _ = console.write_all(lines.as_bytes());
                for warning in &warnings {
                    console.warn(&warning.error);
                }
                console.flow()
            })?,
        }
        Ok(Exit::Done)
    }
}

/// The computed numbers, and a warning for each that is not proven: a number alone cannot show that.
fn values(Solved { rows, written, .. }: Solved) -> (String, Vec<Warning>) {
    let warning = |row| {
        let (lint, written) = (lints::unproven(row)?, written.as_ref()?);
        Warning::new(lint.at(written.place(row, Part::Name)), written.policy())
    };
    (rows.iter().map(text::value).collect(), rows.iter().filter_map(warning).collect())
}

/// One level is explained, for each of its heroes. More results make a table.
fn explain(session: &mut Session<'_>, options: &Options) -> Result<()> {
    /// No other result need keep its level.
    const EXPLAINED: usize = 12;
    let (seen, started) = (AtomicUsize::new(0), Instant::now());
    let mut results = session.collect(options, |Solved { id, rows, calibration, settings, .. }| {
        let is_kept = rows
            .first()
            .is_some_and(|row| seen.fetch_add(1, Ordering::Relaxed) < if row.hero.is_some() { EXPLAINED } else { 1 });
        (!rows.is_empty()).then_some((id, rows, calibration.filter(|_| is_kept), settings))
    })?;
    let is_sound = results
        .iter()
        .all(|(_, rows, calibration, _)| calibration.is_some() && rows.iter().all(|row| row.error.is_none()));
    let is_one = results.array_windows().all(|[(a, one, ..), (b, other, ..)]| {
        (a, &one[0].mode, &one[0].variant) == (b, &other[0].mode, &other[0].variant)
    });
    if !(is_sound && is_one) {
        let rows = results.iter().flat_map(|(id, rows, _, settings)| rows.iter().map(|row| (*id, &**settings, row)));
        let rows: Vec<_> = rows.collect();
        // One error has been told already.
        if rows.len() > 1 {
            let rates = clear_rates(&rows);
            let rows: Vec<_> = rows.into_iter().map(|(id, _, row)| (id, row)).collect();
            session.console.print(&text::summary(&rows, &rates));
        }
        return Ok(());
    }
    let mut pages = Vec::new();
    for (rows, calibration) in
        results.iter_mut().filter_map(|(_, rows, calibration, _)| Some((rows, calibration.as_ref()?)))
    {
        let (idle, answer, last) = (AtomicUsize::new(options.threads() - 1), calibration.answer(), rows.len() - 1);
        // An explanation's own search gets what the solver left of the time, or else a sliver more.
        let limit = options.time.search_time();
        let left = (limit * rows.len() as u32).saturating_sub(started.elapsed()).clamp(limit / 25, limit);
        let mut time = options.time.clone();
        time.limit = time.limit.map(|_| left);
        let budget = time.budget().with_search_time(left).with_idle_threads(&idle);
        calibration.add(
            &[Extra::NoviceChance, Extra::SoftLock, Extra::Bottleneck, Extra::Insights],
            &mut rows[last],
            answer.outcome(),
            &budget,
        );
        pages.push(text::explain(answer, rows));
    }
    session.console.print(&pages.join("\n"));
    Ok(())
}
