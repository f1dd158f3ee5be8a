//! The earliest minute that meets a target, and the peak up to a minute.
//!
//! The quickest known play meets the target in some minute. The search then makes as much as it can by the minute
//! before. If that is enough, the play that it found is the new quickest; if its bound is too low, the minute is proven.

use super::order::{Play, Scoring, first_meeting, order_of};
use super::payback::{best_beginning, payback_order};
use super::search::IdleSearch;
use super::sketch::{Game, Sketch};
use crate::grid::level::{Grid, Purchase};
use crate::grid::rules::Failure;
use crate::support::budget::Deadline;

/// The quickest play that is known to have a score.
struct Quickest<'a> {
    grid: &'a Grid,
    horizon: u32,
    score: i128,
    minute: Option<u32>,
    purchases: Vec<Purchase>,
}

/// The first minute up to `horizon` that is known to meet a target, and whether all before it are ruled out. `best` are
/// the purchases of that horizon's best play.
pub fn earliest(grid: &Grid, target: i64, horizon: u32, best: &[Purchase], deadline: Deadline) -> (Option<u32>, bool) {
    let mut quickest =
        Quickest { grid, horizon, score: grid.score_for(target), minute: None, purchases: best.to_vec() };
    let is_proven = quickest.search(best, deadline).unwrap_or(false);
    (quickest.minute, is_proven)
}

impl Quickest<'_> {
    /// Returns whether its minute is proven.
    fn search(&mut self, best: &[Purchase], deadline: Deadline) -> Result<bool, Failure> {
        let sketch = Sketch::new(self.grid, self.horizon);
        for purchases in [best, &self.grid.known_play] {
            self.offer(purchases);
            self.offer_order(&sketch, &order_of(purchases))?;
        }
        self.offer_order(&sketch, &payback_order(&sketch, 1.0, deadline))?;
        // Each search is a turn longer than the last, so that early ones do not stop at gains of one minute.
        for least_turns in 1.. {
            let last_minute = self.minute.map_or(self.horizon, |minute| minute - 1);
            if last_minute == 0 {
                return Ok(true);
            }
            if deadline.has_passed() {
                break;
            }
            let sketch = Sketch::new(self.grid, last_minute);
            let mut search = IdleSearch::new(&sketch, &self.purchases, Scoring::Peak, deadline)?;
            search.find_bound();
            let mut turns = 0;
            while search.goes_on()
                && !self.is_ruled_out(&search)
                && (turns < least_turns || search.best.score < self.score)
            {
                search.take_turn()?;
                turns += 1;
            }
            self.offer(&search.best.purchases);
            self.offer_order(&sketch, &order_of(&search.best.purchases))?;
            if search.best.score < self.score {
                return Ok(self.is_ruled_out(&search));
            }
        }
        Ok(false)
    }

    fn is_ruled_out(&self, search: &IdleSearch) -> bool {
        search.bound.is_some_and(|bound| bound < self.score)
    }

    fn offer(&mut self, purchases: &[Purchase]) {
        if let Some(minute) = first_meeting(self.grid, purchases, self.score, self.horizon)
            && self.minute.is_none_or(|known| minute < known)
        {
            self.minute = Some(minute);
            self.purchases = purchases.to_vec();
        }
    }

    /// Offers the beginning of an order after which waiting meets the target soonest.
    fn offer_order(&mut self, sketch: &Sketch, order: &[usize]) -> Result<(), Failure> {
        let (beginning, _) = best_beginning(sketch, order, |game| -meeting_time(sketch, game, self.score as f64));
        self.offer(&Play::of_order(self.grid, beginning, sketch.horizon)?.purchases);
        Ok(())
    }
}

/// Roughly when a game that buys nothing more has a score.
fn meeting_time(sketch: &Sketch, game: &mut Game, score: f64) -> f64 {
    game.wait_until(sketch, game.last_arrival());
    while sketch.has_consumers && game.score(sketch) < score && game.minute < sketch.horizon {
        game.wait_until(sketch, game.minute + 1);
    }
    let goal = sketch.grid.maximize;
    if !sketch.grid.earned && game.stores[goal].cap < score {
        return f64::INFINITY;
    }
    let missing = score - game.score(sketch);
    f64::from(game.minute) + if missing > 0.0 { missing / game.income(goal) } else { 0.0 }
}

/// The highest result in any minute up to `last_minute`, as the best found and its bound. `best` are the purchases of
/// the best play at that horizon or a longer one.
pub fn peak(grid: &Grid, last_minute: u32, best: &[Purchase], deadline: Deadline) -> Result<[i64; 2], Failure> {
    let sketch = Sketch::new(grid, last_minute);
    let mut search = IdleSearch::new(&sketch, best, Scoring::Peak, deadline)?;
    search.find_bound();
    while search.goes_on() {
        search.take_turn()?;
    }
    Ok([search.result(), search.result_bound()])
}
