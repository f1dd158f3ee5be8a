//! `calibra legend`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use crate::error::Result;
use crate::load::census::Census;
use crate::report::text::legend::legend;

#[derive(Args)]
pub struct Legend {
    /// A Tiled map, an LDtk project, a picture or a sheet
    map: PathBuf,
    /// Only this level of an LDtk project
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

impl Legend {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        console.print(&legend(&Census::of(&self.map, self.level.as_deref())?));
        Ok(Exit::Done)
    }
}
