//! One run of a battle, with real dice.

use super::event::{Event, Observer};
use super::level::{Battle, FighterId};
use super::random::Random;
use super::rulebook::{Rulebook, Table, TableId, Tables};
use super::rules::{Driver, Game, Harm, Next};
use super::state::{Move, Phase, State, UnitId};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::limits;

/// A step of the rules takes about so many nanoseconds.
const WORK_PER_STEP: usize = 30;
/// The budget is asked once in so many steps.
const STEPS_BETWEEN_CHECKS: usize = 4096;
/// A rulebook that has grown past so many bytes is begun afresh.
const LARGEST_RULEBOOK: usize = 100 << 20;
const STEPS_BETWEEN_WEIGHINGS: usize = 16;

/// Whoever makes the heroes' choices. All that a player sees is the game's state, which holds no roll yet to come.
pub trait Player {
    /// Makes one choice.
    fn choose<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<()>;
}

pub struct Novice;

impl Player for Novice {
    #[inline]
    fn choose<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<()> {
        game.play_as_novice()
    }
}

/// How a run went.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub ending: Ending,
    /// The rounds that were begun, in all its fights.
    pub rounds: u64,
    /// Roughly the nanoseconds that the rules took.
    pub work: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    /// All the heroes have fallen.
    Lost,
    /// A fight, or the preparing for one, did not end. That is a loss too.
    CutOff,
}

/// The driver that rolls.
///
/// Each turn has a stream of numbers of its own. So two runs with the same seed meet nearly the same luck even where
/// they are played differently, and their difference shows what the choices were worth.
pub struct Roller<O> {
    seed: u64,
    random: Random,
    rounds: u64,
    initiatives: Vec<(i64, UnitId)>,
    observer: O,
}

impl<O> Roller<O> {
    /// `part` tells apart the streams of one round.
    #[inline]
    fn begin_stream(&mut self, state: &State, part: usize) {
        let stream = (state.encounter as u64) << 40 | u64::from(state.round) << 8 | part as u64;
        self.random = Random::new(self.seed, stream);
    }
}

const ROUND_STREAM: usize = 253;
const ENCOUNTER_STREAM: usize = 254;
const START_STREAM: usize = 255;

impl<O: Observer> Driver for Roller<O> {
    #[inline]
    fn happens(&mut self, chance: f64) -> bool {
        self.random.share() < chance
    }

    #[inline]
    fn pick(&mut self, weights: &[f64]) -> usize {
        self.random.pick(weights)
    }

    #[inline]
    fn draw(&mut self, table: &Table) -> i64 {
        table.at(self.random.share())
    }

    fn order(&mut self, rolls: &[(UnitId, TableId)], tables: &Tables, order: &mut Vec<UnitId>) {
        self.initiatives.clear();
        for &(unit, table) in rolls {
            self.initiatives.push((tables[table].at(self.random.share()), unit));
        }
        self.initiatives.sort_unstable_by_key(|&(initiative, unit)| (initiative, std::cmp::Reverse(unit)));
        order.extend(self.initiatives.iter().map(|&(_, unit)| unit));
    }

    #[inline]
    fn damage(&mut self, unit: UnitId, state: &State, table: &Table) -> Harm {
        match self.draw(table) {
            0 => Harm::None,
            amount if amount < state.units[unit].hp => Harm::Wound(amount),
            _ => Harm::Fatal,
        }
    }

    #[inline]
    fn healing(&mut self, _: UnitId, table: &Table) -> i64 {
        self.draw(table)
    }

    #[inline]
    fn tell(&mut self, event: Event, state: &State) {
        match event {
            Event::Turn { unit } => self.begin_stream(state, unit),
            Event::Round => {
                self.rounds += 1;
                self.begin_stream(state, ROUND_STREAM);
            }
            _ => {}
        }
        self.observer.see(event, state);
    }
}

/// Plays runs of one battle, one after another.
pub struct Runner<'a, O> {
    game: Game<'a, Roller<O>>,
    budget: Budget<'a>,
}

impl<'a, O: Observer> Runner<'a, O> {
    pub fn new(battle: &'a Battle, observer: O, budget: &Budget<'a>) -> Self {
        let roller = Roller { seed: 0, random: Random::default(), rounds: 0, initiatives: Vec::new(), observer };
        Self { game: Game::new(battle, roller, budget.meter()), budget: *budget }
    }

    /// Where the last run ended.
    pub fn state(&self) -> &State {
        &self.game.state
    }

    pub fn observer(&mut self) -> &mut O {
        &mut self.game.driver.observer
    }

    pub fn into_observer(self) -> O {
        self.game.driver.observer
    }

    /// The same seed and player always give the same run.
    pub fn run(&mut self, player: &mut impl Player, seed: u64) -> Result<Run> {
        self.restart(seed);
        let game = &mut self.game;
        let mut steps = 0;
        let mut preparations = 0;
        let ending = loop {
            match game.next() {
                Next::Won => break Ending::Won,
                Next::Lost => break Ending::Lost,
                Next::Step if game.state.round == limits::SAMPLED_ROUNDS && game.state.phase == Phase::BeginRound => {
                    break Ending::CutOff;
                }
                Next::Step => game.step()?,
                Next::Choice if preparations == limits::SAMPLED_PREPARATIONS => break Ending::CutOff,
                Next::Choice => {
                    preparations += usize::from(!game.state.is_in_fight());
                    player.choose(game)?;
                    if game.state.phase == Phase::Meet {
                        preparations = 0;
                        game.driver.begin_stream(&game.state, ENCOUNTER_STREAM);
                    }
                }
            }
            if steps % STEPS_BETWEEN_WEIGHINGS == 0 && game.book.bytes() > LARGEST_RULEBOOK {
                game.book = Rulebook::new(game.battle, self.budget.meter());
            }
            steps += 1;
            if steps % STEPS_BETWEEN_CHECKS == 0 {
                game.book.spend(STEPS_BETWEEN_CHECKS * WORK_PER_STEP)?;
            }
        };
        game.book.spend(steps % STEPS_BETWEEN_CHECKS * WORK_PER_STEP)?;
        Ok(Run { ending, rounds: game.driver.rounds, work: steps * WORK_PER_STEP })
    }

    /// Sets one enemy before the fresh party, for a look at what they could do to one another.
    pub fn stage(&mut self, enemy: FighterId) -> Result<&mut Game<'a, impl Driver>> {
        self.restart(0);
        self.game.step()?;
        self.game.arrive(enemy)?;
        self.game.state.round = 1;
        Ok(&mut self.game)
    }

    /// What the player can do at a choice that some run has come to.
    pub fn moves_at(&mut self, state: &State) -> Result<Vec<Move>> {
        self.game.state.clone_from(state);
        let mut moves = Vec::new();
        self.game.moves(&mut moves)?;
        Ok(moves)
    }

    fn restart(&mut self, seed: u64) {
        let game = &mut self.game;
        game.state.restart(game.battle);
        game.driver.seed = seed;
        game.driver.rounds = 0;
        game.driver.begin_stream(&game.state, START_STREAM);
    }
}
