//! Simulated annealing over priority orders, for towers: scarce keys, many optional fights, and gains behind guards.
//! It proves nothing, but what it wins is won.
//!
//! A game's score is some times the health that it lacks, less the health that it gains. The second part rewards a
//! better use of keys and gains even where that does not yet help at the tightest place.
//!
//! Each run cools from a temperature at which any one fight hardly matters to one at which every fight does. Runs have
//! their own seeds and counted work, so the threads that they are shared among make no difference.

use std::ops::ControlFlow;

use super::board::Board;
use super::playout::{Player, Record, Tally};
use crate::dungeon::Aim;
use crate::dungeon::effort::Effort;
use crate::dungeon::graph::{MapEvent, MapGraph, NodeId, START};
use crate::hero::foes::Strength;
use crate::support::budget::Deadline;
use crate::support::parallel;

/// The runs that are made side by side.
pub const RUNS_AT_ONCE: u64 = 2;
/// The first and the last temperature, as multiples of what a typical fight or potion does.
const HOT: f64 = 6.0;
const COLD: f64 = 0.035;
/// What lacking 1 health weighs against gaining 1. Runs take turns with these, and double them where the least health
/// is sought.
const WEIGHTS: [f64; 2] = [2.0, 4.0];
/// What a fault weighs, as a multiple of the first temperature.
const FAULT: f64 = 1e4;
/// The work of the longest run, for each pair of choices. Several runs of that length do better than a longer one.
const WORK_PER_PAIR: u64 = 2_000;
/// The most choices that are moved together.
const LONGEST_BLOCK: usize = 5;
/// One in so many changes that are kept makes the order that of the game which it gave.
const TIDYING: u32 = 8;

pub struct Annealer<'a> {
    board: Board<'a>,
    /// What a typical fight or potion does to health.
    scale: f64,
    /// How many runs have been made.
    runs: u64,
}

/// A win, as its cost and its choices.
type Win = (i64, Vec<u32>);

impl<'a> Annealer<'a> {
    /// The graph must be whole.
    pub fn new(graph: &MapGraph<'a>) -> Self {
        Self { board: Board::new(graph), scale: typical_change(graph), runs: 0 }
    }

    /// The work past which a run gains little.
    pub fn longest_run(&self) -> u64 {
        WORK_PER_PAIR * (self.board.choices as u64).pow(2)
    }

