//! Production grids: which component to activate in which minute to make the most of one resource.

mod level;
pub mod rules;

pub use level::{Component, Grid, Resource, Schedule};
