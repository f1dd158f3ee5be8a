//! Files to text, and text to sheets and numbers.

mod file;
pub mod numbers;
pub mod sheet;

pub use file::{Encoding, decode, open, read, read_bytes};
