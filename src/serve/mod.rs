//! The live page, on which a designer tries values and saves them.
//!
//! - `version` is the project as it is on disk, and `draft` is the same with the unsaved values.
//! - `board` holds the results of both, and says which `task` is to be done next.
//! - `workbench` does what the designer asks, and runs those tasks.
//! - `view` draws all that, and `http` carries it to the browser, whose script only swaps in what it is sent.

mod board;
mod draft;
mod find;
mod http;
mod scale;
mod task;
#[cfg(test)]
mod tests;
mod version;
mod view;
mod workbench;

pub use http::Server;
pub use workbench::Workbench;
