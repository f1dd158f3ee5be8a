//! The search at one horizon: local search for a good play, and by turns the exhaustive search for a proof.

use super::bound::upper_bound;
use super::exhaustive::{Exhaustive, Progress};
use super::local::LocalSearch;
use super::order::{Play, Scoring, order_of};
use super::sketch::Sketch;
use crate::grid::level::{Grid, Purchase, made_before};
use crate::grid::replay::play;
use crate::grid::rules::Failure;
use crate::support::budget::Deadline;

/// In each turn the exhaustive search gets this many times the work of the local search, and at least so much.
const PROOF_SHARE: usize = 3;
const LEAST_PROOF_WORK: usize = 200_000;
/// Where the best play's units have more subsets than this, no proof is tried.
const MOST_SUBSETS: f64 = 1e8;

/// Where the search for a proof stands.
enum Proof<'a> {
    NotBegun,
    Going(Box<Exhaustive<'a>>),
    GivenUp,
}

/// The greatest score is always from that of `best` to `bound`.
pub struct IdleSearch<'a> {
    sketch: &'a Sketch<'a>,
    deadline: Deadline<'a>,
    scoring: Scoring,
    local: LocalSearch<'a>,
    /// The order of the local search that was last played by the rules.
    played: Vec<usize>,
    proof: Proof<'a>,
    proof_work: usize,
    pub best: Play,
    /// `None` while no bound is known.
    pub bound: Option<i128>,
}

impl<'a> IdleSearch<'a> {
    /// Starts from the best of the payback player's order, the known play and some `earlier` purchases. They are all
    /// played even if time is up.
    pub fn new(
        sketch: &'a Sketch,
        earlier: &[Purchase],
        scoring: Scoring,
        deadline: Deadline<'a>,
    ) -> Result<Self, Failure> {
        let Sketch { grid, horizon, .. } = *sketch;
        let mut search = Self {
            sketch,
            deadline,
            scoring,
            local: LocalSearch::new(sketch, deadline),
            played: Vec::new(),
            proof: Proof::NotBegun,
            proof_work: 0,
            best: Play::of_order(grid, &[], horizon)?,
            bound: None,
        };
        search.offer_purchases(&grid.known_play)?;
        search.offer_purchases(earlier)?;
        search.play_local_best()?;
        Ok(search)
    }

    /// Takes those of some purchases that are within the horizon if they are legal and better, and lets the local
    /// search go on from their order.
    pub fn offer_purchases(&mut self, purchases: &[Purchase]) -> Result<(), Failure> {
        let Sketch { grid, horizon, .. } = *self.sketch;
        let purchases = made_before(purchases, horizon);
        if purchases.is_empty() {
            return Ok(());
        }
        if let Some(end) = play(grid, purchases.iter().copied(), horizon)? {
            self.offer(Play { purchases: purchases.to_vec(), score: end.score(grid), minute: horizon });
        }
        self.local.adopt(&order_of(purchases));
        Ok(())
    }

    pub fn find_bound(&mut self) {
        self.bound = upper_bound(self.sketch.grid, self.sketch.horizon, self.deadline);
    }

    /// The best play's result.
    pub fn result(&self) -> i64 {
        self.sketch.grid.wide_result(self.best.score)
    }

    /// No play has a higher result. `i64::MAX` stands for no bound.
    pub fn result_bound(&self) -> i64 {
        self.bound.map_or(i64::MAX, |bound| self.sketch.grid.wide_result(bound))
    }

    /// Whether the result is unproven, and time is left.
    pub fn goes_on(&self) -> bool {
        self.result() < self.result_bound() && !self.deadline.has_passed()
    }

    /// Gives the local search one cooling.
    pub fn improve(&mut self) -> Result<(), Failure> {
        self.local.cool(self.deadline);
        self.play_local_best()
    }

    /// Gives the exhaustive search its share of the work so far, if it has a chance to finish.
    fn try_to_prove(&mut self) -> Result<(), Failure> {
        let Sketch { grid, horizon, .. } = *self.sketch;
        if matches!(self.proof, Proof::NotBegun) && subsets(grid, &self.best.purchases) <= MOST_SUBSETS {
            self.proof = Proof::Going(Exhaustive::new(grid, horizon, self.scoring)?.into());
        }
        let Proof::Going(exhaustive) = &mut self.proof else { return Ok(()) };
        self.proof_work = (self.proof_work + LEAST_PROOF_WORK).max(PROOF_SHARE * self.local.work());
        let progress = exhaustive.run(self.proof_work, self.deadline)?;
        let found = exhaustive.best();
        match progress {
            Progress::Finished => self.bound = Some(found.score),
            Progress::OutOfMemory => self.proof = Proof::GivenUp,
            Progress::Unfinished => {}
        }
        if found.score > self.best.score {
            self.local.adopt(&order_of(&found.purchases));
        }
        self.offer(found);
        Ok(())
    }

    /// Gives both searches a turn.
    pub fn take_turn(&mut self) -> Result<(), Failure> {
        self.improve()?;
        if self.goes_on() {
            self.try_to_prove()?;
        }
        Ok(())
    }

    fn offer(&mut self, play: Play) {
        if play.score > self.best.score {
            self.best = play;
        }
    }

    fn play_local_best(&mut self) -> Result<(), Failure> {
        if self.local.best() != self.played {
            self.local.tidy();
            self.played = self.local.best().to_vec();
            self.offer(Play::of_order(self.sketch.grid, &self.played, self.sketch.horizon)?);
        }
        Ok(())
    }

    /// Drops purchases from the best play, latest first, until dropping any other would break a rule or lower the
    /// result, or until the deadline.
    pub fn drop_pointless_purchases(&mut self) {
        let grid = self.sketch.grid;
        let least = grid.score_for(self.result());
        let Play { purchases, minute, .. } = &mut self.best;
        let mut before = usize::MAX;
        while purchases.len() < before {
            before = purchases.len();
            for place in (0..before).rev().take_while(|_| !self.deadline.has_passed()) {
                let others = purchases[..place].iter().chain(&purchases[place + 1..]).copied();
                if matches!(play(grid, others, *minute), Ok(Some(end)) if end.score(grid) >= least) {
                    purchases.remove(place);
                }
            }
        }
    }
}

/// How many different sets of units some purchases have among them. A proof looks at most of those, and far more.
fn subsets(grid: &Grid, purchases: &[Purchase]) -> f64 {
    let mut choices = vec![1.0; grid.components.len()];
    for purchase in purchases {
        choices[purchase.component] += 1.0;
    }
    choices.into_iter().product()
}
