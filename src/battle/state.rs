//! All that decides how a battle goes on. Whatever no longer matters is cleared, so that equal positions are equal states.

use super::level::{ActionId, Battle, ConditionId, FighterId, Resource};
use super::set::{Conditions, Set};

/// A place in [`State::units`].
pub type UnitId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub phase: Phase,
    /// The encounter that is being played, or prepared for.
    pub encounter: usize,
    /// From 1, and 0 between fights.
    pub round: u32,
    /// How many of the units are heroes.
    pub heroes: usize,
    /// The heroes, and then the enemies of this fight.
    pub units: Vec<Unit>,
    /// The units that have hit points left.
    pub standing: Set,
    /// Each unit's pools, one unit after another.
    pub pools: Vec<Pool>,
    pub pools_per_unit: usize,
    pub supplies: Vec<i64>,
    /// In the order of their units, and then of their conditions.
    pub timers: Vec<Timer>,
    /// The order of turns in every round of this fight, the last first. With commands it is empty.
    pub order: Vec<UnitId>,
    /// Those whose turn in this round has not begun, the last first.
    pub waiting: Vec<UnitId>,
    /// How many more commands the unit in question is to be given. Without commands, how many more actions its turn has.
    pub actions_left: i64,
    /// The commands that units have beyond their next one, in order.
    pub later_commands: Vec<(UnitId, Command)>,
    /// The targets that the action under way has drawn and not yet come to.
    pub drawn: Vec<UnitId>,
    /// The action that is under way. It is finished before `phase` goes on.
    pub using: Option<Use>,
    /// What that action has taken so far, if a formula asks. Otherwise it is 0.
    pub dealt: i64,
    /// A unit whom a strike has hurt, and the amount that the same strike heals them by. This comes before all else.
    pub owed_healing: Option<(UnitId, i64)>,
}

/// A hero, or one enemy of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub fighter: FighterId,
    pub hp: i64,
    pub max_hp: i64,
    pub conditions: Conditions,
    /// What it has been told to do in this round, with commands. Without one, it waits.
    pub command: Option<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub left: i64,
    pub most: i64,
}

/// How long a condition with a count still stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    pub unit: UnitId,
    pub condition: ConditionId,
    /// A number of rounds, or of half turns: one passes as the bearer's turn begins, and the other as that turn ends.
    pub left: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    pub action: ActionId,
    /// Missing where an enemy will draw its target as it acts.
    pub target: Option<UnitId>,
}

/// An action, who uses it, and on whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub user: UnitId,
    pub action: ActionId,
    /// It is the user where the action has no target to choose.
    pub target: UnitId,
}

/// An action that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub chosen: Move,
    /// 0 for the action itself, and then 1, 2 and so on for those that follow it.
    pub part: usize,
    /// Those whom this part has not yet been aimed at.
    pub targets: Set,
    /// Whom it is striking, while there are strikes left.
    pub target: UnitId,
    pub strikes_left: i64,
    /// Whether a condition forces it, so that the action itself strikes just the one target, whatever its own are.
    pub is_forced: bool,
}

/// What happens next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The heroes' hit points and pools are rolled.
    Start,
    /// The player may use `between` actions. The novice is past the heroes before this one.
    Prepare {
        hero: UnitId,
    },
    /// The encounter is drawn, and its enemies arrive.
    Meet,
    /// The encounter's choice is a hit, a heal or a rest. The heroes before this one have had it.
    Visit {
        choice: usize,
        hero: UnitId,
    },
    BeginRound,
    /// It is rolled how many commands this unit gets.
    CountCommands {
        unit: UnitId,
    },
    /// This unit is given a command.
    Command {
        unit: UnitId,
    },
    /// The order of a round of commands is rolled.
    Initiative,
    /// The next of those who are waiting begins a turn.
    BeginTurn,
    /// This unit chooses an action, or carries out its command.
    Act {
        unit: UnitId,
        may_be_quick: bool,
    },
    /// A condition does one of the things that it does at the end of a turn, or of a round of commands.
    Tick {
        unit: UnitId,
        condition: ConditionId,
        stage: Stage,
    },
    EndTurn {
        unit: UnitId,
    },
    Regenerate {
        unit: UnitId,
    },
    EndRound,
    EndFight,
    Won,
    Lost,
}

