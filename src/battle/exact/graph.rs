//! The situations of a battle, and the transitions between them, found as they are needed.
//!
//! A transition takes the rules from a situation up to the next change of hit points, and serves every cell of it. Where
//! formulas read hit points, the cells are split into cases by those that were read. Steps that can go only one way are
//! taken at once, so that their situations need no values.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::{Brancher, Change};
use super::cells::Layout;
use super::effort::{Effort, Halt};
use super::folding::Folding;
use super::policy::list_options;
use crate::battle::level::Battle;
use crate::battle::rulebook::Tables;
use crate::battle::rules::{Game, Next};
use crate::battle::set::Set;
use crate::battle::state::{Phase, State, UnitId};
use crate::support::budget::Budget;

/// A place in the graph's list of situations.
pub type SituationId = u32;

/// The three ends come first in that list. They have one cell each.
pub const LOST: SituationId = 0;
pub const WON: SituationId = 1;
/// A fight has gone past the last round that is looked at.
pub const CUT_OFF: SituationId = 2;
const ENDS: SituationId = 3;

/// Rough nanoseconds for one pass through some steps, and for a new state.
const WORK_PER_PASS: usize = 600;
const WORK_PER_STATE: usize = 3_000;
/// No more steps than this are taken at once, as they may go round for ever.
const MOST_CERTAIN_STEPS: usize = 1_000;
/// A choice is kept in a byte.
const MOST_OPTIONS: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Novice,
    Best,
}

/// All that can come of a cell.
#[derive(PartialEq, Eq, Hash)]
pub struct Transition {
    /// One list for each option of the player's. Where there is no choice, there is one list.
    pub options: Vec<Vec<Edge>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub to: SituationId,
    pub change: Change,
    /// How many rounds begin along it.
    pub rounds: u32,
    pub numbering: Numbering,
    /// The stride and the `max_hp`, where the edge leads, of the unit who is wounded or healed.
    pub stride: i64,
    pub max_hp: i64,
    chance_bits: u64,
}

/// How to find the cell that an edge leads to, before its change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Numbering {
    /// The two situations have the same layout.
    Same,
    /// It is worked out from the hit points.
    Other,
    /// The same, and then this is added for the units that arrive.
    WithArrivals(i64),
}

impl Edge {
    #[inline]
    pub fn chance(&self) -> f64 {
        f64::from_bits(self.chance_bits)
    }
}

/// A node of the tree that finds a cell's transition.
#[derive(Clone, Copy)]
enum Case {
    Unknown,
    Known(u32),
    /// It depends on this unit's hit points.
    Split(UnitId),
}

pub struct Graph<'a> {
    game: Game<'a, Brancher>,
    who: Who,
    pub folding: Folding,
    /// If the rounds do not repeat, the last that is looked at.
    last_round: u32,
    pub is_cut_off: bool,
    /// The most units in any situation so far.
    pub most_units: usize,
    /// For each situation but the ends, the root of its cases.
    situations: IndexMap<State, u32, FxBuildHasher>,
    pub layouts: Vec<Layout>,
    /// Where each state comes to by certain steps, and how many rounds begin on the way.
    shortcuts: FxHashMap<State, (SituationId, u32)>,
    cases: Vec<Case>,
    subcases: FxHashMap<(u32, i64), u32>,
    pub transitions: IndexSet<Transition, FxBuildHasher>,
}

impl<'a> Graph<'a> {
    pub fn new(battle: &'a Battle, folding: &Folding, who: Who, last_round: u32, budget: &Budget<'a>) -> Self {
        Self {
            game: Game::new(battle, Brancher::new(), budget.meter()),
            folding: folding.clone(),
            last_round,
            who,
            is_cut_off: false,
            most_units: 0,
            situations: IndexMap::default(),
            layouts: vec![Layout { axes: Vec::new(), cells: 1 }; ENDS as usize],
            shortcuts: FxHashMap::default(),
            cases: Vec::new(),
            subcases: FxHashMap::default(),
            transitions: IndexSet::default(),
        }
    }

    #[inline]
    pub fn tables(&self) -> &Tables {
        &self.game.book.tables
    }

    /// The situation in which the level begins. It has one cell.
    pub fn start(&mut self, effort: &mut Effort<'_>) -> Result<SituationId, Halt> {
        self.game.state.restart(self.game.battle);
        Ok(self.arrive(effort)?.0)
    }

    /// Each situation but the ends.
    pub fn into_situations(self) -> impl Iterator<Item = (SituationId, State, Layout)> {
        let states = self.situations.into_keys().zip(self.layouts.into_iter().skip(ENDS as usize));
        (ENDS..).zip(states).map(|(id, (state, layout))| (id, state, layout))
    }

