//! What follows from a level's tables alone, and spares the search of minutes many positions.

use super::Grid;

/// The number of units from which a further one changes nothing but the stocks that pay for it, if there is one.
///
/// A fixed cap on what a component consumes has room for only so many runs. One that consumes nothing fills the fixed
/// caps on all that it produces, however empty the stocks, with only so many units.
pub fn saturation(grid: &Grid, index: usize) -> Option<i64> {
    let component = &grid.components[index];
    let gives = component.grants.iter().chain(&component.raises_cap).any(|&amount| amount > 0);
    if gives || !component.boosts.is_empty() || component.max.is_some() || component.rising_costs.is_some() {
        return None;
    }
    let units = match named(&component.consumes).next() {
        Some(_) => named(&component.consumes).filter_map(|(r, used)| Some(fixed_cap(grid, r)? / used)).min()?,
        None => named(&component.produces)
            .try_fold(0, |units, (r, made)| Some(((fixed_cap(grid, r)? + made - 1) / made).max(units)))?,
    };
    // Another component may require the first unit.
    Some(units.max(component.start).max(1))
}

/// A component that runs before every purchase, and keeps a stock so low that another cannot be paid for.
#[derive(Clone, Copy, Debug)]
pub struct Lockout {
    pub drain: usize,
    /// From so many active units of the drain.
    pub units: i64,
}

/// What can put a component out of reach for good.
///
/// Take a resource that it costs, with a fixed cap, and a drain that consumes nothing else and runs after all that
/// produces it. Either every unit of the drain runs, which leaves at most the cap less what they use, or less is left
/// than one of them uses. Units are never lost, so once both are below the cost they stay so.
pub fn lockouts(grid: &Grid, index: usize) -> Vec<Lockout> {
    let mut lockouts = Vec::new();
    for (resource, cost) in named(&grid.components[index].cost) {
        let Some(cap) = fixed_cap(grid, resource) else { continue };
        let later = grid.components.iter().enumerate().rev().take_while(|(_, other)| other.produces[resource] == 0);
        for (drain, other) in later.filter(|(_, other)| named(&other.consumes).count() == 1) {
            if let used @ 1.. = other.consumes[resource]
                && used <= cost
            {
                lockouts.push(Lockout { drain, units: (cap - cost).div_euclid(used) + 1 });
            }
        }
    }
    lockouts
}

/// For each resource, whether a play can do no worse with more of it.
///
/// That holds for one that nothing consumes. It also holds along the end of a chain: for a resource that pays for
/// nothing and feeds one component, all of whose inputs and products are of these two sorts and have no cap. The runs
/// that such a component has made by any minute only grow with what it has been given by then, and no other is affected.
pub fn harmless(grid: &Grid) -> Vec<bool> {
    let consumers = |resource: usize| grid.components.iter().filter(move |component| component.consumes[resource] > 0);
    let is_private = |resource: usize| match consumers(resource).count() {
        0 => true,
        count => count == 1 && resource != grid.maximize && grid.components.iter().all(|it| it.cost[resource] == 0),
    };
    let mut harmless: Vec<bool> = (0..grid.resources.len()).map(is_private).collect();
    loop {
        let is_spoilt = |&resource: &usize| {
            let mut touched = consumers(resource).flat_map(|it| named(&it.consumes).chain(named(&it.produces)));
            harmless[resource] && touched.any(|(other, _)| !harmless[other] || grid.resources[other].cap.is_some())
        };
        let Some(resource) = (0..harmless.len()).find(is_spoilt) else { return harmless };
        harmless[resource] = false;
    }
}

fn named(table: &[i64]) -> impl Iterator<Item = (usize, i64)> {
    table.iter().copied().enumerate().filter(|&(_, amount)| amount > 0)
}

fn fixed_cap(grid: &Grid, resource: usize) -> Option<i64> {
    grid.resources[resource].cap.filter(|_| grid.components.iter().all(|component| component.raises_cap[resource] == 0))
}
