//! `calibra impact`: solves each level again without each of its parts, and prints what each is worth.

use clap::{Args, ValueEnum};

use super::args::Selection;
use super::console::Exit;
use super::session::Session;
use crate::calibrate::Extra;
use crate::rebalance::impact::weigh;
use crate::report::{csv, json, text};
use crate::support::error::Result;

#[derive(Args)]
pub struct Impact {
    /// How to print the results
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// The report's columns, with `without`, `verdict` and `change`
    Json,
    /// The same
    Csv,
}

impl Impact {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let extras: &[Extra] = match self.format {
            Format::Text => &[Extra::WinChance],
            Format::Json | Format::Csv => &[&Extra::COLUMNS[..], &[Extra::Meta]].concat(),
        };
        let mut array = json::Array::default();
        // Nothing is printed before the first result, so that a refused request prints nothing.
        let mut is_first = true;
        session.with_batch(&self.selection.options(&[], extras), |batch, console| {
            weigh(batch, |(whole, impacts)| {
                let rows = std::iter::once(&whole).chain(impacts.iter().map(|impact| &impact.row));
                for error in rows.filter_map(|row| row.error.as_ref()) {
                    console.error(error);
                }
                match self.format {
                    Format::Text if whole.error.is_some() => return console.flow(),
                    Format::Text => {
                        if !is_first {
                            console.print("\n");
                        }
                        console.print(&text::rebalancing::impact(&whole, &impacts));
                    }
                    Format::Json => {
                        let objects: Vec<String> =
                            impacts.iter().map(|impact| json::line(&json::impact_object(impact))).collect();
                        _ = array.extend(console, &objects);
                    }
                    Format::Csv => {
                        if is_first {
                            console.print_bytes(csv::impact_header().as_bytes());
                        }
                        for impact in &impacts {
                            console.print_bytes(&csv::impact_line(impact));
                        }
                    }
                }
                is_first = false;
                console.flow()
            })
        })?;
        if self.format == Format::Json {
            _ = array.close(session.console);
        }
        Ok(Exit::Done)
    }
}
