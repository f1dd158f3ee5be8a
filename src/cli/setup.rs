//! The commands that help to set a project up, and solve nothing: `legend` and `schema`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Exit};
use crate::load::schema;
use crate::maps::census::Census;
use crate::report::text::legend::legend;
use crate::support::error::Result;

#[derive(Args)]
pub struct Legend {
    /// A Tiled map, an LDtk project, a picture, a sheet, or a workbook as maps.xlsx#Cave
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

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaOf {
    /// A level file
    Level,
    /// calibra.toml
    Project,
}

impl SchemaOf {
    pub fn print(self, console: &mut Console) {
        let schema = match self {
            Self::Level => schema::levels(),
            Self::Project => schema::project(),
        };
        _ = writeln!(console, "{:#}", schema.as_value());
    }
}
