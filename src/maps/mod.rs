//! Turns maps into cells, however they are drawn: as pictures, as sheets, or in Tiled or `LDtk`.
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

pub use self::drawing::{Drawing, Mark, ragged};
pub use self::file::{MapFormat, Notes, ReadOptions, read};
pub use self::legend::{Legend, MarkKind, Meaning, ThingLookup};
pub use self::symbols::Symbols;
