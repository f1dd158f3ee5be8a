//! The whole state of a battle.

/// The pools that the tests' battles may have.
pub const POOLS: [&str; 2] = ["mp", "ki"];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub phase: Phase,
    /// The heroes, and then the enemies of this fight.
    pub fighters: Vec<Fighter>,
    pub supplies: [i32; 2],
    pub encounter: usize,
    pub round: u8,
    /// The order of turns, where that is rolled once a fight.
    pub order: Vec<usize>,
    /// The turns that are left in this round, each with the commands that were given for it.
    pub turns: Vec<(usize, Vec<Command>)>,
    /// The commands that are still to be given after this one. Without commands, the actions after this one.
    pub extra_actions: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    #[default]
    Start,
    /// Before an encounter. A novice is at this hero's go.
    Between(usize),
    RoundBegins,
    /// This fighter's command is the next to be given.
    Commanding(usize),
    /// The first of the turns has begun, and is not lost.
    Acting {
        has_used_quick: bool,
    },
    Won,
    Lost,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Command {
    pub action: usize,
    /// There is none for `self` or a group, or if it is still to be drawn.
    pub target: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub sheet: usize,
    pub hp: Gauge,
    pub pools: [Gauge; POOLS.len()],
    pub conditions: [Option<Count>; 3],
    /// For each condition, its stacks beyond the first.
    pub extra_stacks: [u8; 3],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Gauge {
    pub left: i32,
    pub most: i32,
}

impl Gauge {
    /// Gives the change that there was room for.
    pub fn add(&mut self, amount: i32) -> i32 {
        let before = self.left;
        self.left = (before + amount).clamp(0, self.most);
        self.left - before
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Count {
    None,
    Turns { left: u8, has_begun: bool },
    Rounds(u8),
}

pub fn pool(name: &str) -> Option<usize> {
    POOLS.iter().position(|pool| *pool == name)
}
