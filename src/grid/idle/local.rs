//! Simulated annealing over the order of purchases.
//!
//! A *sweep* plays the order from its start, and at each place tries a few changes to what comes next. Most changes only
//! reorder a short stretch. After it both games own the same units, so they differ only in how far one is ahead, and
//! the rest need not be played. A change that adds or drops units, or whose lead is unclear, is played to the end.

use fastrand::Rng;

use super::payback::{LONGEST_ORDER, best_beginning, payback_order};
use super::sketch::{Attempt, Game, Sketch};
use crate::support::budget::Deadline;

/// The weights of the wait with which the payback player's orders are tried. The first is the plain rule.
const IMPATIENCES: [f64; 4] = [1.0, 0.5, 2.0, 0.0];
/// The changes that a sweep tries at each place, and in all at least.
const TRIES: usize = 4;
const FEWEST_TRIES: usize = 60;
/// The sweeps in the first cooling. Each later one is twice as long, up to the longest.
const FIRST_COOLING: usize = 2;
const LONGEST_COOLING: usize = 256;
/// The temperatures at which coolings start, in turn, as shares of the usual time between purchases so far.
const TEMPERATURES: [f64; 3] = [0.1, 0.3, 0.03];
/// A change that must be played to the end is tried as often as if the end were this many purchases away.
const CHEAP_ENDING: usize = 40;
/// The work between checks of the deadline.
const WORK_BETWEEN_CHECKS: usize = 20_000;
/// Looking for pointless units takes at most this much work.
const TIDYING_WORK: usize = 3_000_000;
/// Scores that differ by less than this share may be equal but for round-off.
const ROUND_OFF: f64 = 1e-13;

/// Its random numbers are seeded and its work is counted, so it takes the same course on every run.
pub struct LocalSearch<'a> {
    sketch: &'a Sketch<'a>,
    rng: Rng,
    start: Game,
    /// The order that is being changed, and the game at the place that the sweep has come to.
    order: Vec<usize>,
    game: Game,
    /// How that order ends, if it has been played to the end since it last changed.
    ending: Option<Ending>,
    /// What a change puts in place of the next stretch of the order.
    stretch: Vec<usize>,
    /// Room for the games with and without the change, and for building it.
    changed: Game,
    unchanged: Game,
    owned: Vec<f64>,
    moved: Vec<usize>,
    best: Vec<usize>,
    best_score: f64,
    coolings: usize,
    next_check: usize,
}

/// How an order ends at the horizon.
#[derive(Clone, Copy)]
struct Ending {
    score: f64,
    /// What a minute more would be worth.
    pace: f64,
}

/// A change: [`LocalSearch::stretch`] in place of so many entries.
#[derive(Clone, Copy)]
struct Change {
    replaced: usize,
    /// Whether the stretch has the same units as those entries.
    keeps_units: bool,
}

impl Ending {
    fn of(game: &Game, sketch: &Sketch) -> Self {
        let score = game.score(sketch);
        let mean_pace = score.max(1.0) / f64::from(sketch.horizon);
        Self { score, pace: game.income(sketch.grid.maximize).max(mean_pace) }
    }
}

impl<'a> LocalSearch<'a> {
    /// Starts from the payback player's order.
    pub fn new(sketch: &'a Sketch, deadline: Deadline) -> Self {
        let start = Game::new(sketch);
        let mut search = Self {
            sketch,
            rng: Rng::with_seed(1),
            order: Vec::new(),
            game: start.clone(),
            ending: None,
            stretch: Vec::new(),
            changed: start.clone(),
            unchanged: start.clone(),
            owned: start.owned.clone(),
            moved: Vec::new(),
            start,
            best: Vec::new(),
            best_score: -1.0,
            coolings: 0,
            next_check: 0,
        };
        search.adopt(&payback_order(sketch, IMPATIENCES[0], deadline));
        search
    }

