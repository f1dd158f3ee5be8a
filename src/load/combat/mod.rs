//! `[combat]` and `[heroes]`, and the fights that they make of things with `hp`.

mod arena;
mod cache;
mod foes;
mod heroes;
mod rules;
mod stat;

pub use arena::Arena;
pub use cache::Fights;
pub use heroes::{Heroes, check_heroes, hero, hero_hp};
pub use rules::{Combat, check_fighter};
pub use stat::{hit_points, stat};
