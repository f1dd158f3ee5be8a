//! An energy level as it is written.

use crate::limits;
use crate::load::common::spec::{Grant, level, table};
use crate::load::toml::forms::{Anything, Shorthand, Whole, Word};

level! {
    /// A run of enemies and medkits. calibra finds the least starting energy that survives the worst dice.
    EnergySpec, "energy", {
        /// How many lives the hero has.
        pub lives: Whole<1, { limits::LIVES }>,
        /// The starting energy that the level grants.
        pub energy: Option<Grant>,
        /// What the hero meets, in order: `-6` is an enemy that rolls a d6, `4` a medkit, a name a thing.
        pub encounters: Vec<Shorthand<EncounterSpec>>,
    }
}

table! {
    /// An encounter with one of `thing`, `damage` and `heal`.
    pub struct EncounterSpec {
        /// The name of a thing.
        pub thing: Option<String>,
        /// The damage it does: a fixed number, or dice such as "2d6+3".
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice such as "2d4".
        pub heal: Option<Word>,
        /// How many times in a row it is met; 1 by default.
        pub times: Option<Whole<0, { limits::ENCOUNTERS as i64 }>>,
    }
}
