//! `calibra impact`.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::args::Selection;
use super::console::Exit;
use super::session::Session;
use crate::calibrate::Extra;
use crate::error::Result;
use crate::rebalance::impact::weigh;
use crate::report::{json, rebalancing, text};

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
        let all = [&Extra::COLUMNS[..], &[Extra::Meta]].concat();
        let options = self.selection.options(&[], if self.format == Format::Text { &[Extra::WinChance] } else { &all });
        // The header waits for the first line, so that a refused request prints nothing.
        let (mut array, mut header, mut gap) = (json::Array::default(), rebalancing::impact_header(), "");
        session.with_batch(&options, |batch, console| {
            weigh(batch, |(whole, impacts)| {
                let rows = std::iter::once(&whole).chain(impacts.iter().map(|impact| &impact.row));
                rows.filter_map(|row| row.error.as_ref()).for_each(|error| console.error(error));
                match self.format {
                    Format::Text if whole.error.is_some() => {}
                    Format::Text => {
                        console.print(
                            &(std::mem::replace(&mut gap, "\n").to_owned() + &text::impact::page(&whole, &impacts)),
                        );
                    }
                    Format::Json => {
                        let objects = impacts.iter().map(|impact| json::line(&rebalancing::impact_object(impact)));
                        _ = array.extend(console, &objects.collect::<Vec<_>>());
                    }
                    Format::Csv => {
                        _ = console.write_all(std::mem::take(&mut header).as_bytes());
                        for impact in &impacts {
                            _ = console.write_all(&rebalancing::impact_line(impact));
                        }
                    }
                }
                console.flow()
            })
        })?;
        if self.format == Format::Json {
            _ = array.close(session.console);
        }
        Ok(Exit::Done)
    }
}
