//! The moments in a round at which a stock can touch zero or its cap.
//!
//! Units run in file order, so one that is ahead of its supplier lives on the last minute's stock. Checking stocks
//! only between minutes would hand it a minute's head start.

use std::collections::HashSet;

use crate::grid::level::Amounts;
use crate::grid::model::Model;

/// With more checkpoints than this, a round of the linear program would be too large to solve.
const MOST_CHECKPOINTS: usize = 96;

/// A round's moments are numbered: paying costs, new units' grants, then each component's consuming and producing.
pub const PAYING: usize = 0;
pub const GRANTING: usize = 1;

pub fn consuming(component: usize) -> usize {
    2 * component + 2
}

pub fn producing(component: usize) -> usize {
    2 * component + 3
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// The stock is not negative.
    Floor,
    /// A floor that only the last round needs. In any other round, the next round's first check implies it.
    LastFloor,
    /// The stock is at most this, and what the active units raise it by.
    Cap(i64),
}

/// A check on a stock just after a moment.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    pub moment: usize,
    pub resource: usize,
    pub check: Check,
}

/// The troughs of every stock and the peaks of the capped ones, in order of moment.
pub fn checkpoints(model: &Model) -> Vec<Checkpoint> {
    let mut all = Vec::new();
    for resource in 0..model.resources() {
        let changes = changes(model, resource);
        for (index, change) in changes.iter().enumerate() {
            let is_last = index + 1 == changes.len();
            let next = changes[(index + 1) % changes.len()];
            let check = match (change.is_gain, next.is_gain) {
                (false, true) => Some(Check::Floor),
                (false, false) if is_last => Some(Check::LastFloor),
                (true, _) if is_last || !next.is_gain => model.caps[resource].map(Check::Cap),
                _ => None,
            };
            if let Some(check) = check {
                all.push(Checkpoint { moment: change.moment, resource, check });
            }
        }
    }
    if all.len() > MOST_CHECKPOINTS {
        // Any checkpoints give a true bound. The last of each kind for each resource will have to do.
        let mut seen = HashSet::new();
        all.reverse();
        all.retain(|checkpoint| seen.insert((checkpoint.resource, checkpoint.check)));
    }
    all.sort_by_key(|checkpoint| checkpoint.moment);
    all
}

/// A moment at which a stock can change.
#[derive(Clone, Copy)]
struct Change {
    moment: usize,
    is_gain: bool,
}

/// The changes that a round can make to a stock, in order.
fn changes(model: &Model, resource: usize) -> Vec<Change> {
    let is_in = |amounts: &Amounts| amounts.iter().any(|&(named, _)| named == resource);
    let mut changes = Vec::new();
    if model.recipes.iter().any(|recipe| recipe.for_sale && is_in(&recipe.cost)) {
        changes.push(Change { moment: PAYING, is_gain: false });
    }
    if model.recipes.iter().any(|recipe| is_in(&recipe.grants)) {
        changes.push(Change { moment: GRANTING, is_gain: true });
    }
    for (component, recipe) in model.recipes.iter().enumerate() {
        if is_in(&recipe.consumes) {
            changes.push(Change { moment: consuming(component), is_gain: false });
        }
        if is_in(&recipe.produces) {
            changes.push(Change { moment: producing(component), is_gain: true });
        }
    }
    changes
}
