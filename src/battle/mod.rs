//! Battles: a party against groups of enemies, with choices.
//!
//! The `rules` take a `state` of a `level` forward in small steps, and look their formulas up in a `rulebook`. Two
//! drivers roll for them: `exact` goes through every outcome, and a `run` draws one, of which `sample` plays many.
//! `solution` chooses between the two. Where the best play is out of reach, `learn` finds a good one.

pub mod event;
mod exact;
pub mod explain;
mod learn;
pub mod level;
pub mod outcome;
mod random;
pub mod ranks;
mod rulebook;
mod rules;
pub mod run;
mod sample;
pub mod set;
pub mod solution;
pub mod state;
