//! Files to validated levels.

mod map;
mod text;
