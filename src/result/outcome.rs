//! What every kind of level answers. Batches, checks and tuning know a solved level by this alone.

use std::fmt;

use serde::Serialize;

use crate::result::odds::{Basis, Chance, Chances, Odds, Ranks};
use crate::support::budget::{Budget, Stopped};
use crate::support::error::Error;
use crate::support::words::shown;

/// A solved level; of a grid, at one horizon. Whatever takes work is computed when it is asked for, within a budget.
pub trait Outcome {
    /// What the numbers count.
    fn unit(&self) -> &str;
    fn horizon(&self) -> Option<u32>;
    fn proof(&self) -> Proof<'_>;
    /// The win chance that the computed number secures.
    fn confidence(&self) -> Option<f64>;
    /// The highest grant that the level may be given. It is 0 if there is nothing to grant.
    fn highest_grant(&self) -> i64;
    /// The chance of a win, if dice decide it.
    fn odds(&self) -> Option<&dyn Odds>;
    /// The win chance of a player who does not plan, if there is a choice to make.
    fn novice_chance(&self, grant: i64, budget: &Budget<'_>) -> Result<Option<Chance>, Stopped>;
    /// A few words on what sets the computed number.
    fn bottleneck(&self, budget: &Budget<'_>) -> Result<Option<String>, Stopped>;
    fn witness(&self) -> Option<Witness>;
    /// Adds figures that explain the result to `insights`. If it is stopped, those that it has added still hold.
    fn add_insights(&self, grant: Option<i64>, insights: &mut Vec<Insight>, budget: &Budget<'_>)
    -> Result<(), Stopped>;
    /// Roughly how many numbers it holds in memory.
    fn size(&self) -> usize;

    /// How the chances that the computed number rests on are known. More time would not change that.
    fn basis(&self) -> Basis {
        Basis::Exact
    }

    /// The health that the hero starts with, if what is computed is the most that is left of it. The grant is then a
    /// target, and has no say in the chances.
    fn fixed_start(&self) -> Option<i64> {
        None
    }

    /// The most of a dungeon's granted health that can be left under the worst dice, as the best found and its bound.
    fn health_left(&self, _grant: i64, _budget: &Budget<'_>) -> Option<[i64; 2]> {
        None
    }

    /// A dungeon's best path, as `replay` takes it.
    fn moves(&self) -> Option<String> {
        None
    }

    /// Its other ranks, if those are its grants.
    fn ranks(&self) -> Option<&dyn Ranks> {
        None
    }

    /// Whether a curve of win chances holds it.
    fn follows_chance_curve(&self) -> bool {
        self.odds().is_some()
    }

    /// The most that any play of a grid has in stock in some minute up to this one, as the best found and its bound.
    fn peak(&self, _minute: i64, _budget: &Budget<'_>) -> Option<[i64; 2]> {
        None
    }

    /// An [`Insight::Earliest`], for a grid.
    fn earliest(&self, _target: i64, _budget: &Budget<'_>) -> Option<Insight> {
        None
    }

    /// Whether a player can be stranded, where there is a way to win, and a door, a shop or a one-way step.
    fn soft_lock(&self, _budget: &Budget<'_>) -> Result<Option<SoftLock>, Stopped> {
        Ok(None)
    }

    /// An [`Insight::SoftLock`], if a player can be stranded.
    fn stranding(&self, _budget: &Budget<'_>) -> Result<Option<Insight>, Stopped> {
        Ok(None)
    }

    /// An [`Insight::Unreachable`], if anything is.
    fn out_of_reach(&self, _budget: &Budget<'_>) -> Result<Option<Insight>, Stopped> {
        Ok(None)
    }

    /// Whether the level can be won without meeting anything of this name, by a hero who cannot be hurt.
    fn bypass(&self, _name: &str, _budget: &Budget<'_>) -> Bypass {
        Bypass::Never
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoftLock {
    Yes,
    No,
    /// The fixed amount of work ran out.
    Unknown,
}

impl SoftLock {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Bypass {
    Never,
    /// By these moves, as `replay` takes them.
    By(String),
    /// Time ran out.
    Unknown,
}

/// Which way the computed number is optimised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// The least that wins. The grant is what is available.
    Least,
    /// The most that can be made. The grant is what is required.
    Most,
}

impl Sense {
    /// `(required, available)` from `(computed, grant)`, and the other way round.
    pub fn sides<T>(self, computed: T, grant: T) -> (T, T) {
        if self == Self::Least { (computed, grant) } else { (grant, computed) }
    }
}

/// How much is known of the optimum.
pub enum Proof<'a> {
    /// A play achieves `value`, and none does better than `bound`.
    Found { value: i64, bound: i64 },
    /// A play achieves `value`, and no limit is known on how much more another may make.
    Unbounded { value: i64 },
    /// Time ran out before any way to win was found.
    Unknown { bound: i64 },
    /// No grant wins, for this reason.
    Impossible(&'a str),
    /// The level went past a limit as it was solved.
    Failed(Error),
    /// The solver was stopped, and it is no search, so it has nothing to show.
    Stopped,
    /// The level's chances are its answer. If it has [`Ranks`], the one that it requires is a further question.
    Chances(Chances),
}

/// The play that achieves a computed number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Witness {
    /// For each life lost under the worst dice, the index from 0 of the encounter, after `times` is expanded.
    Deaths(Vec<usize>),
    /// Every cell walked, as `[row, column]`, start and goal included.
    Path(Vec<[usize; 2]>),
    /// The same in a dungeon of several floors, as `[floor, row, column]`.
    #[serde(rename = "path")]
    PathOverFloors(Vec<[usize; 3]>),
    /// The components activated in each minute.
    Schedule(Vec<Vec<String>>),
}

/// Something in a dungeon, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Spot {
    /// A thing's name, a key or door with its colour, or an amount.
    pub name: String,
    /// `[row, column]`, or `[floor, row, column]`.
    pub cell: Vec<usize>,
    /// What a player does there, if it is on the way to a soft-lock.
    #[serde(skip)]
    pub(crate) choice: Option<ChoiceKind>,
}

/// What a player does on the way to a soft-lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceKind {
    Door,
    /// With its offer, from 0.
    Purchase(usize),
    OneWayStep {
        leaves_keys: bool,
    },
    /// Picking up keys. That is a choice only where a one-way step could leave them behind.
    Keys,
}

impl ChoiceKind {
    /// As in "the fatal door".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Door => "door",
            Self::Purchase(_) => "purchase",
            Self::OneWayStep { .. } => "step",
            Self::Keys => "key",
        }
    }

