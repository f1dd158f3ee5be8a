//! TOML text to a tree that remembers where each value stands, and from there to typed values.

mod de;
mod lift;
mod source;
mod tree;

pub use de::field_names;
pub use source::{Site, Source};
pub use tree::{Node, Value, parse, plain_key};