    /// The place in `transitions` for the cell with these hit points.
    #[inline]
    pub fn transition(&mut self, from: SituationId, hp: &[i64], effort: &mut Effort<'_>) -> Result<usize, Halt> {
        let mut case = self.situations[(from - ENDS) as usize];
        let mut split = Set::EMPTY;
        loop {
            match self.cases[case as usize] {
                Case::Known(transition) => return Ok(transition as usize),
                Case::Split(unit) => {
                    split.insert(unit);
                    case = self.subcase(case, hp[unit], effort);
                }
                Case::Unknown => break,
            }
        }
        let (transition, read) = self.explore(from, hp, effort)?;
        for unit in read - split {
            self.cases[case as usize] = Case::Split(unit);
            case = self.subcase(case, hp[unit], effort);
        }
        self.cases[case as usize] = Case::Known(transition as u32);
        Ok(transition)
    }

    #[inline]
    fn subcase(&mut self, case: u32, hp: i64, effort: &mut Effort<'_>) -> u32 {
        *self.subcases.entry((case, hp)).or_insert_with(|| {
            effort.bytes += 64;
            self.cases.push(Case::Unknown);
            self.cases.len() as u32 - 1
        })
    }

    /// Works out a cell's transition, and whose hit points that depended on.
    #[cold]
    fn explore(&mut self, from: SituationId, hp: &[i64], effort: &mut Effort<'_>) -> Result<(usize, Set), Halt> {
        let mut start = self.situations.get_index((from - ENDS) as usize).expect("it was listed").0.clone();
        for unit in start.standing {
            start.units[unit].hp = hp[unit];
        }
        self.game.state.clone_from(&start);
        self.game.book.take_hp_read();
        let choices = if self.is_at_choice() { list_options(&mut self.game)? } else { Vec::new() };
        if choices.len() > MOST_OPTIONS {
            return Err(Halt::TooLarge);
        }
        let mut read = self.game.book.take_hp_read();
        let mut options = Vec::new();
        if choices.is_empty() {
            options.push(self.edges(from, &start, Self::advance, &mut read, effort)?);
        }
        for choice in choices {
            let choose = |graph: &mut Self| {
                graph.game.play(choice);
                Ok(())
            };
            options.push(self.edges(from, &start, choose, &mut read, effort)?);
        }
        let bytes = options.iter().map(|edges| 64 + size_of_val(edges.as_slice())).sum::<usize>();
        let (place, is_new) = self.transitions.insert_full(Transition { options });
        if is_new {
            effort.bytes += bytes;
        }
        Ok((place, read & start.standing))
    }

