//! An energy level as it is written.

use crate::load::common::encounters::EncounterSpec;
use crate::load::common::spec::{Grant, level, table};
use crate::load::toml::forms::{Anything, Number, Shorthand, Whole, Word};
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
    /// Medkits that the hero carries.
    pub struct FlasksSpec {
        /// How many there are. A fall neither spends nor restores them.
        pub count: Whole<0, { limits::FLASKS }>,
        /// What each heals: a fixed number, or dice such as "2d4+2".
        pub heal: Word,
    }
}
