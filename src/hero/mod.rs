//! All that can happen to a hero, in any kind of level: hits, heals and fights.
//!
//! An `effect` and a `fight` both come to a [`Damage`]. A fight is made of each fighter's `turn`, and of the number of
//! turns that a `kill` takes. `foes` has a dungeon's fights at every strength on the `ladder` of the hero's gains.

mod cutoff;
mod damage;
mod effect;
pub mod fight;
pub mod foes;
pub mod kill;
pub mod ladder;
pub mod turn;

pub use cutoff::{ByCutoff, Cutoff};
pub use damage::{Amounts, Damage, FATAL};
pub use effect::{Effect, Luck, Scaling};
