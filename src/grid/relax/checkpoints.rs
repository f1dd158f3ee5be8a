//! The moments in a round at which a stock can touch zero or its cap.
//!
//! Units run in file order, so one that is ahead of its supplier lives on the last minute's stock. Checking stocks
//! only between minutes would hand it a minute's head start.

use std::collections::HashSet;

use crate::grid::level::Amounts;
use crate::grid::model::Model;

/// With more than this, a round of the linear program would be too large to solve.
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
    /// The same, where the next round's first check would imply it, so that only the last round needs it.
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
        let events = events(model, resource);
        for (index, &(moment, gains)) in events.iter().enumerate() {
            let last = index + 1 == events.len();
            let gains_next = events[(index + 1) % events.len()].1;
            let check = match (gains, gains_next) {
                (false, true) => Some(Check::Floor),
                (false, false) if last => Some(Check::LastFloor),
                (true, _) if last || !gains_next => model.caps[resource].map(Check::Cap),
                _ => None,
            };
            all.extend(check.map(|check| Checkpoint { moment, resource, check }));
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

/// The moments at which a stock changes, each with whether it gains.
fn events(model: &Model, resource: usize) -> Vec<(usize, bool)> {
    let names = |amounts: &Amounts| amounts.iter().any(|&(named, _)| named == resource);
    let paid = model.recipes.iter().any(|recipe| recipe.for_sale && names(&recipe.cost));
    let mut events = Vec::from_iter(paid.then_some((PAYING, false)));
    events.extend(model.recipes.iter().any(|recipe| names(&recipe.grants)).then_some((GRANTING, true)));
    for (component, recipe) in model.recipes.iter().enumerate() {
        events.extend(names(&recipe.consumes).then_some((consuming(component), false)));
        events.extend(names(&recipe.produces).then_some((producing(component), true)));
    }
    events
}
