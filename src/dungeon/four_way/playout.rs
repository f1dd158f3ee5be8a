//! Plays a *priority order* of a board's choices: the hero always makes the first choice in it that is in reach and
//! possible.
//!
//! Every order gives a game, so that a poor one can be told from a worse one. Health may go below 0. A hero with no
//! possible choice forces a door or walks past an enemy, and that counts as a *fault*.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::board::{Board, Gate, PlaceId};
use crate::dungeon::graph::{MapEvent, START};
use crate::dungeon::{Aim, Dungeon, MaxHealth};
use crate::hero::foes::Strength;

/// Entries in the table of fights, past which it is emptied.
const MOST_ENTRIES: usize = 1 << 21;

/// How a game went.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// A game without any is legal and ends in an exit.
    pub faults: u32,
    /// All healing less all damage, as if there were no cap.
    balance: i64,
    lowest_balance: i64,
    /// How far below the cap a hero would be who had started at it.
    drawdown: i64,
    deepest_drawdown: i64,
}

impl Tally {
    #[inline]
    fn take_damage(&mut self, amount: i64) {
        self.balance -= amount;
        self.lowest_balance = self.lowest_balance.min(self.balance);
        self.drawdown = (self.drawdown + amount).max(0);
        self.deepest_drawdown = self.deepest_drawdown.max(self.drawdown);
    }

    /// The least health to start with, and by how much a fixed cap is too low.
    fn need(&self, max_health: MaxHealth) -> (i64, i64) {
        match max_health {
            MaxHealth::Unlimited => (1 - self.lowest_balance, 0),
            MaxHealth::Start => (1 + self.deepest_drawdown, 0),
            MaxHealth::Fixed(cap) => (1 - self.lowest_balance, (1 + self.deepest_drawdown - cap).max(0)),
        }
    }

    /// The health that the hero lacks at the worst time, and the health that they gain in all.
    pub fn lack_and_gain(&self, dungeon: &Dungeon) -> (i64, i64) {
        let (need, over_cap) = self.need(dungeon.max_health);
        match dungeon.aim {
            Aim::LeastHealth => (need + 2 * over_cap, self.balance),
            Aim::MostLeft(health) => {
                let gain = self.balance.min(dungeon.cap(health) - health - self.drawdown);
                ((need - health).max(over_cap), gain)
            }
        }
    }

    /// The game's cost, if it is a win.
    pub fn cost(&self, dungeon: &Dungeon) -> Option<i64> {
        let (need, over_cap) = self.need(dungeon.max_health);
        if self.faults > 0 || over_cap > 0 {
            return None;
        }
        let (lack, gain) = self.lack_and_gain(dungeon);
        match dungeon.aim {
            Aim::LeastHealth => Some(need),
            Aim::MostLeft(health) => (lack == 0).then_some(-health - gain),
        }
    }
}

/// The strengths that have come about, by number, with what follows from each as far as it has been asked for.
struct Strengths<'a> {
    dungeon: &'a Dungeon,
    known: IndexSet<Strength, FxBuildHasher>,
    /// A row for each strength: the damage of each enemy, and then the strength after each gain.
    table: Vec<i64>,
    enemies: usize,
    width: usize,
}

impl<'a> Strengths<'a> {
    const UNKNOWN: i64 = -2;
    const UNBEATABLE: i64 = -1;

    /// The hero's first strength has the number 0.
    fn new(dungeon: &'a Dungeon) -> Self {
        let enemies = dungeon.foes.enemies.len();
        let width = enemies + dungeon.foes.gains.len();
        Self {
            dungeon,
            known: [Strength::default()].into_iter().collect(),
            table: vec![Self::UNKNOWN; width],
            enemies,
            width,
        }
    }

    #[inline]
    fn damage(&mut self, strength: usize, enemy: usize) -> Option<i64> {
        let entry = strength * self.width + enemy;
        if self.table[entry] == Self::UNKNOWN {
            let Dungeon { foes, luck, confidence, .. } = self.dungeon;
            self.table[entry] =
                foes.damage(enemy, self.known[strength], *luck, *confidence).unwrap_or(Self::UNBEATABLE);
        }
        let damage = self.table[entry];
        (damage != Self::UNBEATABLE).then_some(damage)
    }

