//! Proves how hard game levels are.
#![allow(dead_code, unused_imports)]

mod budget;
mod grid;
mod limits;
#[cfg(test)]
mod testing;