    /// The best order so far.
    pub fn best(&self) -> &[usize] {
        &self.best
    }

    /// All its work so far, in purchases played.
    pub fn work(&self) -> usize {
        self.game.work + self.changed.work + self.unchanged.work
    }

    /// Takes an order, or a beginning of it, if that beats the best.
    pub fn adopt(&mut self, order: &[usize]) {
        let (beginning, score) = best_beginning(self.sketch, order, |game| {
            game.wait_until(self.sketch, self.sketch.horizon);
            game.score(self.sketch)
        });
        if score > self.best_score {
            self.best = beginning.to_vec();
            self.best_score = score;
        }
    }

    /// Heats the best order and lets it cool. Each call is longer than the last.
    pub fn cool(&mut self, deadline: Deadline) {
        if self.coolings == 1 {
            for &impatience in &IMPATIENCES[1..] {
                if !deadline.has_passed() {
                    self.adopt(&payback_order(self.sketch, impatience, deadline));
                }
            }
        }
        let sweeps = (FIRST_COOLING << self.coolings.min(16)).min(LONGEST_COOLING);
        let heat = TEMPERATURES[self.coolings % TEMPERATURES.len()];
        self.coolings += 1;
        self.order.clone_from(&self.best);
        for sweep in 1..=sweeps {
            let share_left = 1.0 - sweep as f64 / sweeps as f64;
            let goes_on = self.sweep(heat * share_left * share_left, deadline);
            let score = self.game.score(self.sketch);
            if score > self.best_score * (1.0 + ROUND_OFF) {
                self.best.clone_from(&self.order);
                self.best_score = score;
            }
            if !goes_on {
                return;
            }
        }
    }

    /// Drops the units of the best order without which it makes no less, latest first.
    pub fn tidy(&mut self) {
        let last_work = self.work() + TIDYING_WORK;
        // A unit is only kept for later ones if one of its kind comes later, so the last of each kind is the one to try.
        let mut is_needed = vec![false; self.sketch.units.len()];
        for place in (0..self.best.len()).rev() {
            if is_needed[self.best[place]] || self.work() > last_work {
                continue;
            }
            let component = self.best.remove(place);
            self.changed.restore(&self.start);
            let bought = self.changed.finish(self.sketch, &self.best);
            if bought < self.best.len() || self.changed.score(self.sketch) < self.best_score * (1.0 - ROUND_OFF) {
                self.best.insert(place, component);
                is_needed[component] = true;
            }
        }
    }

    /// Goes through the order once, and leaves `game` at its end. Returns whether time and work are left.
    fn sweep(&mut self, heat: f64, deadline: Deadline) -> bool {
        self.game.restore(&self.start);
        self.ending = None;
        let tries = TRIES.max(FEWEST_TRIES / (self.order.len() + 1));
        let mut goes_on = !self.sketch.for_sale.is_empty();
        let mut place = 0;
        loop {
            for _ in 0..tries {
                goes_on = goes_on && self.may_go_on(deadline);
                if goes_on {
                    self.try_change(place, heat * f64::from(self.game.minute) / (place + 1) as f64);
                }
            }
            match self.order.get(place) {
                Some(&next) if place < LONGEST_ORDER && self.game.buy(self.sketch, next) == Attempt::Bought => {
                    place += 1;
                }
                _ => break,
            }
        }
        self.order.truncate(place);
        self.game.wait_until(self.sketch, self.sketch.horizon);
        goes_on
    }

    fn may_go_on(&mut self, deadline: Deadline) -> bool {
        self.game.work += 1;
        if self.work() >= self.sketch.allowance {
            return false;
        }
        if self.work() < self.next_check {
            return true;
        }
        self.next_check = self.work() + WORK_BETWEEN_CHECKS;
        !deadline.has_passed()
    }

