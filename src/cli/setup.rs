//! The commands that help to set a project up, and solve nothing: `init`, `legend` and `schema`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Exit};
use crate::load::project::PROJECT_FILE;
use crate::load::schema;
use crate::maps::census::Census;
use crate::report::text::legend::legend;
use crate::support::error::{Error, Result};
use crate::support::words::printable;

const STARTER: [(&str, &str); 6] = [
    (PROJECT_FILE, include_str!("starter/project.toml")),
    ("levels/1-forest.toml", include_str!("starter/forest.toml")),
    ("levels/2-cellar.toml", include_str!("starter/cellar.toml")),
    ("levels/3-sawmill.toml", include_str!("starter/sawmill.toml")),
    ("levels/4-bridge.toml", include_str!("starter/bridge.toml")),
    ("levels/5-hideout.toml", include_str!("starter/hideout.toml")),
];

#[derive(Args)]
pub struct Init {
    /// Where to put the project [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Init {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let folder = self.folder.clone().unwrap_or_default();
        let files = STARTER.map(|(name, text)| (folder.join(name), text));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let error = Error::usage("this file already exists, so nothing was written");
            return Err(error.fix("name another folder: calibra init my-game").in_file(path));
        }
        let levels = folder.join("levels");
        fs::create_dir_all(&levels).map_err(|error| Error::io("create", &levels, &error))?;
        for (path, text) in &files {
            let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
            written.map_err(|error| Error::io("write", path, &error))?;
            _ = writeln!(console, "Created {}", printable(&path.to_string_lossy()));
        }
        _ = writeln!(console, "In that project, try `calibra solve`, `calibra check` and `calibra report`.");
        Ok(Exit::Done)
    }
}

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
