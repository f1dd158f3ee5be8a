//! `calibra serve`: starts the live page, and opens it in the browser.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::args::Running;
use super::console::{Console, Exit};
use crate::load::level::LevelFile;
use crate::load::watched::Watched;
use crate::serve::{Server, Workbench};
use crate::support::error::Result;

#[derive(Args)]
pub struct Serve {
    /// Level files and folders [default: the project's levels]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and do not open it in the browser
    #[arg(long)]
    no_open: bool,
    /// The project file [default: the nearest calibra.toml above each path]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Serve {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let watched = Watched::list(&self.paths, self.config.as_deref());
        // A mistake inside a file can be mended while the page is open. A wrong path cannot.
        match watched.listing() {
            Ok(listing) if listing.files.iter().all(LevelFile::is_unreachable) => {
                listing.files.iter().try_for_each(|file| file.levels().map(drop))?;
            }
            Err(error) if error.line().is_none() => return Err(error),
            _ => {}
        }
        let server = Server::bind(self.port.unwrap_or(0))?;
        let workbench = Workbench::open(watched, self.running.options());
        console.print(&format!("{}\n", server.address()));
        // A program that has started this one may be waiting for the address.
        _ = console.flush();
        if !self.running.quiet {
            console.say("The live page is at this address. Nothing is written until you save there. Ctrl-C stops.\n");
        }
        if !self.no_open && open::that_detached(server.address()).is_err() {
            console.say("No browser could be started, so open the address yourself.\n");
        }
        server.run(workbench)?;
        Ok(Exit::Done)
    }
}
