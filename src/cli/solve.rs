//! `calibra solve`: prints the results, and explains one level in full.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use clap::{Args, ValueEnum};

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::clear_rate::clear_rates;
use crate::calibrate::{Calibration, Extra, LevelId, Options, Solved};
use crate::level::Part;
use crate::report::{csv, json, lints, text};
use crate::result::row::Row;
use crate::support::error::{Error, Result, Warning};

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
    /// The computed number alone, or a battle's win chance, a line for each result
    Value,
}

/// A level is explained for up to so many heroes. No other result need keep its level in memory.
const MOST_EXPLAINED: usize = 12;

impl Solve {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        if self.explain && self.format != Format::Json {
            let error = Error::usage("--explain is for JSON: the text of one level is always explained");
            return Err(error.fix("add --format json"));
        }
        match self.format {
            Format::Text => self.print_text(session)?,
            Format::Json => self.print_json(session)?,
            Format::Csv => self.print_csv(session)?,
            Format::Value => self.print_values(session)?,
        }
        Ok(Exit::Done)
    }

    fn options(&self, extras: &[Extra]) -> Options {
        self.selection.options(&self.whatif.set, extras)
    }

    fn print_json(&self, session: &mut Session<'_>) -> Result<()> {
        let mut options = self.options(&Extra::COLUMNS);
        options.extras.extend([Extra::Witness, Extra::Meta]);
        if self.explain {
            options.extras.push(Extra::Insights);
        }
        let mut array = json::Array::default();
        let digest = |solved: Solved| json::objects(&solved.rows);
        session.solve(&options, digest, |objects, console| {
            _ = array.extend(console, &objects);
            console.flow()
        })?;
        _ = array.close(session.console);
        Ok(())
    }

    fn print_csv(&self, session: &mut Session<'_>) -> Result<()> {
        // The header waits for the first line, so that a refused request prints nothing.
        let mut header = Some(csv::header());
        let digest = |solved: Solved| csv::lines(&solved.rows, true);
        session.solve(&self.options(&Extra::COLUMNS), digest, |lines, console| {
            if let Some(header) = header.take() {
                console.print_bytes(header.as_bytes());
            }
            console.print_bytes(&lines);
            console.flow()
        })
    }

    fn print_values(&self, session: &mut Session<'_>) -> Result<()> {
        session.solve(&self.options(&[]), values, |(lines, warnings), console| {
            console.print_bytes(lines.as_bytes());
            for warning in &warnings {
                console.warn(&warning.error);
            }
            console.flow()
        })
    }

    /// One level is explained, for each of its heroes. More results make a table.
    fn print_text(&self, session: &mut Session<'_>) -> Result<()> {
        let options = self.options(&[Extra::WinChance, Extra::Rank, Extra::SoftLock]);
        let started = Instant::now();
        let seen = AtomicUsize::new(0);
        let mut results = session.collect(&options, |solved| Kept::of(solved, &seen))?;
        let is_one_level = results.array_windows().all(|[one, other]| one.differs_only_in_hero(other));
        let text = if is_one_level && results.iter().all(Kept::can_be_explained) {
            let pages: Vec<String> =
                results.iter_mut().filter_map(|result| result.explain(&options, started)).collect();
            pages.join("\n")
        } else {
            table(&results)
        };
        session.console.print(&text);
        Ok(())
    }
}

/// The computed numbers, and a warning for each that is not proven: a number alone cannot show that.
fn values(Solved { rows, written, .. }: Solved) -> (String, Vec<Warning>) {
    let mut warnings = Vec::new();
    for row in &rows {
        if let (Some(lint), Some(written)) = (lints::unproven(row), &written) {
            warnings.extend(Warning::new(lint.at(written.place(row, Part::Name)), written.policy()));
        }
    }
    (rows.iter().map(text::value).collect(), warnings)
}

/// What the text needs of one result.
struct Kept {
    id: LevelId,
    /// At least one.
    rows: Vec<Row>,
    settings: Vec<(String, String)>,
    /// Only the first results keep it, since only they may be explained.
    calibration: Option<Calibration>,
}

impl Kept {
    /// `seen` counts the results so far.
    fn of(solved: Solved, seen: &AtomicUsize) -> Option<Self> {
        let most = if solved.rows.first()?.hero.is_some() { MOST_EXPLAINED } else { 1 };
        let calibration = if seen.fetch_add(1, Ordering::Relaxed) < most { solved.calibration } else { None };
        Some(Self { id: solved.id, rows: solved.rows, settings: solved.settings, calibration })
    }

    fn differs_only_in_hero(&self, other: &Self) -> bool {
        self.id == other.id && self.rows[0].mode == other.rows[0].mode && self.rows[0].variant == other.rows[0].variant
    }

    fn can_be_explained(&self) -> bool {
        self.calibration.is_some() && self.rows.iter().all(|row| row.error.is_none())
    }

    /// Works out what explains the last row, and puts it in words. The command was `started` at that time.
    fn explain(&mut self, options: &Options, started: Instant) -> Option<String> {
        let calibration = self.calibration.as_ref()?;
        // An explanation gets what the solver left of the time, or else a sliver more.
        let limit = options.time.search_time();
        let left = (limit * self.rows.len() as u32).saturating_sub(started.elapsed()).clamp(limit / 25, limit);
        let mut time = options.time.clone();
        if time.limit.is_some() {
            time.limit = Some(left);
        }
        let idle = AtomicUsize::new(options.threads() - 1);
        let budget = time.budget().with_search_time(left).with_idle_threads(&idle);
        let row = self.rows.last_mut()?;
        if row.missing.is_empty() {
            let extras = [Extra::NoviceChance, Extra::SoftLock, Extra::Bottleneck, Extra::Insights];
            calibration.add(&extras, row, calibration.outcome(), &budget);
        }
        Some(text::explain(calibration.answer(), &self.rows, &budget))
    }
}

fn table(results: &[Kept]) -> String {
    let mut rows = Vec::new();
    for result in results {
        rows.extend(result.rows.iter().map(|row| (result.id, &*result.settings, row)));
    }
    match rows[..] {
        // The error has been told already.
        [(.., row)] if row.error.is_some() => String::new(),
        [(.., row)] => text::unknown(row),
        _ => text::summary(&rows, &clear_rates(&rows)),
    }
}