    #[inline]
    fn after(&mut self, strength: usize, gain: usize) -> usize {
        let entry = strength * self.width + self.enemies + gain;
        if self.table[entry] == Self::UNKNOWN {
            let (next, _) = self.known.insert_full(self.dungeon.foes.after(self.known[strength], gain));
            self.table.resize(self.known.len() * self.width, Self::UNKNOWN);
            self.table[entry] = next as i64;
        }
        self.table[entry] as usize
    }
}

/// How the hero can get to a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Not,
    /// By a one-way step, so that all else may be lost by going there.
    OneWay,
    BothWays,
}

/// What a game leaves behind.
#[derive(Clone, Default)]
pub struct Record {
    pub tally: Tally,
    /// The choices that were made, in order.
    pub played: Vec<u32>,
    /// For each choice that came within reach, the choice that brought it there. For any other, its parent.
    pub openers: Vec<u32>,
}

/// Plays one game after another, and keeps its memory between them.
pub struct Player<'a> {
    board: &'a Board<'a>,
    strengths: Strengths<'a>,
    parents: Vec<u32>,
    /// For each choice, its place in the order.
    ranks: Vec<u32>,
    /// A bit for the rank of each choice that is in reach and has not been made.
    ready: Vec<u64>,
    reach: Vec<Reach>,
    is_visited: Vec<bool>,
    spreading: Vec<PlaceId>,
    keys: Vec<u32>,
    purchases: Vec<u32>,
    spent: FixedBitSet,
    strength: usize,
    tally: Tally,
    /// The places that have been looked at in all games.
    pub work: u64,
}

impl<'a> Player<'a> {
    pub fn new(board: &'a Board<'a>) -> Self {
        Self {
            board,
            strengths: Strengths::new(board.dungeon),
            parents: board.places[..board.choices].iter().map(|place| place.parent as u32).collect(),
            ranks: vec![0; board.choices],
            ready: vec![0; board.choices.div_ceil(64)],
            reach: vec![Reach::Not; board.places.len()],
            is_visited: vec![false; board.places.len()],
            spreading: Vec::new(),
            keys: board.start_keys.clone(),
            purchases: board.no_purchases.clone(),
            spent: board.no_shared_things.clone(),
            strength: 0,
            tally: Tally::default(),
            work: 0,
        }
    }

    /// `order` has every choice once.
    pub fn play(&mut self, order: &[u32], record: &mut Record) {
        self.begin(order, record);
        loop {
            let Some(rank) = self.first_possible(order).or_else(|| self.force(order)) else {
                self.note_stranding(&record.played);
                break;
            };
            let choice = order[rank] as usize;
            self.ready[rank / 64] &= !(1 << (rank % 64));
            record.played.push(choice as u32);
            self.visit(choice);
            if self.board.places[choice].is_exit {
                break;
            }
            self.spread_from(choice, &mut record.openers);
        }
        record.tally = self.tally;
    }

    /// A stranded hero has one fault, and one more for each place that lay between them and an exit at their nearest.
    fn note_stranding(&mut self, played: &[u32]) {
        let nearest = played.iter().map(|&choice| self.board.places[choice as usize].distance).min().unwrap_or(0);
        self.tally.faults = self.tally.faults.saturating_add(nearest).saturating_add(1);
    }

    /// The latest place that any of these choices had in the order that was last played.
    pub fn last_rank(&self, choices: &[u32]) -> usize {
        choices.iter().map(|&choice| self.ranks[choice as usize]).max().unwrap_or(0) as usize
    }

    fn begin(&mut self, order: &[u32], record: &mut Record) {
        if self.strengths.table.len() > MOST_ENTRIES {
            self.strengths = Strengths::new(self.board.dungeon);
        }
        for (rank, &choice) in order.iter().enumerate() {
            self.ranks[choice as usize] = rank as u32;
        }
        self.ready.fill(0);
        self.reach.fill(Reach::Not);
        self.is_visited.fill(false);
        self.keys.copy_from_slice(&self.board.start_keys);
        self.purchases.fill(0);
        self.spent.clear();
        self.strength = 0;
        self.tally = Tally::default();
        self.work += 4 + order.len() as u64 / 16;
        self.make_ready(START);
        record.played.clear();
        record.openers.clone_from(&self.parents);
    }