    /// As in "opening the red door".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Door => "opening",
            Self::Purchase(_) => "buying",
            Self::OneWayStep { leaves_keys: true } => "leaving a key behind and taking",
            Self::OneWayStep { leaves_keys: false } | Self::Keys => "taking",
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} at {:?}", shown(&self.name), self.cell)
    }
}

/// A range that one number of a duel must be in, for a line of advice to apply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AdviceRange {
    /// `hero` or `enemy`; missing for a supply, and for the round.
    pub of: Option<&'static str>,
    /// `hp`, a pool, a supply, `round`, or a condition, which is 1 for its bearer and otherwise 0.
    pub name: String,
    /// The least that it may be, if there is a limit.
    pub least: Option<i64>,
    /// The most that it may be, if there is a limit.
    pub most: Option<i64>,
}

/// A figure that helps to explain a result, and takes a search of its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Insight {
    /// When a grid's `target` can first be met.
    #[non_exhaustive]
    Earliest {
        /// 0 if the starting stock meets it; missing if no schedule is known to.
        minute: Option<u32>,
        /// Whether all earlier minutes are ruled out.
        proven: bool,
    },
    /// What the level would require with another number of lives.
    #[non_exhaustive]
    OtherLives {
        /// One fewer than it has, or one more.
        lives: i64,
        /// The least energy that wins with them.
        required: i64,
    },
    /// The least grant that wins so often.
    #[non_exhaustive]
    GrantForChance {
        /// 0.5, 0.9 or 0.99.
        chance: f64,
        /// The energy that it takes.
        grant: i64,
    },
    /// What an encounter does, in a level with fights, flasks, drawn encounters or a confidence.
    #[non_exhaustive]
    Encounter {
        /// From 0, after `times` is expanded.
        index: usize,
        /// The hero's turns that it takes on average, if it is a fight.
        rounds: Option<f64>,
        /// The damage to expect; healing is below 0.
        damage: f64,
        /// The damage that it stays within nineteen times in twenty, unless that fells any hero.
        damage_95: Option<i64>,
        /// The chance that the last life is lost here: with the grant, or else with what is required.
        run_ends: Option<f64>,
    },
    /// When it is best to drink a flask.
    #[non_exhaustive]
    Drink {
        /// The index of the next encounter.
        before: usize,
        /// The lives that are left.
        lives: i64,
        /// The flasks that are left.
        flasks: usize,
        /// The least energy at which to drink.
        lowest: i64,
        /// The most.
        highest: i64,
        /// The share of runs that come to this.
        chance: f64,
    },
    /// Choices after which a dungeon's goal cannot be reached.
    #[non_exhaustive]
    SoftLock {
        /// Doors, purchases and one-way steps, in order, and the keys picked up where such a step could leave them
        /// behind. The last is the fatal one.
        doors: Vec<Spot>,
    },
    /// What never acts in a dungeon, whichever doors are opened.
    #[non_exhaustive]
    Unreachable {
        /// The first thousand.
        things: Vec<Spot>,
        /// How many there are.
        count: usize,
    },
    /// How a player who does not plan fares in a dungeon.
    #[non_exhaustive]
    Novice {
        /// The share of runs that win.
        wins: f64,
        /// How far off a share may be, nineteen times in twenty; 0 if they are exact.
        margin: f64,
        /// The share of runs that die at each place, the largest first.
        deaths: Vec<(Spot, f64)>,
        /// The share of runs that have nothing left to choose after each place, the largest first.
        stuck: Vec<(Spot, f64)>,
    },
    /// The runs of a battle from which a player's other figures are sampled.
    #[non_exhaustive]
    Runs {
        /// `novice`, or `best` where some play beats the novice's.
        player: &'static str,
        /// How many were watched.
        runs: u64,
        /// The share of them that win.
        wins: f64,
        /// The share of them that did not come to an end.
        cut_off: f64,
    },
    /// How an encounter of a battle goes.
    #[non_exhaustive]
    Stage {
        /// `best` or `novice`.
        player: &'static str,
        /// From 0, after `times` is expanded.
        index: usize,
        /// The share of all runs that are lost here.
        run_ends: f64,
        /// How long it is on average, where it is a fight.
        rounds: Option<f64>,
        /// The share of their hit points that the heroes have after 0, 1, 2… rounds, on average.
        heroes_hp: Vec<f64>,
        /// The same of the enemies.
        enemies_hp: Vec<f64>,
    },
    /// How often a hero of a battle falls.
    #[non_exhaustive]
    Falls {
        /// `best` or `novice`.
        player: &'static str,
        /// Heroes who share a name are numbered, as `knight #2`.
        hero: String,
        /// The share of runs in which they fall at least once.
        chance: f64,
    },
    /// What a party has left, on average.
    #[non_exhaustive]
    Left {
        /// `best` or `novice`.
        player: &'static str,
        /// Missing for a supply.
        hero: Option<String>,
        /// `hp`, a pool or a supply.
        name: String,
        /// As the level begins.
        at_start: f64,
        /// As the last of several fights begins, in the runs that come to it.
        at_last_fight: Option<f64>,
        /// At the end of the runs that win.
        after_win: Option<f64>,
    },
    /// How often an action is used in a battle, if it ever is.
    #[non_exhaustive]
    Uses {
        /// `best` or `novice`.
        player: &'static str,
        /// A hero, or a kind of enemy.
        fighter: String,
        /// Missing for waiting.
        action: Option<String>,
        /// Whether these are its uses between encounters, and not those in fights.
        between: bool,
        /// In a run, on average.
        times: f64,
    },
    /// One way in which the best play of a battle clearly differs from the novice's.
    #[non_exhaustive]
    Difference {
        /// `felled_first`, `hp_when_healed`, `raised`, `at_last_fight`, `uses`, `uses_between` or `unused`.
        topic: &'static str,
        /// The hero or enemy that it is about.
        who: Option<String>,
        /// The group of enemies, pool, supply or action that it is about.
        what: Option<String>,
        /// The best play's figure.
        best: f64,
        /// The novice's.
        novice: f64,
    },
    /// A line of advice for one hero against one enemy. The first that applies, and can be used, is followed.
    #[non_exhaustive]
    Advice {
        /// Missing for waiting.
        action: Option<String>,
        /// It applies if all of these hold.
        when: Vec<AdviceRange>,
        /// The share of the best play's choices that fall to this line.
        covers: f64,
        /// The share of those in which the best play does as it says.
        agrees: Option<f64>,
    },
    /// How a player fares who follows the advice.
    #[non_exhaustive]
    AdviceFollowed {
        /// The share of sampled runs that win.
        wins: f64,
        /// How far off that may be, nineteen times in twenty.
        margin: f64,
    },
}
