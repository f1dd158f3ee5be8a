//! An order of purchases played by the rules themselves: each unit is bought as early as they allow.

use crate::grid::level::{Grid, Purchase};
use crate::grid::rules::{Failure, GridState, Illegal};

/// Which of a play's amounts of the goal is its score.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scoring {
    /// That of the last minute.
    End,
    /// The highest of any minute.
    Peak,
}

/// Legal purchases, and the amount of the goal that they have in a minute after the last of them.
#[derive(Clone, Debug)]
pub struct Play {
    pub purchases: Vec<Purchase>,
    pub score: i128,
    pub minute: u32,
}

impl Play {
    /// Plays an order to the horizon. It ends at the first unit that cannot be had in time to run.
    pub fn of_order(grid: &Grid, order: &[usize], horizon: u32) -> Result<Self, Failure> {
        let mut state = GridState::new(grid);
        state.produce(grid)?;
        let mut purchases = Vec::new();
        for &component in order {
            if !buy_soonest(grid, &mut state, component, horizon)? {
                break;
            }
            purchases.push(Purchase { minute: state.minute, component });
        }
        state.wait_until(grid, horizon)?;
        Ok(Self { purchases, score: state.score(grid), minute: horizon })
    }
}

/// The components of some purchases, without their minutes.
pub fn order_of(purchases: &[Purchase]) -> Vec<usize> {
    purchases.iter().map(|purchase| purchase.component).collect()
}

/// Waits until a unit can be bought, and buys it. Returns whether that was in time for it to run.
pub fn buy_soonest(grid: &Grid, state: &mut GridState, component: usize, horizon: u32) -> Result<bool, Failure> {
    let too_late = horizon.saturating_sub(grid.components[component].delay);
    while state.minute < too_late {
        let wait = match state.activate(grid, component) {
            Ok(()) => return Ok(true),
            Err(Illegal::Unpriced(failure)) => return Err(failure),
            Err(Illegal::AtMax) => return Ok(false),
            Err(Illegal::TooMany) if grid.activations_per_minute == 0 => return Ok(false),
            Err(Illegal::TooMany) => 1,
            Err(Illegal::CannotPay { .. }) if grid.has_consumers() => 1,
            Err(Illegal::CannotPay { resource, cost }) => minutes_to_stock(grid, state, resource, cost),
            Err(Illegal::Requires { .. } | Illegal::TooDear) => u32::MAX,
        };
        // An arrival may change what is possible.
        let minute = state.minute.saturating_add(wait).min(state.next_arrival().unwrap_or(u32::MAX));
        if minute >= too_late {
            break;
        }
        state.wait_until(grid, minute)?;
    }
    Ok(false)
}

/// The minutes until a stock has grown to an amount, at the present income and cap. `u32::MAX` stands for never.
pub fn minutes_to_stock(grid: &Grid, state: &GridState, resource: usize, amount: i128) -> u32 {
    if amount <= state.stocks[resource] {
        return 0;
    }
    if amount > state.cap(grid, resource) {
        return u32::MAX;
    }
    minutes_to_make(amount - state.stocks[resource], state.income[resource])
}

/// The minutes in which an income makes an amount above 0. `u32::MAX` stands for never.
fn minutes_to_make(amount: i128, income: i128) -> u32 {
    if income == 0 { u32::MAX } else { ((amount - 1) / income + 1).try_into().unwrap_or(u32::MAX) }
}

/// The first minute up to the horizon in which legal purchases have a `score`, before that minute's own purchases.
pub fn first_meeting(grid: &Grid, purchases: &[Purchase], score: i128, horizon: u32) -> Option<u32> {
    let mut state = GridState::new(grid);
    let mut purchases = purchases.iter().peekable();
    while state.score(grid) < score {
        while let Some(purchase) = purchases.next_if(|purchase| purchase.minute == state.minute) {
            state.activate(grid, purchase.component).ok()?;
        }
        if state.minute >= horizon {
            return None;
        }
        let wait = if state.minute == 0 || grid.has_consumers() {
            1
        } else if grid.earned {
            minutes_to_make(score - state.earned, state.income[grid.maximize])
        } else {
            minutes_to_stock(grid, &state, grid.maximize, score)
        };
        let events = [state.next_arrival(), purchases.peek().map(|purchase| purchase.minute), Some(horizon)];
        let minute = events.into_iter().flatten().fold(state.minute.saturating_add(wait), u32::min);
        state.wait_until(grid, minute).ok()?;
    }
    Some(state.minute)
}
