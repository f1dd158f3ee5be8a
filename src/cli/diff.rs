//! `calibra diff`: compares the project with an earlier version, and shows which changes moved which results.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::Running;
use super::console::{Console, Exit};
use super::session::Session;
use crate::load::Listing;
use crate::load::base::Base;
use crate::rebalance::diff::compare;
use crate::report::{json, markdown, text};
use crate::support::error::Result;

#[derive(Args)]
pub struct Diff {
    /// A Git revision, or a folder that holds the earlier version of the project
    #[arg(default_value = "HEAD")]
    base: OsString,
    /// How to print the changes
    #[arg(long, default_value = "text")]
    format: Format,
    /// The project file [default: the nearest calibra.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// For a pull request
    Markdown,
    /// For scripts
    Json,
}

impl Diff {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let project = Listing::project_here(self.config.as_deref())?;
        let listing = Listing::of_project(&project)?;
        let base = Base::open(&self.base, &project)?;
        let mut session = Session { console, listing: Ok(&listing), quiet: self.running.quiet, watch: None };
        let diff = session.with_batch(&self.running.options(), |batch, _| compare(batch, &project.root, &base))?;
        for error in &diff.errors {
            console.error(error);
        }
        match self.format {
            Format::Text => console.print(&text::rebalancing::diff(&diff)),
            Format::Markdown => console.print_bytes(markdown::diff(&diff).as_bytes()),
            Format::Json => _ = writeln!(console, "{}", json::line(&json::diff_object(&diff))),
        }
        Ok(Exit::Done)
    }
}
