//! A grid and a horizon, laid out for the solver.
//!
//! The solver looks at a game just after a production step, when the player is about to choose. From there play goes
//! in *rounds*: one minute's activations, then the next minute's production step. A horizon of `n` minutes has
//! `n - 1` rounds, since an activation in the last minute can only cost.
//!
//! A position is its stocks and its *fleet*: the active units of each component, then for each component a queue
//! whose slot `j` counts the units that first run `j` rounds after this one.

use std::ops::Range;

use super::{Component, Grid};

/// The amounts of a table that are not zero, each with its resource.
pub type Amounts = Vec<(usize, i64)>;

/// A component, with its tables made sparse.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub cost: Amounts,
    pub consumes: Amounts,
    pub produces: Amounts,
    /// `produces` less `consumes`.
    pub change: Amounts,
    /// At most the horizon, which is as good as never.
    pub delay: usize,
    /// Where its waiting units are in a fleet.
    pub queue: Range<usize>,
    /// False if no play can activate one.
    pub for_sale: bool,
    pub max: Option<i64>,
    /// Each at most once, so that no fee is charged twice.
    pub requires: Vec<usize>,
}

/// A position at the start of a round.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub stocks: &'a [i64],
    pub fleet: &'a [i64],
}

/// The points of a game at which quotas apply, as the number of rounds then left. The first is the end.
pub const MARKS: [usize; 2] = [0, 5];

/// How many units of a component, active or waiting, a play has at a mark.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub least: i64,
    pub most: i64,
}

/// One question for the solver.
#[derive(Clone, Debug)]
pub struct Model<'a> {
    pub grid: &'a Grid,
    pub rounds: usize,
    pub activations: usize,
    pub recipes: Vec<Recipe>,
    /// The plays that the question is about, by component and mark. At first that is all of them.
    pub quotas: Vec<[Quota; MARKS.len()]>,
    pub caps: Vec<Option<i64>>,
    /// For each resource, whether some component consumes it. Only those stocks decide which units run.
    pub consumed: Vec<bool>,
}

impl<'a> Model<'a> {
    pub fn new(grid: &'a Grid, horizon: u32) -> Self {
        let sparse = |table: &[i64]| table.iter().copied().enumerate().filter(|&(_, amount)| amount != 0).collect();
        let mut end = grid.components.len();
        let recipes = grid.components.iter().map(|component| {
            let for_sale = component.max != Some(component.start) && grid.activations_per_minute > 0;
            let delay = if for_sale { component.delay.min(horizon) as usize } else { 0 };
            let queue = end..end + delay + 1;
            end = queue.end;
            let change: Vec<i64> = component.produces.iter().zip(&component.consumes).map(|(a, b)| a - b).collect();
            Recipe {
                cost: sparse(&component.cost),
                consumes: sparse(&component.consumes),
                produces: sparse(&component.produces),
                change: sparse(&change),
                delay,
                queue,
                for_sale,
                max: component.max,
                requires: (0..grid.components.len()).filter(|other| component.requires.contains(other)).collect(),
            }
        });
        let quota = |component: &Component| {
            let most = component.start + i64::from(grid.activations_per_minute) * i64::from(horizon);
            [Quota { least: component.start, most: component.max.map_or(most, |max| max.min(most)) }; MARKS.len()]
        };
        Self {
            grid,
            quotas: grid.components.iter().map(quota).collect(),
            rounds: horizon as usize - 1,
            activations: grid.activations_per_minute as usize,
            recipes: recipes.collect(),
            caps: grid.resources.iter().map(|resource| resource.cap).collect(),
            consumed: (0..grid.resources.len()).map(|r| grid.components.iter().any(|c| c.consumes[r] > 0)).collect(),
        }
    }

    pub fn with_quota(&self, component: usize, mark: usize, quota: Quota) -> Self {
        let mut model = self.clone();
        model.quotas[component][mark] = quota;
        model
    }

    pub fn resources(&self) -> usize {
        self.caps.len()
    }

    pub fn goal(&self) -> usize {
        self.grid.maximize
    }

    /// The most that the goal's stock can be without passing `bound`. If it only ever changes by twos, say, it keeps
    /// the parity that it starts with.
    pub fn attainable(&self, bound: i64) -> i64 {
        let (start, step) = (self.grid.resources[self.goal()].start, self.goal_step());
        if bound == i64::MAX { bound } else { bound - (bound - start).rem_euclid(step) }
    }

    /// A number that divides the difference between any two results.
    pub fn goal_step(&self) -> i64 {
        let goal = self.goal();
        let changes = self.grid.components.iter().flat_map(|c| [c.cost[goal], c.produces[goal] - c.consumes[goal]]);
        let to_cap = self.caps[goal].map(|cap| cap - self.grid.resources[goal].start);
        changes.chain(to_cap).fold(0, |a, b| gcd(a, b.abs())).max(1)
    }

