//! `[combat]` and `[heroes]`, and the fights that they make of things with `hp`.
//!
//! All that can be refused is worked out here, so that an error can point at its formula or its encounter: each
//! fighter's turn, and how many turns a kill takes. The damage of a whole fight is left to the solvers.

mod arena;
mod battle_names;
mod fighters;
mod foes;
mod rules;
mod stat;
mod suspects;

pub use arena::{Arena, FightCache};
pub use battle_names::BattleNames;
pub use fighters::{Heroes, check_fighter, check_heroes, hero, hero_hp};
pub use rules::{Combat, missing_stat};
pub use stat::{hit_points, stat};
