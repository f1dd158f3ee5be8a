//! Dungeons under fair dice.
//!
//! - `route` gives the chance of one fixed path.
//! - `best` gives the chance of the best player, who chooses among the moves of `choices`.
//! - `required` finds the least health whose chance reaches a confidence.
//! - `novice` follows the player who does not plan.

pub(super) mod best;
mod choices;
pub mod novice;
pub(super) mod required;
pub mod route;
