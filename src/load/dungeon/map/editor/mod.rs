//! Maps from level editors. A reader for each editor gives a `Scene`: tiles and objects, placed in pixels and under
//! the editor's own names. One layering step then turns any scene into cells by the legend.

#[cfg(feature = "cli")]
pub mod census;
mod files;
mod keys;
mod label;
mod lattice;
mod layering;
mod ldtk;
mod meaning;
mod members;
mod objects;
pub mod offers;
mod offsets;
mod read;
mod remarks;
mod scene;
mod shape;
mod slivers;
mod stats;
#[cfg(test)]
mod tests;
mod tiled;
mod tiles;
mod world;

pub use self::read::{Options, read, read_worlds};
