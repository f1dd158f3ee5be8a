//! A quick guess at how many cells a battle has, so that no time goes into solving a large one exactly.
//!
//! It plays a few runs with many random choices, and counts the different values that each part of the state takes in
//! each fight. The guess is that they all combine freely.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::folding::Folding;
use crate::battle::event::{Event, Observer};
use crate::battle::level::Battle;
use crate::battle::random::Random;
use crate::battle::rules::{Driver, Game};
use crate::battle::run::{Player, Runner};
use crate::battle::state::{Move, State};
use crate::support::budget::Budget;
use crate::support::error::Result;

const RUNS: u64 = 48;
/// A battle whose guess is above this is not tried.
const MOST_CELLS: f64 = 1e8;

pub fn is_worth_trying(battle: &Battle, folding: &Folding, budget: &Budget<'_>) -> Result<bool> {
    let census = Census { folding, choice: 0, seen: BTreeMap::new() };
    let mut runner = Runner::new(battle, census, budget);
    let mut player = Wanderer { random: Random::new(0, 0), moves: Vec::new() };
    for seed in 0..RUNS {
        runner.run(&mut player, seed)?;
        if runner.observer().cells() > MOST_CELLS {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Makes half of the choices at random, and the others as the novice does.
struct Wanderer {
    random: Random,
    moves: Vec<Move>,
}

impl Player for Wanderer {
    fn choose<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<()> {
        game.moves(&mut self.moves)?;
        if self.moves.is_empty() || self.random.share() < 0.5 {
            return game.play_as_novice();
        }
        game.play(Some(self.moves[(self.random.bits() % self.moves.len() as u64) as usize]));
        Ok(())
    }
}

struct Census<'a> {
    folding: &'a Folding,
    /// The choice that was drawn for the current encounter.
    choice: usize,
    /// For each encounter and choice, and each part of the state, the hashes of the values that it has taken.
    seen: BTreeMap<(usize, usize), Vec<FxHashSet<u64>>>,
}

impl Census<'_> {
    fn cells(&self) -> f64 {
        self.seen.values().map(|parts| parts.iter().map(|values| values.len() as f64).product::<f64>()).sum()
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Observer for Census<'_> {
    fn see(&mut self, event: Event, state: &State) {
        if let Event::Encounter { choice } = event {
            self.choice = choice;
        }
        let Event::Turn { unit: acting } = event else { return };
        let commands: Vec<_> = state.units.iter().map(|unit| unit.command).collect();
        let mut values = vec![hash((acting, &state.order, &state.waiting, commands))];
        for (id, unit) in state.units.iter().enumerate() {
            let timers: Vec<_> = state.timers.iter().filter(|timer| timer.unit == id).collect();
            values.extend([hash((unit.hp, self.folding.max_hp(state, id))), hash((unit.conditions, timers))]);
        }
        values.extend(state.pools.iter().map(hash));
        values.extend(state.supplies.iter().map(hash));

        let parts = self.seen.entry((state.encounter, self.choice)).or_default();
        parts.resize_with(values.len(), FxHashSet::default);
        for (part, value) in parts.iter_mut().zip(values) {
            part.insert(value);
        }
    }
}