    /// Makes a random change at a place, and keeps it unless it loses too much time for the `temperature`.
    fn try_change(&mut self, place: usize, temperature: f64) {
        let Some(change) = self.propose(place) else { return };
        let left = self.order.len() - place;
        if !change.keeps_units && self.rng.usize(0..=left) > CHEAP_ENDING {
            return;
        }
        let Some(lead) = self.lead(place, change) else { return };
        if lead >= temperature * libm::log(1.0 - self.rng.f64()) {
            self.order.splice(place..place + change.replaced, self.stretch.iter().copied());
            self.ending = None;
        }
    }

    /// A number from 1 to `most`, each order of magnitude about as likely as another.
    fn distance(&mut self, most: usize) -> usize {
        let reach = 2 << self.rng.u32(0..=most.ilog2());
        self.rng.usize(1..=most.min(reach))
    }

    /// Fills `stretch` with a random change at a place. `None` if the one that it drew is impossible or changes nothing.
    fn propose(&mut self, place: usize) -> Option<Change> {
        self.stretch.clear();
        let left = self.order.len() - place;
        let any = self.sketch.for_sale[self.rng.usize(..self.sketch.for_sale.len())];
        match self.rng.u32(0..20) {
            0..7 if left > 1 => {
                let later = place + self.distance((left - 1).min(64));
                self.bring_forward(place, self.order[later])
            }
            7..13 if left > 1 => Some(self.put_off(place)),
            13 if left > 2 => {
                // Two neighbouring stretches trade places.
                let replaced = 1 + self.distance((left - 1).min(32));
                self.stretch.extend(&self.order[place..place + replaced]);
                self.stretch.rotate_left(self.rng.usize(1..replaced));
                Some(Change { replaced, keeps_units: true })
            }
            14 | 15 if left > 0 => {
                // One unit or a stretch is dropped.
                let replaced = if self.rng.bool() { 1 } else { self.distance(left) };
                Some(Change { replaced, keeps_units: false })
            }
            16 => {
                // A further unit is added, in place of up to two others.
                self.owned.copy_from_slice(&self.game.owned);
                let replaced = self.rng.usize(0..=left.min(2));
                let can_be_had = self.sketch.add_bundle(any, &mut self.owned, &mut self.stretch);
                can_be_had.then_some(Change { replaced, keeps_units: false })
            }
            _ => self.bring_forward(place, any),
        }
    }

    /// Buys one or a few units of a component next, with what they require. They leave their later places, if they
    /// have any.
    fn bring_forward(&mut self, place: usize, component: usize) -> Option<Change> {
        self.owned.copy_from_slice(&self.game.owned);
        if !self.sketch.add_bundle(component, &mut self.owned, &mut self.stretch) {
            return None;
        }
        while self.rng.u32(0..4) == 0 && self.sketch.add_bundle(component, &mut self.owned, &mut self.stretch) {}
        // From here on, `owned` counts the units that have yet to leave their later places.
        for (owned, before) in self.owned.iter_mut().zip(&self.game.owned) {
            *owned -= before;
        }
        let mut missing = self.stretch.len();
        let mut kept = self.stretch.len();
        let mut replaced = 0;
        for (offset, &entry) in self.order[place..].iter().enumerate() {
            if self.owned[entry] > 0.0 {
                self.owned[entry] -= 1.0;
                missing -= 1;
                replaced = offset + 1;
                kept = self.stretch.len();
            } else {
                self.stretch.push(entry);
            }
            if missing == 0 {
                break;
            }
        }
        self.game.work += self.stretch.len() / 16;
        self.stretch.truncate(kept);
        let is_new = self.stretch != self.order[place..place + replaced];
        // A unit from far ahead is seldom better here, and takes long to try.
        let is_worth_trying = missing > 0 || self.rng.usize(0..=replaced) <= CHEAP_ENDING;
        (is_new && is_worth_trying).then_some(Change { replaced, keeps_units: missing == 0 })
    }

