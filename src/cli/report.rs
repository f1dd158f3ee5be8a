//! `calibra report`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::check::check;
use crate::calibrate::{Extra, Solved};
use crate::error::Result;
use crate::report::{Files, Format, Piece};
use crate::words::{count, list};

#[derive(Args)]
pub struct Report {
    /// The folder to write into [default: the project's `reports`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Which files to write
    #[arg(long, value_delimiter = ',', default_value = "csv,html")]
    format: Vec<Format>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

impl Report {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let formats = &self.format;
        let mut extras = vec![Extra::WinChance, Extra::Bottleneck];
        extras.extend(formats.contains(&Format::Json).then_some(Extra::Witness));
        extras.extend(formats.contains(&Format::Html).then_some(Extra::Curve));
        let options = self.selection.options_in_all_modes(&self.whatif.set, &extras);
        let folder = self.out.as_ref().unwrap_or(&session.listing.project().reports);
        let (mut files, mut rows, mut written) = (Files::new(folder, formats)?, 0, Ok(()));
        let digest = |solved: Solved| (solved.rows.len(), Piece::new(&solved, formats, check));
        session.solve(&options, digest, |(count, piece), _| {
            (rows, written) = (rows + count, files.add(piece));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written?;
        let paths = files.finish()?;
        session.tell(&format!(
            "Wrote {} to {}",
            count(rows, "result", "results"),
            list(paths.iter().map(|path| path.display()))
        ));
        Ok(Exit::Done)
    }
}
