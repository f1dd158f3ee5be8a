//! TOML text to a tree that remembers where each value stands, from there to typed values, and back.

mod de;
pub mod edit;
pub mod forms;
mod keys;
mod lift;
mod site;
mod source;
mod tree;

pub use de::field_names;
pub use keys::Key;
pub use site::Site;
pub use source::Source;
pub use tree::{Node, Value, parse};