    /// The most that one run adds to the goal, which is the scale on which bounds differ.
    pub fn grain(&self) -> f64 {
        self.grid.components.iter().map(|component| component.produces[self.goal()]).fold(1, i64::max) as f64
    }

    pub fn fleet_len(&self) -> usize {
        self.recipes.last().map_or(0, |recipe| recipe.queue.end)
    }

    /// The minute of the production step that leaves `left` rounds to play.
    pub fn minute(&self, left: usize) -> u32 {
        (self.rounds + 1 - left) as u32
    }

    /// Active and waiting units of a component.
    pub fn owned(&self, fleet: &[i64], component: usize) -> i64 {
        fleet[component] + fleet[self.recipes[component].queue.clone()].iter().sum::<i64>()
    }

    /// A component's quotas that are still ahead when `left` rounds remain, each with the rounds until then.
    fn quotas_ahead(&self, component: usize, left: usize) -> impl Iterator<Item = (Quota, usize)> {
        let ahead = self.quotas[component].into_iter().zip(MARKS).filter(move |&(_, mark)| mark < left);
        ahead.map(move |(quota, mark)| (quota, left - mark))
    }

    /// Whether a component's quotas and its `requires` allow another unit just now.
    pub fn allows(&self, fleet: &[i64], component: usize, left: usize) -> bool {
        let owned = self.owned(fleet, component);
        self.quotas_ahead(component, left).all(|(quota, _)| owned < quota.most)
            && self.recipes[component].requires.iter().all(|&required| fleet[required] > 0)
    }

    /// Whether a fleet falls short of a quota that is due when `left` rounds remain.
    pub fn falls_short(&self, fleet: &[i64], left: usize) -> bool {
        let short = |mark: usize| (0..self.recipes.len()).any(|c| self.owned(fleet, c) < self.quotas[c][mark].least);
        MARKS.iter().position(|&mark| mark == left).is_some_and(short)
    }

    /// Moves every queue on by a round.
    pub fn advance(&self, fleet: &mut [i64]) {
        for (component, recipe) in self.recipes.iter().enumerate() {
            let Range { start, end } = recipe.queue;
            fleet[component] += fleet[start];
            if recipe.delay > 0 {
                fleet.copy_within(start + 1..end, start);
            }
            fleet[end - 1] = 0;
        }
    }

    /// A stock after `runs` units each changed it by `change`, or `None` if that overflows.
    #[inline]
    pub fn changed(&self, resource: usize, stock: i64, runs: i64, change: i64) -> Option<i64> {
        // Units and amounts are each near 10^9 at most, so only the sum can overflow.
        let after = stock.checked_add(runs * change);
        self.caps[resource].map_or(after, |cap| Some(after.map_or(cap, |after| after.min(cap))))
    }

    /// For each component, how many units must run in every later production step, whatever the player does.
    ///
    /// Units are never lost, so what the active ones surely make is there to be consumed, less the most that those
    /// earlier in line could take. The first sweep finds what any production step leaves behind, the second what
    /// must run on that, supposing that activations spend all that they can.
    pub fn forced_runs(&self, fleet: &[i64], forced: &mut [i64]) {
        let mut sure = [0; crate::limits::GRID_PARTS];
        for _sweep in 0..2 {
            for &(resource, _) in self.recipes.iter().filter(|recipe| recipe.for_sale).flat_map(|recipe| &recipe.cost) {
                sure[resource] = 0;
            }
            for (component, recipe) in self.recipes.iter().enumerate() {
                let runs = recipe.runs(fleet[component], &sure);
                forced[component] = runs;
                for &(resource, amount) in &recipe.consumes {
                    let most = self.quotas[component][0].most * amount;
                    sure[resource] = (sure[resource] - most).max(0);
                }
                for &(resource, amount) in &recipe.produces {
                    sure[resource] = self.changed(resource, sure[resource], runs, amount).unwrap_or(i64::MAX);
                }
            }
        }
    }
}

impl Recipe {
    /// Whether the stocks cover the cost of a unit.
    #[inline]
    pub fn is_paid_by(&self, stocks: &[i64]) -> bool {
        self.cost.iter().all(|&(resource, amount)| stocks[resource] >= amount)
    }

    /// How many of `active` units the stocks can pay to run.
    #[inline]
    pub fn runs(&self, active: i64, stocks: &[i64]) -> i64 {
        affordable(&self.consumes, active, stocks)
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// How many times, up to `wanted`, the stocks can pay `amounts`.
#[inline]
pub fn affordable(amounts: &Amounts, wanted: i64, stocks: &[i64]) -> i64 {
    // Multiplying first spares most of the divisions.
    amounts.iter().fold(wanted, |n, &(r, amount)| if stocks[r] >= n * amount { n } else { stocks[r] / amount })
}
