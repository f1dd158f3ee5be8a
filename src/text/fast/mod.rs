//! Scanners for numbers by the million.

pub mod digits;
pub mod scan;
