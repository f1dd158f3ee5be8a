//! Maps, however they are drawn, to cells.

#[cfg(feature = "cli")]
pub mod census;
mod drawing;
mod editor;
mod entry;
mod form;
mod guess;
mod legend;
mod matrix;
mod meaning;
mod mosaic;
mod notes;
mod pattern;
mod picture;
mod plain_sheet;
mod request;
mod shared;
mod sheet;
mod symbols;

pub use self::drawing::{Drawing, Mark};
pub use self::editor::Options;
pub use self::form::Form;
pub use self::legend::Legend;
pub use self::matrix::matrix;
#[cfg(feature = "cli")]
pub use self::matrix::ragged;
pub use self::meaning::Sign;
pub use self::notes::Notes;
pub use self::picture::inline_picture;
pub use self::request::Request;
pub use self::symbols::Symbols;
