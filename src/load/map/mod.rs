//! Maps, however they are drawn, to cells.

mod drawing;
mod editor;
mod legend;