/// What a condition does each turn, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Damage,
    Heal,
    Ends,
}

impl State {
    pub fn new(battle: &Battle) -> Self {
        let mut state = Self {
            phase: Phase::Start,
            encounter: 0,
            round: 0,
            heroes: battle.party.len(),
            units: Vec::new(),
            standing: Set::EMPTY,
            pools: Vec::new(),
            pools_per_unit: battle.pools.len(),
            supplies: Vec::new(),
            timers: Vec::new(),
            order: Vec::new(),
            waiting: Vec::new(),
            actions_left: 0,
            later_commands: Vec::new(),
            drawn: Vec::new(),
            using: None,
            dealt: 0,
            owed_healing: None,
        };
        state.restart(battle);
        state
    }

    /// Goes back to the start of the level.
    pub fn restart(&mut self, battle: &Battle) {
        self.phase = Phase::Start;
        self.encounter = 0;
        self.round = 0;
        self.units.clear();
        self.standing = Set::EMPTY;
        self.pools.clear();
        self.supplies.clear();
        self.supplies.extend(battle.supplies.iter().map(|supply| supply.count));
        self.timers.clear();
        self.order.clear();
        self.waiting.clear();
        self.actions_left = 0;
        self.later_commands.clear();
        self.drawn.clear();
        self.using = None;
        self.dealt = 0;
        self.owed_healing = None;
    }

    pub fn is_hero(&self, unit: UnitId) -> bool {
        unit < self.heroes
    }

    pub fn stands(&self, unit: UnitId) -> bool {
        self.standing.contains(unit)
    }

    pub fn is_in_fight(&self) -> bool {
        self.units.len() > self.heroes
    }

    pub fn standing_heroes(&self) -> Set {
        self.standing & Set::range(0..self.heroes)
    }

    pub fn standing_enemies(&self) -> Set {
        self.standing - Set::range(0..self.heroes)
    }

    /// All on a unit's side, fallen or not, the unit included.
    pub fn side_of(&self, unit: UnitId) -> Set {
        if self.is_hero(unit) { Set::range(0..self.heroes) } else { Set::range(self.heroes..self.units.len()) }
    }

    /// Those who stand on a unit's side, the unit included.
    pub fn allies_of(&self, unit: UnitId) -> Set {
        if self.is_hero(unit) { self.standing_heroes() } else { self.standing_enemies() }
    }

    /// Those who stand on the other side.
    pub fn foes_of(&self, unit: UnitId) -> Set {
        if self.is_hero(unit) { self.standing_enemies() } else { self.standing_heroes() }
    }

    pub fn pool(&self, unit: UnitId, pool: usize) -> Pool {
        self.pools[unit * self.pools_per_unit + pool]
    }

    pub fn pool_mut(&mut self, unit: UnitId, pool: usize) -> &mut Pool {
        &mut self.pools[unit * self.pools_per_unit + pool]
    }

    /// How much of a resource a unit can spend. Enemies have no supplies.
    pub fn available(&self, unit: UnitId, resource: Resource) -> i64 {
        match resource {
            Resource::Pool(pool) => self.pool(unit, pool).left,
            Resource::Supply(supply) if self.is_hero(unit) => self.supplies[supply],
            Resource::Supply(_) => 0,
        }
    }

    /// Takes away whatever a unit has been told to do.
    #[inline]
    pub fn cancel_commands(&mut self, unit: UnitId) {
        self.units[unit].command = None;
        if !self.later_commands.is_empty() {
            self.later_commands.retain(|&(owner, _)| owner != unit);
        }
    }

    /// Takes a unit's next command, and moves up the one after it.
    #[inline]
    pub fn take_command(&mut self, unit: UnitId) -> Option<Command> {
        let place = self.later_commands.iter().position(|&(owner, _)| owner == unit);
        let following = place.map(|place| self.later_commands.remove(place).1);
        std::mem::replace(&mut self.units[unit].command, following)
    }
}
