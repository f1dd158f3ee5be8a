//! What happens in a run, for whoever tells it or counts it.

use super::level::{ActionId, ConditionId};
use super::state::{Move, State, UnitId};

/// Each comes with the state just after it, but for `Chooses`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The heroes stand ready for the first encounter.
    Start,
    /// This choice of the state's encounter begins. The enemies of a fight have arrived.
    Encounter {
        choice: usize,
    },
    Round,
    /// A standing unit's turn begins.
    Turn {
        unit: UnitId,
    },
    /// The player makes this move, or none. It comes with the state in which they chose.
    Chooses(Option<Move>),
    Skips {
        unit: UnitId,
        condition: ConditionId,
    },
    Waits {
        unit: UnitId,
    },
    /// A command can no longer be paid for or aimed.
    Fails {
        unit: UnitId,
        action: ActionId,
    },
    /// The action has been paid for, and its strikes come next.
    Uses(Move),
    /// An action follows the one that was used.
    Follows {
        user: UnitId,
        action: ActionId,
    },
    /// A unit stops the strike that is aimed at it, and strikes back.
    Counters {
        unit: UnitId,
    },
    /// A unit turns the strike that is aimed at it on its user.
    Reflects {
        unit: UnitId,
    },
    /// A unit takes the strike that is aimed at an ally.
    Covers {
        unit: UnitId,
        ally: UnitId,
    },
    Misses {
        user: UnitId,
        target: UnitId,
    },
    /// The amount is the hit points that were really lost, and may be 0.
    Damage {
        unit: UnitId,
        amount: i64,
        cause: Cause,
    },
    /// The amount is the hit points that were really gained, and may be 0.
    Healing {
        unit: UnitId,
        amount: i64,
        cause: Cause,
    },
    Falls {
        unit: UnitId,
    },
    Rises {
        unit: UnitId,
    },
    /// The amount is the real change, and may be 0 or below.
    Restored {
        unit: UnitId,
        pool: usize,
        amount: i64,
    },
    Inflicted {
        unit: UnitId,
        condition: ConditionId,
    },
    Resists {
        unit: UnitId,
        condition: ConditionId,
    },
    /// A condition loses a stack, and still has some.
    Eases {
        unit: UnitId,
        condition: ConditionId,
    },
    /// A unit is about to gain or lose hit points or pools at the end of a round.
    Regenerates,
    /// A condition ends or is cured. Nothing is told of those that end with a fall or with the fight.
    Recovers {
        unit: UnitId,
        condition: ConditionId,
    },
    /// The fight is won. Its enemies are still in the state.
    Victory,
}

/// What changes a unit's hit points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A strike of the action that is under way, or of a rest.
    Strike,
    Condition(ConditionId),
    Regeneration,
    Encounter,
}

pub trait Observer {
    fn see(&mut self, event: Event, state: &State);
}

/// Nobody is watching.
impl Observer for () {
    #[inline]
    fn see(&mut self, _: Event, _: &State) {}
}
