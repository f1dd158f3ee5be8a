//! An energy level as it is written.

use crate::load::common::spec::{Grant, level, table};
use crate::load::toml::forms::{Anything, Number, OneOrMany, Shorthand, Whole, Word};
use crate::support::limits;

level! {
    /// A run of enemies and medkits. calibra finds the least starting energy that survives the worst dice.
    EnergySpec, "energy", {
        /// How many lives the hero has.
        pub lives: Whole<1, { limits::LIVES }>,
        /// The starting energy that the level grants.
        pub energy: Option<Grant>,
        /// What the hero meets, in order: `-6` is an enemy that rolls a d6, `4` a medkit, a name a thing.
        pub encounters: Vec<Shorthand<EncounterSpec>>,
        /// Medkits that the hero carries, and may drink before any encounter.
        pub flasks: Option<FlasksSpec>,
        /// The win chance that the required energy must secure: by default 0.99 with a fight, and else 1, the worst dice.
        pub confidence: Option<Number>,
    }
}

table! {
    /// An encounter with one of `thing`, `damage`, `heal`, `fight` and `one_of`.
    pub struct EncounterSpec {
        /// The name of a thing.
        pub thing: Option<String>,
        /// The damage it does: a fixed number, or dice such as "2d6+3".
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice such as "2d4".
        pub heal: Option<Word>,
        /// The things with `hp` to fight at once, in the order in which the hero strikes them.
        pub fight: Option<OneOrMany<String>>,
        /// Encounters, of which one is drawn afresh each time.
        #[cfg_attr(feature = "cli", schemars(with = "Option<Vec<Anything>>"))]
        pub one_of: Option<Vec<Shorthand<EncounterSpec>>>,
        /// How likely each of `one_of` is, beside the others; by default all alike.
        pub weights: Option<Vec<Number>>,
        /// How many times in a row it is met; 1 by default.
        pub times: Option<Whole<0, { limits::ENCOUNTERS as i64 }>>,
    }
}

table! {
    /// Medkits that the hero carries.
    pub struct FlasksSpec {
        /// How many there are. A fall neither spends nor restores them.
        pub count: Whole<0, { limits::FLASKS }>,
        /// What each heals: a fixed number, or dice such as "2d4+2".
        pub heal: Word,
    }
}
