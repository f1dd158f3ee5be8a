//! Files to text, and text to sheets and numbers.

pub mod disk;
mod file;
pub mod numbers;
pub mod sheet;

pub use file::{Encoding, decode, is_same_content, open, read, read_bytes};
