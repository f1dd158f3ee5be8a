//! How a long run feels to play: when each thing is first bought, the longest wait, and what is never bought.

use super::level::Purchase;
use super::replay::GridReplay;
use super::rules::Illegal;

/// A run of at least so many minutes is told by its pacing.
pub const LONG_RUN: u32 = 600;

pub struct Pacing {
    /// The first purchase of each component that is bought, in order.
    pub firsts: Vec<Purchase>,
    /// The longest stretch that ends in a purchase, if there is any purchase.
    pub longest_wait: Option<Wait>,
    /// The minute of the last purchase, or 0.
    pub last_minute: u32,
    /// The components for sale that are never bought, and could not be as the run ends, for want of what they require
    /// or because they cost more than the run has had in all.
    pub out_of_reach: Vec<usize>,
    /// The other components for sale that are never bought.
    pub passed_over: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Wait {
    /// The minute of the purchase before, or 0.
    pub since: u32,
    pub until: Purchase,
}

impl Wait {
    pub fn minutes(self) -> u32 {
        self.until.minute - self.since
    }
}

impl Pacing {
    pub fn of(run: &GridReplay<'_>) -> Self {
        let components = &run.level.components;
        let mut firsts = Vec::new();
        let mut is_bought = vec![false; components.len()];
        let mut longest_wait: Option<Wait> = None;
        let mut last_minute = 0;
        for purchase in run.purchases() {
            if !std::mem::replace(&mut is_bought[purchase.component], true) {
                firsts.push(purchase);
            }
            let wait = Wait { since: last_minute, until: purchase };
            if longest_wait.is_none_or(|longest| wait.minutes() > longest.minutes()) {
                longest_wait = Some(wait);
            }
            last_minute = purchase.minute;
        }
        let had = all_that_was_had(run);
        let is_for_sale = |index: usize| components[index].max != Some(components[index].start);
        let never = (0..components.len()).filter(|&index| is_for_sale(index) && !is_bought[index]);
        let (out_of_reach, passed_over) = never.partition(|&index| is_out_of_reach(run, index, &had));
        Self { firsts, longest_wait, last_minute, out_of_reach, passed_over }
    }
}

/// For each resource, its starting stock and all that the run produced or was granted.
fn all_that_was_had(run: &GridReplay<'_>) -> Vec<f64> {
    let level = run.level;
    let mut had: Vec<f64> = level.resources.iter().map(|resource| resource.start as f64).collect();
    let ends = run.events.iter().skip(1).map(|event| event.number).chain([run.length() + 1]);
    for (event, end) in run.events.iter().zip(ends) {
        for (resource, had) in had.iter_mut().enumerate() {
            *had += event.resources[resource].income as f64 * f64::from(end - event.number);
            *had += event.activated.iter().map(|&unit| level.components[unit].grants[resource] as f64).sum::<f64>();
        }
    }
    had
}

fn is_out_of_reach(run: &GridReplay<'_>, index: usize, had: &[f64]) -> bool {
    if run.level.components[index].requires.iter().any(|&(other, units)| run.end.active[other] < units) {
        return true;
    }
    match run.end.price(run.level, index) {
        Ok(price) => price.iter().any(|&(resource, cost)| cost as f64 > had[resource]),
        Err(illegal) => illegal == Illegal::TooDear,
    }
}