    /// Follows each way that the rules can go from `start`, where `begin` takes the first step.
    fn edges(
        &mut self,
        from: SituationId,
        start: &State,
        begin: impl Fn(&mut Self) -> Result<(), Halt>,
        read: &mut Set,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Edge>, Halt> {
        let mut ends = Vec::new();
        self.game.driver.begin_first_pass();
        loop {
            self.game.state.clone_from(start);
            begin(self)?;
            while !self.is_end_of_edge() {
                self.advance()?;
            }
            self.count_pass(ends.len(), effort)?;
            ends.push((self.game.state.clone(), self.game.driver.branch));
            if !self.game.driver.begin_next_pass() {
                break;
            }
        }
        *read = *read | self.game.book.take_hp_read();

        let mut edges = Vec::new();
        for (state, branch) in ends {
            let arrivals: Vec<i64> = state.units.iter().skip(start.units.len()).map(|unit| unit.hp).collect();
            self.game.state = state;
            let (to, rounds) = self.arrive(effort)?;
            let layout = &self.layouts[to as usize];
            let numbering = if !arrivals.is_empty() {
                let first = start.units.len();
                Numbering::WithArrivals(layout.cell(|unit| if unit < first { 1 } else { arrivals[unit - first] }))
            } else if *layout == self.layouts[from as usize] {
                Numbering::Same
            } else {
                Numbering::Other
            };
            let axis = match branch.change {
                Change::Wound(unit, _) | Change::Heal(unit, _) => layout.axis(unit),
                Change::None | Change::Fall(..) => None,
            };
            edges.push(Edge {
                to,
                change: branch.change,
                rounds: rounds + branch.rounds,
                numbering,
                stride: axis.map_or(0, |axis| axis.stride),
                max_hp: axis.map_or(0, |axis| axis.max_hp),
                chance_bits: branch.chance.to_bits(),
            });
        }
        Ok(merged(edges))
    }

    /// Counts a pass, whose end is kept together with so many `earlier` ones.
    fn count_pass(&mut self, earlier: usize, effort: &mut Effort<'_>) -> Result<(), Halt> {
        let game = &mut self.game;
        if game.driver.has_too_many_orders {
            return Err(Halt::TooLarge);
        }
        effort.spend(WORK_PER_PASS + std::mem::take(&mut game.driver.work) + std::mem::take(&mut game.book.work))?;
        effort.check_room(game.book.bytes() + earlier * bytes_of(&game.state))
    }

    fn is_at_choice(&self) -> bool {
        self.who == Who::Best && self.game.next() == Next::Choice
    }

    /// Takes a step. The novice's choices are steps too.
    fn advance(&mut self) -> Result<(), Halt> {
        if self.game.next() == Next::Choice {
            self.game.play_as_novice()?;
        } else {
            self.game.step()?;
        }
        Ok(())
    }

    /// An edge holds one change of hit points at most. It also ends where many ways are likely to meet.
    fn is_end_of_edge(&self) -> bool {
        let branch = &self.game.driver.branch;
        let state = &self.game.state;
        let is_within_turn = matches!(state.phase, Phase::Act { .. } | Phase::Tick { .. } | Phase::EndTurn { .. });
        branch.change != Change::None
            || branch.has_missed
            || self.is_at_choice()
            || (state.using.is_none() && !is_within_turn)
    }

    /// The situation that the game's state comes to, and how many rounds begin on the way.
    fn arrive(&mut self, effort: &mut Effort<'_>) -> Result<(SituationId, u32), Halt> {
        self.folding.generalise(&mut self.game.state);
        if let Some(&known) = self.shortcuts.get(&self.game.state) {
            return Ok(known);
        }
        let first = self.game.state.clone();
        effort.spend(WORK_PER_STATE)?;
        effort.bytes += bytes_of(&first);
        let rounds = self.take_certain_steps();
        self.folding.generalise(&mut self.game.state);
        let situation = self.list_situation(effort)?;
        self.shortcuts.insert(first, (situation, rounds));
        Ok((situation, rounds))
    }

    /// Takes the steps that can go only one way, whatever the hit points. Gives the number of rounds that begin.
    ///
    /// A step that fails is left, since no cell may ever come to it.
    fn take_certain_steps(&mut self) -> u32 {
        let mut rounds = 0;
        for _ in 0..MOST_CERTAIN_STEPS {
            let is_over = matches!(self.game.next(), Next::Won | Next::Lost);
            let phase = self.game.state.phase;
            let must_stop = matches!(phase, Phase::Start | Phase::Meet) || (phase == Phase::BeginRound && rounds > 0);
            if is_over || must_stop || self.is_at_choice() {
                break;
            }
            let before = self.game.state.clone();
            self.game.driver.begin_first_pass();
            let is_taken = self.advance().is_ok();
            let has_read_hp = !self.game.book.take_hp_read().is_empty();
            if !is_taken || has_read_hp || !self.game.driver.is_certain() {
                self.game.state = before;
                break;
            }
            rounds += self.game.driver.branch.rounds;
        }
        rounds
    }

    fn list_situation(&mut self, effort: &mut Effort<'_>) -> Result<SituationId, Halt> {
        let state = &self.game.state;
        match self.game.next() {
            Next::Won => return Ok(WON),
            Next::Lost => return Ok(LOST),
            _ if self.folding.rounds.is_none() && state.round > self.last_round => {
                self.is_cut_off = true;
                return Ok(CUT_OFF);
            }
            Next::Step | Next::Choice => {}
        }
        if let Some(place) = self.situations.get_index_of(state) {
            return Ok(ENDS + place as SituationId);
        }
        effort.bytes += 2 * bytes_of(state);
        self.most_units = self.most_units.max(state.units.len());
        self.layouts.push(Layout::of(state).ok_or(Halt::TooLarge)?);
        self.situations.insert(state.clone(), self.cases.len() as u32);
        self.cases.push(Case::Unknown);
        Ok(self.layouts.len() as SituationId - 1)
    }
}

/// Roughly the room that a state takes in a hash table.
pub fn bytes_of(state: &State) -> usize {
    600 + 100 * state.units.len() + 16 * state.pools.len() + 8 * state.supplies.len()
}

/// Adds up the chances of edges that are otherwise the same.
fn merged(mut edges: Vec<Edge>) -> Vec<Edge> {
    edges.sort_unstable();
    let are_alike = |one: &Edge, other: &Edge| Edge { chance_bits: 0, ..*one } == Edge { chance_bits: 0, ..*other };
    let sum = |run: &[Edge]| Edge { chance_bits: run.iter().map(Edge::chance).sum::<f64>().to_bits(), ..run[0] };
    edges.chunk_by(are_alike).map(sum).collect()
}