    /// Moves the next unit to a later place. Now and then all of its kind on the way go with it, and what requires them.
    fn put_off(&mut self, place: usize) -> Change {
        let replaced = 1 + self.distance((self.order.len() - place - 1).min(64));
        let takes_others = self.rng.u32(0..3) == 0;
        let component = self.order[place];
        self.moved.clear();
        self.moved.push(component);
        for &entry in &self.order[place + 1..place + replaced] {
            let requires_moved =
                || self.sketch.units[entry].requires.iter().any(|(other, _)| self.moved.contains(other));
            if takes_others && (entry == component || requires_moved()) {
                self.moved.push(entry);
            } else {
                self.stretch.push(entry);
            }
        }
        self.stretch.extend(&self.moved);
        Change { replaced, keeps_units: true }
    }

    /// The minutes that a change gains. `None` if its own stretch breaks a rule.
    fn lead(&mut self, place: usize, change: Change) -> Option<f64> {
        let sketch = self.sketch;
        self.changed.restore(&self.game);
        let mut is_over = false;
        for &component in &self.stretch {
            match self.changed.buy(sketch, component) {
                Attempt::Bought => {}
                Attempt::Forbidden => return None,
                Attempt::TooLate => {
                    is_over = true;
                    break;
                }
            }
        }
        let mut next = place + change.replaced;
        if change.keeps_units
            && !is_over
            && let Some(lead) = self.early_lead(place, &mut next)
        {
            return Some(lead);
        }
        self.changed.finish(sketch, if is_over { &[] } else { &self.order[next..] });
        let before = *self.ending.get_or_insert_with(|| {
            self.unchanged.restore(&self.game);
            self.unchanged.finish(sketch, &self.order[place..]);
            Ending::of(&self.unchanged, sketch)
        });
        Some((self.changed.score(sketch) - before.score) / before.pace)
    }

    /// Plays on in both games until it is clear which is ahead, and moves `next` past what the changed one has bought.
    fn early_lead(&mut self, place: usize, next: &mut usize) -> Option<f64> {
        let Self { sketch, changed, unchanged, .. } = self;
        if sketch.has_consumers {
            return None;
        }
        unchanged.restore(&self.game);
        if self.order[place..*next].iter().any(|&component| unchanged.buy(sketch, component) != Attempt::Bought) {
            return None;
        }
        while let Some(&component) = self.order.get(*next) {
            let minutes_before = [changed.last_arrival(), unchanged.last_arrival()];
            if changed.buy(sketch, component) != Attempt::Bought {
                return None;
            }
            *next += 1;
            if unchanged.buy(sketch, component) != Attempt::Bought {
                return None;
            }
            // Once both have had to save up, it is their stocks that hold them back, and not their activations.
            if changed.minute > minutes_before[0] && unchanged.minute > minutes_before[1] {
                return lead_in_stocks(sketch, changed, unchanged);
            }
        }
        None
    }
}

/// The minutes by which one game is ahead of another with the same units, if every resource tells much the same.
fn lead_in_stocks(sketch: &Sketch, game: &Game, other: &Game) -> Option<f64> {
    let sooner = f64::from(other.minute) - f64::from(game.minute);
    let mut least = f64::INFINITY;
    let mut most = f64::NEG_INFINITY;
    for &resource in &sketch.useful {
        let income = game.income(resource);
        if income <= 0.0 {
            continue;
        }
        let mut surplus = game.stores[resource].stock - other.stores[resource].stock;
        if sketch.grid.earned && resource == sketch.grid.maximize {
            surplus = surplus.min(game.earned - other.earned);
        }
        least = least.min(sooner + surplus / income);
        most = most.max(sooner + surplus / income);
    }
    if least > most {
        // Nothing useful has an income.
        None
    } else if least >= 0.0 {
        Some(least)
    } else if most < 0.0 {
        Some(least.midpoint(most))
    } else {
        None
    }
}