    #[inline]
    fn make_ready(&mut self, choice: PlaceId) {
        let rank = self.ranks[choice] as usize;
        self.ready[rank / 64] |= 1 << (rank % 64);
    }

    #[inline]
    fn first_possible(&mut self, order: &[u32]) -> Option<usize> {
        self.first_ready(|player, rank| player.is_possible(order[rank] as usize))
    }

    /// The rank of the first choice in reach that is no purchase, at the price of a fault.
    fn force(&mut self, order: &[u32]) -> Option<usize> {
        let places = &self.board.places;
        let rank = self.first_ready(|_, rank| !matches!(places[order[rank] as usize].gate, Gate::Price(_)))?;
        self.tally.faults += 1;
        Some(rank)
    }

    #[inline]
    fn first_ready(&mut self, mut is_wanted: impl FnMut(&mut Self, usize) -> bool) -> Option<usize> {
        for word in 0..self.ready.len() {
            let mut bits = self.ready[word];
            while bits != 0 {
                let rank = 64 * word + bits.trailing_zeros() as usize;
                if is_wanted(self, rank) {
                    return Some(rank);
                }
                self.work += 1;
                bits &= bits - 1;
            }
        }
        None
    }

    #[inline]
    fn is_possible(&mut self, choice: PlaceId) -> bool {
        match self.board.places[choice].gate {
            Gate::Open => true,
            Gate::Door(colour, count) => self.keys[colour] >= count,
            Gate::Foe(enemy) => self.strengths.damage(self.strength, enemy).is_some(),
            Gate::Price(offer) => self.board.offers[offer].can_buy(&self.keys, &self.purchases),
            Gate::Several => self.can_get_through(choice),
        }
    }

    fn can_get_through(&mut self, choice: PlaceId) -> bool {
        let mut keys = self.keys.clone();
        let mut strength = self.strength;
        for thing in self.board.things(choice) {
            match thing.event {
                _ if thing.is_shared && self.spent[thing.number as usize] => {}
                MapEvent::Foe(enemy) if self.strengths.damage(strength, enemy).is_none() => return false,
                MapEvent::Gain(gain) => strength = self.strengths.after(strength, gain),
                event if !event.change_keys(&mut keys) => return false,
                _ => {}
            }
        }
        true
    }

    /// Lets all in a place act.
    #[inline]
    fn visit(&mut self, place: PlaceId) {
        let board = self.board;
        self.is_visited[place] = true;
        if let Gate::Price(offer) = board.places[place].gate {
            board.offers[offer].pay(&mut self.keys, &mut self.purchases);
        }
        for thing in board.things(place) {
            match thing.event {
                _ if thing.is_shared && self.spent.put(thing.number as usize) => {}
                MapEvent::Fight(damage) => self.tally.take_damage(damage),
                MapEvent::Potion(healing) => self.tally.take_damage(-healing),
                MapEvent::Foe(enemy) => {
                    self.tally.take_damage(self.strengths.damage(self.strength, enemy).unwrap_or(0));
                }
                MapEvent::Gain(gain) => self.strength = self.strengths.after(self.strength, gain),
                event => _ = event.change_keys(&mut self.keys),
            }
        }
    }

    /// Takes the rooms that a choice opens, and finds the choices that are then in reach.
    #[inline]
    fn spread_from(&mut self, choice: PlaceId, openers: &mut [u32]) {
        let board = self.board;
        if self.reach[choice] == Reach::OneWay {
            self.reach.fill(Reach::Not);
            self.ready.fill(0);
        }
        self.reach[choice] = Reach::BothWays;
        self.spreading.push(choice);
        while let Some(place) = self.spreading.pop() {
            self.work += 1;
            for link in board.links(place) {
                let next = link.to as usize;
                let reach = if link.is_two_way { self.reach[place] } else { Reach::OneWay };
                if self.reach[next] >= reach {
                    continue;
                }
                self.reach[next] = reach;
                if self.is_visited[next] {
                    self.spreading.push(next);
                } else if next < board.choices {
                    self.make_ready(next);
                    openers[next] = choice as u32;
                } else {
                    self.visit(next);
                    self.spreading.push(next);
                }
            }
        }
    }
}