    /// Makes [`RUNS_AT_ONCE`] runs of this much `work` each, and gives the cost and the nodes of their best win. A run
    /// ends early at the deadline, or with a win that costs no more than `bound`.
    pub fn run(
        &mut self,
        graph: &MapGraph,
        work: u64,
        bound: i64,
        threads: usize,
        deadline: Deadline,
    ) -> Option<(i64, Vec<NodeId>)> {
        let seeds: Vec<u64> = (self.runs..self.runs + RUNS_AT_ONCE).collect();
        self.runs += RUNS_AT_ONCE;
        let mut wins = Vec::new();
        let anneal = |&seed: &u64| Run::new(&self.board, self.scale, seed).cool(work, bound, deadline);
        parallel::map(threads, &seeds, anneal, |win| {
            let is_final = win.as_ref().is_some_and(|(cost, _)| *cost <= bound);
            wins.extend(win);
            if is_final { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (cost, choices) = wins.into_iter().min_by_key(|(cost, _)| *cost)?;
        Some((cost, self.board.order_of_nodes(graph, &choices)))
    }
}

/// The mean of what fights and potions do. An enemy counts with what it does to a hero who has half of the gains.
fn typical_change(graph: &MapGraph) -> f64 {
    let strength = strength_with_half_the_gains(graph);
    let mut total = 0.0;
    let mut count = 0.0;
    for thing in (0..graph.nodes.len()).flat_map(|node| graph.things(node)) {
        let event = graph.events.at_strength(thing.event, strength);
        let change = event.loss() + event.healing();
        if change > 0 {
            total += change as f64;
            count += 1.0;
        }
    }
    if count > 0.0 { total / count } else { 1.0 }
}

/// The strength of a hero who takes every other gain on the map, and buys none.
fn strength_with_half_the_gains(graph: &MapGraph) -> Strength {
    let acts_once = |&node: &NodeId| graph.offer(node).is_none() && !graph.nodes[node].has_shared_thing;
    let things = (0..graph.nodes.len()).filter(acts_once).flat_map(|node| graph.things(node));
    let mut strength = Strength::default();
    for gain in things.filter(|thing| matches!(thing.event, MapEvent::Gain(_))).step_by(2) {
        strength = graph.events.strength_after(gain.event, strength);
    }
    strength
}

struct Run<'a> {
    board: &'a Board<'a>,
    player: Player<'a>,
    random: fastrand::Rng,
    scale: f64,
    weight: f64,
    order: Vec<u32>,
    /// The game that `order` gives.
    record: Record,
    /// How many choices at the head of the order have a say in that game.
    live: usize,
}

impl<'a> Run<'a> {
    /// The first order is that of the nodes, which are numbered outwards from the start.
    fn new(board: &'a Board<'a>, scale: f64, seed: u64) -> Self {
        let emphasis = if board.dungeon.aim == Aim::LeastHealth { 2.0 } else { 1.0 };
        let mut run = Self {
            board,
            player: Player::new(board),
            random: fastrand::Rng::with_seed(seed),
            scale,
            weight: emphasis * WEIGHTS[seed as usize % WEIGHTS.len()],
            order: (0..board.choices as u32).collect(),
            record: Record::default(),
            live: 0,
        };
        run.player.play(&run.order, &mut run.record);
        run.tidy();
        run
    }

    fn cool(mut self, work: u64, bound: i64, deadline: Deadline) -> Option<Win> {
        let mut best = None;
        self.keep_if_best(&self.record, &mut best);
        let mut clock = Effort::until(deadline);
        let mut order = Vec::new();
        let mut record = Record::default();
        let mut score = self.score(&self.record.tally);
        while self.player.work < work && best.as_ref().is_none_or(|(cost, _)| *cost > bound) {
            let work_before = self.player.work;
            order.clone_from(&self.order);
            self.change(&mut order);
            while self.random.bool() {
                self.change(&mut order);
            }
            self.player.play(&order, &mut record);
            self.keep_if_best(&record, &mut best);
            let new_score = self.score(&record.tally);
            if self.accepts(new_score - score, work_before as f64 / work as f64) {
                score = new_score;
                std::mem::swap(&mut self.order, &mut order);
                std::mem::swap(&mut self.record, &mut record);
                self.settle();
            }
            if clock.spend((self.player.work - work_before) as usize).is_err() {
                break;
            }
        }
        best
    }

    fn keep_if_best(&self, record: &Record, best: &mut Option<Win>) {
        if let Some(cost) = record.tally.cost(self.board.dungeon)
            && best.as_ref().is_none_or(|(least, _)| cost < *least)
        {
            *best = Some((cost, record.played.clone()));
        }
    }

    fn score(&self, tally: &Tally) -> f64 {
        let (lack, gain) = tally.lack_and_gain(self.board.dungeon);
        f64::from(tally.faults) * FAULT * HOT * self.scale + self.weight * lack as f64 - gain as f64
    }

    /// The Metropolis rule, when this share of the run is `done`. `libm` gives the same on every machine.
    fn accepts(&mut self, rise: f64, done: f64) -> bool {
        rise <= 0.0 || rise < -libm::log(self.random.f64()) * self.scale * HOT * libm::pow(COLD / HOT, done)
    }

    /// Takes note of a change that is kept.
    fn settle(&mut self) {
        if self.random.u32(..TIDYING) == 0 {
            self.tidy();
        } else {
            self.live = self.player.last_rank(&self.record.played) + 1;
        }
    }

    /// Puts the choices that were made first, in the order in which they were. That gives the same game.
    fn tidy(&mut self) {
        let mut is_played = vec![false; self.order.len()];
        for &choice in &self.record.played {
            is_played[choice as usize] = true;
        }
        self.order.retain(|&choice| !is_played[choice as usize]);
        self.order.splice(..0, self.record.played.iter().copied());
        self.live = self.record.played.len();
    }

    /// Moves a few choices that follow one another, or leaves them out, or brings one forward.
    fn change(&mut self, order: &mut [u32]) {
        let from = self.random.usize(..self.live);
        let length = self.random.usize(1..=LONGEST_BLOCK).min(order.len() - from);
        match self.random.u32(..10) {
            0..4 => shift(order, from, length, self.random.usize(..self.live).min(order.len() - length)),
            4..6 => shift(order, from, length, order.len() - length),
            _ => self.bring_forward(order, from),
        }
    }

    /// Moves some choice to the rank `to`, together with the choices after that rank which open the way to it.
    fn bring_forward(&mut self, order: &mut [u32], to: usize) {
        let mut choice = order[self.random.usize(to..order.len())];
        for _ in 0..LONGEST_BLOCK {
            let Some(ahead) = order[to..].iter().position(|&other| other == choice) else { break };
            order[to..=to + ahead].rotate_right(1);
            if choice as usize == START {
                break;
            }
            choice = self.record.openers[choice as usize];
        }
    }
}

/// Moves the block of this `length` at `from`, so that it begins at `to`.
fn shift(order: &mut [u32], from: usize, length: usize, to: usize) {
    if to < from {
        order[to..from + length].rotate_right(length);
    } else {
        order[from..to + length].rotate_left(length);
    }
}
