//! Proves how hard game levels are.
#![allow(dead_code, unused_imports)]

mod budget;
mod dice;
mod dungeon;
mod error;
mod grid;
mod limits;
mod load;
#[cfg(test)]
mod testing;
mod words;
