//! Battles: a party against groups of enemies, with choices.

pub mod level;
