//! Turns maps into cells, however they are drawn: as pictures, as sheets, or in Tiled or LDtk.
//!
//! A reader takes a [`Legend`], which says what the names in a map stand for, and gives a [`Drawing`]. Nothing here
//! knows how a level file writes its legend.

#[cfg(feature = "cli")]
pub mod census;
mod drawing;
mod editor;
mod file;
mod file_cache;
mod guess;
mod legend;
mod pattern;
pub mod picture;
mod plain_sheet;
mod sheet;
mod symbols;

use std::path::Path;

use self::drawing::Drawings;
pub use self::drawing::{Drawing, Mark, ragged};
pub use self::file::{MapFormat, Notes, ReadOptions};
pub use self::legend::{Legend, MarkKind, Meaning, ThingLookup};
pub use self::symbols::Symbols;
use crate::support::error::Result;
use crate::text;

/// Reads the maps in a file. It fills in `notes` even if it fails.
pub fn read(
    path: &Path,
    format: MapFormat,
    legend: &Legend,
    options: &ReadOptions,
    notes: &mut Notes,
) -> Result<Drawings> {
    let mut symbols = Symbols::new(legend);
    let drawing = match format {
        MapFormat::Matrix | MapFormat::Sheet => sheet::read(path, &mut symbols, options, &mut notes.warnings),
        MapFormat::Picture => picture::read(&text::read(path)?, &mut symbols),
        MapFormat::Ldtk if options.is_world => return editor::read_worlds(path, legend, options, notes),
        MapFormat::Tiled | MapFormat::Ldtk => return editor::read_levels(path, format, legend, options, notes),
    };
    notes.names = symbols.into_names();
    Ok(vec![(None, drawing)])
}
