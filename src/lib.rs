//! Proves how hard game levels are.
#![allow(dead_code, unused_imports)]

mod budget;
mod dice;
mod dungeon;
mod energy;
mod error;
mod fraction;
mod grid;
mod level;
mod limits;
mod load;
#[cfg(test)]
mod testing;
mod words;
