//! What follows from a level's tables alone, and spares the search of minutes many positions.

use super::{Component, Grid};

/// The number of units from which a further one changes nothing but the stocks that pay for it, if there is one.
pub fn saturation(grid: &Grid, index: usize) -> Option<i64> {
    let component = &grid.components[index];
    let gives = component.grants.iter().chain(&component.raises_cap).any(|&amount| amount > 0);
    if gives || !component.boosts.is_empty() || component.max.is_some() || component.rising_costs.is_some() {
        return None;
    }
    let consumes_nothing = named(&component.consumes).next().is_none();
    let units = if consumes_nothing { units_that_fill_caps(grid, component)? } else { most_runs(grid, component)? };
    // Another component may require the first unit.
    Some(units.max(component.start).max(1))
}

/// The most runs in a minute that the fixed caps on a component's inputs have room for, if any input has one.
fn most_runs(grid: &Grid, component: &Component) -> Option<i64> {
    named(&component.consumes).filter_map(|(resource, used)| Some(fixed_cap(grid, resource)? / used)).min()
}

/// The units that fill the caps on all of a component's products in one minute, if each product has a fixed cap.
fn units_that_fill_caps(grid: &Grid, component: &Component) -> Option<i64> {
    let mut units = 0;
    for (resource, made) in named(&component.produces) {
        units = units.max((fixed_cap(grid, resource)? + made - 1) / made);
    }
    Some(units)
}

/// A component that runs before every purchase, and keeps a stock so low that another cannot be paid for.
#[derive(Clone, Copy, Debug)]
pub struct Lockout {
    pub drain: usize,
    /// The number of active units of the drain from which the lockout holds.
    pub units: i64,
}

/// What can put a component out of reach for good. Without this, half of the `capped` chains that were tried take over
/// four times as long to prove.
///
/// Take a resource that it costs, with a fixed cap, and a drain that consumes nothing else and runs after all that
/// produces it. Either every unit of the drain runs, which leaves at most the cap less what they use, or less is left
/// than one of them uses. Units are never lost, so once both are below the cost they stay so.
pub fn lockouts(grid: &Grid, index: usize) -> Vec<Lockout> {
    let mut lockouts = Vec::new();
    for (resource, cost) in named(&grid.components[index].cost) {
        let Some(cap) = fixed_cap(grid, resource) else { continue };
        for (drain, other) in grid.components.iter().enumerate().rev() {
            if other.produces[resource] != 0 {
                break;
            }
            let used = other.consumes[resource];
            if (1..=cost).contains(&used) && named(&other.consumes).count() == 1 {
                lockouts.push(Lockout { drain, units: (cap - cost).div_euclid(used) + 1 });
            }
        }
    }
    lockouts
}

/// For each resource, whether a play can do no worse with more of it.
///
/// That holds for a resource that nothing consumes. It also holds along the end of a chain. There a resource pays for
/// nothing and feeds only one component, whose inputs and products are all harmless and have no cap. More of it never
/// lowers the runs that this component has made by any minute, and no other component's runs can fall either.
pub fn harmless(grid: &Grid) -> Vec<bool> {
    let resources = 0..grid.resources.len();
    let mut harmless: Vec<bool> = resources.clone().map(|resource| may_be_harmless(grid, resource)).collect();
    while let Some(resource) = resources.clone().find(|&it| harmless[it] && feeds_harm(grid, it, &harmless)) {
        harmless[resource] = false;
    }
    harmless
}

/// Whether nothing consumes a resource, or it is good for nothing but to feed one component.
fn may_be_harmless(grid: &Grid, resource: usize) -> bool {
    match consumers(grid, resource).count() {
        0 => true,
        1 => resource != grid.maximize && grid.components.iter().all(|component| component.cost[resource] == 0),
        _ => false,
    }
}

/// Whether a consumer of a resource has an input or a product that is capped, or is not `harmless`.
fn feeds_harm(grid: &Grid, resource: usize, harmless: &[bool]) -> bool {
    let mut touched = consumers(grid, resource).flat_map(|it| named(&it.consumes).chain(named(&it.produces)));
    touched.any(|(other, _)| !harmless[other] || grid.resources[other].cap.is_some())
}

fn consumers(grid: &Grid, resource: usize) -> impl Iterator<Item = &Component> {
    grid.components.iter().filter(move |component| component.consumes[resource] > 0)
}

/// The resources that a table names, each with its amount.
fn named(table: &[i64]) -> impl Iterator<Item = (usize, i64)> {
    table.iter().copied().enumerate().filter(|&(_, amount)| amount > 0)
}

/// A resource's cap, if it has one that no unit raises.
fn fixed_cap(grid: &Grid, resource: usize) -> Option<i64> {
    let is_raised = grid.components.iter().any(|component| component.raises_cap[resource] != 0);
    if is_raised { None } else { grid.resources[resource].cap }
}
