//! A bound for games in which the goal buys more of itself at growing costs.
//!
//! Let time be continuous, and drop every limit but the goal's cost and each `max`. Saving up `cost` at an income of
//! `x` then takes `cost / x`, so a play that ends with the income `y` and the result `w` has
//!
//! ```text
//! rounds left + stock / income  ≥  Σ cost / x  +  w / y  =  M(y) − M(income) − Σ lead  +  w / y
//! ```
//!
//! for any [`Clock`] `M`, where a purchase's *lead* is the time by which it beats that clock. Components that boost one
//! another form a *family*. For each family, dynamic programming finds the greatest sum of leads from any numbers owned
//! and any income, as if the other families could supply whatever income suits it. That bounds `w` for each `y`.
//!
//! It also puts a ceiling on `y` in any play that beats a known result. Purchases above the ceiling then leave the
//! tables, which lowers it again. Without that, the leads of buildings that no play can afford would swamp the bound.

use super::clock::{Clock, Investment};
use super::economy::Economy;
use crate::grid::model::Model;
use crate::grid::recipe::amount_of;
use crate::grid::simulation::BuildPlan;
use crate::support::budget::Deadline;

/// The most entries in the tables of all families together.
const ENTRIES: usize = 500_000;
/// The fewest and the most bands of income in a table.
const FEWEST_BANDS: usize = 24;
const MOST_BANDS: usize = 256;
/// The first tables have bands up to this many times the plan's last income.
const FIRST_REACH: f64 = 2.0;
/// Later tables have bands up to the ceiling, or up to this many times the plan's last income if that is less.
const REACH: f64 = 30.0;
/// The tables are made again while that lowers the ceiling to this share or less.
const PROGRESS: f64 = 0.9;
/// The number of incomes at which the final result is tabulated.
const ENDINGS: usize = 4096;
/// A share of the time, and of the result, that is far more than round-off can lose.
const MARGIN: f64 = 1e-8;

/// The bound's tables.
pub struct Payback {
    clock: Clock,
    families: Vec<Family>,
    bands: Bands,
    /// Points on a convex curve, by rising time. The chords between them lie above it.
    endings: Vec<Ending>,
    /// The tables leave out plays that end with no more than this.
    known: i64,
}

/// A time `M(y) + w / y`, and the greatest result `w` that it allows at any final income `y`.
#[derive(Clone, Copy)]
struct Ending {
    time: f64,
    result: f64,
}

/// Ranges of income, each a fixed factor above the last. The last has no end.
#[derive(Clone, Copy)]
struct Bands {
    least: f64,
    log_width: f64,
    count: usize,
}

impl Bands {
    fn new(least: f64, most: f64, count: usize) -> Self {
        Self { least, log_width: (most / least).ln() / count as f64, count }
    }

    fn start(self, band: usize) -> f64 {
        if band == self.count { f64::INFINITY } else { self.least * (self.log_width * band as f64).exp() }
    }

    /// A band that starts at or below `income`.
    #[inline]
    fn of(self, income: f64) -> usize {
        (((income / self.least).ln() / self.log_width - 1e-9) as usize).min(self.count - 1)
    }
}

/// Components that boost one another. A *state* says how many units of each have been bought, as one number.
struct Family {
    members: Vec<Member>,
    /// For each state, what the family makes of the goal in a round.
    incomes: Vec<f64>,
    /// For each state and band, the greatest sum of leads.
    leads: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Member {
    component: usize,
    /// The most units that are worth buying.
    most: usize,
    /// What one unit adds to the number of a state.
    stride: usize,
}

impl Member {
    fn bought_in(self, state: usize) -> usize {
        state / self.stride % (self.most + 1)
    }
}

impl Payback {
    /// The bound that is tightest near `plan`, which ends with the stock `result`. `None` if the tables would be too
    /// large, a unit grants the goal, the plan makes nothing, or time runs out.
    pub fn new(model: &Model, plan: &BuildPlan, result: i64, deadline: Deadline) -> Option<Self> {
        if model.recipes.iter().any(|recipe| amount_of(&recipe.grants, model.goal()) > 0) {
            return None;
        }
        let families = families(model)?;
        let states: usize = families.iter().map(|family| family.incomes.len()).sum();
        let Growth { first_income, investments, last_income } = Growth::of(model, plan)?;
        if !(1.0..=1e20).contains(&last_income) || states * FEWEST_BANDS > ENTRIES {
            return None;
        }
        let least_income = first_income.max(1.0);
        let clock = Clock::new(&investments, last_income, result.max(1) as f64);
        let endings = endings(&clock, least_income, last_income);
        let bands = Bands::new(least_income, FIRST_REACH * last_income, (ENTRIES / states.max(1)).min(MOST_BANDS));
        Self { clock, families, bands, endings, known: result }.with_tables(model, last_income, deadline)
    }

    /// Fills the families' tables, again and again while that lowers the ceiling on the income.
    fn with_tables(mut self, model: &Model, last_income: f64, deadline: Deadline) -> Option<Self> {
        let start = Economy::new(model).ok()?;
        let mut ceiling = f64::MAX;
        loop {
            for family in &mut self.families {
                family.leads = family.tabulate(model, &self.clock, self.bands, ceiling, deadline)?;
            }
            let Some(time) = self.time(model, &start) else { return Some(self) };
            let new_ceiling = self.clock.highest_income(self.known as f64, time, last_income);
            if new_ceiling > PROGRESS * ceiling {
                return Some(self);
            }
            ceiling = new_ceiling;
            self.bands = Bands::new(self.bands.least, ceiling.min(REACH * last_income), self.bands.count);
        }
    }

    /// No play from here ends with more.
    #[inline]
    pub fn bound(&self, model: &Model, at: &Economy) -> i64 {
        let Some(time) = self.time(model, at) else { return i64::MAX };
        let next = self.endings.partition_point(|ending| ending.time < time);
        let Some(&above) = self.endings.get(next) else { return i64::MAX };
        let mut result = above.result;
        if next > 0 {
            let below = self.endings[next - 1];
            result = below.result + (above.result - below.result) * (time - below.time) / (above.time - below.time);
        }
        ((result * (1.0 + MARGIN)) as i64).max(self.known)
    }

    /// The most that `M(y) + w / y` can be in a play from here, if the tables cover this position.
    #[inline]
    fn time(&self, model: &Model, at: &Economy) -> Option<f64> {
        let mut income = 0.0;
        let mut states = [0; crate::support::limits::GRID_PARTS];
        for (family, state) in self.families.iter().zip(&mut states) {
            *state = family.state_of(model, at)?;
            income += family.incomes[*state];
        }
        if income < self.bands.least {
            return None;
        }
        let band = self.bands.of(income);
        let leads =
            self.families.iter().zip(states).map(|(family, state)| family.leads[state * self.bands.count + band]);
        let spare = (model.rounds - at.round) as f64 + at.stocks()[model.goal()] as f64 / income + leads.sum::<f64>();
        let allowed = self.clock.time(income);
        Some(spare + allowed + MARGIN * (spare + allowed.abs() + self.endings[ENDINGS].time))
    }
}

/// How the goal's income grows in a plan.
struct Growth {
    first_income: f64,
    /// The purchases that raise an income which is above zero.
    investments: Vec<Investment>,
    last_income: f64,
}

impl Growth {
    /// `None` if the plan buys a unit that no stock could pay for.
    fn of(model: &Model, plan: &BuildPlan) -> Option<Self> {
        let mut owned: Vec<i64> = model.recipes.iter().map(|recipe| recipe.start).collect();
        let first_income = income(model, 0..owned.len(), &owned);
        let mut investments = Vec::new();
        let mut before = first_income;
        for (_, component) in plan.purchases() {
            let cost = amount_of(model.recipes[component].next_cost(owned[component])?, model.goal()) as f64;
            owned[component] += 1;
            let after = income(model, 0..owned.len(), &owned);
            if before > 0.0 && after > before {
                investments.push(Investment { income: before, gain: after - before, cost });
            }
            before = after;
        }
        Some(Self { first_income, investments, last_income: before })
    }
}

/// The endings for final incomes from `least` up to a hundred times the plan's `last_income`.
fn endings(clock: &Clock, least: f64, last_income: f64) -> Vec<Ending> {
    let ending = |index: usize| {
        let income = least * (100.0 * last_income / least).powf(index as f64 / ENDINGS as f64);
        let price = clock.price(income);
        Ending { time: clock.time(income) + income * price, result: income * income * price }
    };
    (0..=ENDINGS).map(ending).collect()
}

/// What some components make of the goal in a round.
fn income(model: &Model, components: impl Iterator<Item = usize>, owned: &[i64]) -> f64 {
    let made = |component: usize| {
        let recipe = &model.recipes[component];
        let boosts = recipe.boosters.iter().map(|&(booster, factor)| (factor as f64).powi(owned[booster] as i32));
        let plain = owned[component] as f64 * amount_of(&recipe.produces, model.goal()) as f64;
        if plain > 0.0 { plain * boosts.product::<f64>() } else { 0.0 }
    };
    components.map(made).sum()
}

/// The families that bear on the goal's income, unless one has too many states.
fn families(model: &Model) -> Option<Vec<Family>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (component, recipe) in model.recipes.iter().enumerate() {
        if amount_of(&recipe.produces, model.goal()) == 0 {
            continue;
        }
        let mut group: Vec<usize> = recipe.boosters.iter().map(|&(booster, _)| booster).collect();
        group.push(component);
        let joined: Vec<_> = groups.extract_if(.., |other| other.iter().any(|member| group.contains(member))).collect();
        group.extend(joined.into_iter().flatten());
        group.sort_unstable();
        group.dedup();
        groups.push(group);
    }
    groups.iter().map(|group| Family::new(model, group)).collect()
}

/// The most units of a component that can be bought, less any that could never repay their cost. `None` if neither its
/// cost nor a `max` limits them.
fn most_bought(model: &Model, component: usize) -> Option<usize> {
    let recipe = &model.recipes[component];
    if recipe.max.is_none() && recipe.rising_costs.is_none() {
        return None;
    }
    let mut most = model.rounds * model.activations;
    if let Some(max) = recipe.max {
        most = most.min((max - recipe.start) as usize);
    }
    if let Some(costs) = &recipe.rising_costs {
        let boosts = !model.grid.components[component].boosts.is_empty();
        let earned = amount_of(&recipe.most_produced, model.goal()).saturating_mul(model.rounds as i64);
        most = most.min(costs.partition_point(|cost| boosts || amount_of(cost, model.goal()) < earned));
    }
    Some(most)
}

impl Family {
    /// `None` if it has too many states, or an income too large for the clock.
    fn new(model: &Model, components: &[usize]) -> Option<Self> {
        let mut members = Vec::new();
        let mut states = 1_usize;
        for &component in components {
            let most = most_bought(model, component)?;
            members.push(Member { component, most, stride: states });
            states = states.checked_mul(most + 1)?;
            if states * FEWEST_BANDS > ENTRIES {
                return None;
            }
        }
        let mut owned = vec![0; model.recipes.len()];
        let mut incomes = Vec::with_capacity(states);
        for state in 0..states {
            for member in &members {
                owned[member.component] = model.recipes[member.component].start + member.bought_in(state) as i64;
            }
            incomes.push(income(model, components.iter().copied(), &owned));
        }
        let is_moderate = incomes.iter().all(|&income| income < 1e24);
        is_moderate.then_some(Self { members, incomes, leads: Vec::new() })
    }

    /// The state of a position, unless it has more units than are worth buying.
    #[inline]
    fn state_of(&self, model: &Model, at: &Economy) -> Option<usize> {
        let mut state = 0;
        for &Member { component, most, stride } in &self.members {
            let bought = (at.owned()[component] - model.recipes[component].start) as usize;
            if bought > most {
                return None;
            }
            state += bought * stride;
        }
        Some(state)
    }

    /// The greatest sum of leads for each state and band, in plays whose income stays under `ceiling`. `None` if time
    /// runs out.
    fn tabulate(
        &self,
        model: &Model,
        clock: &Clock,
        bands: Bands,
        ceiling: f64,
        deadline: Deadline,
    ) -> Option<Vec<f64>> {
        let starts: Vec<f64> = (0..=bands.count).map(|band| bands.start(band)).collect();
        let mut leads = vec![0.0_f64; self.incomes.len() * bands.count];
        for state in (0..self.incomes.len()).rev() {
            if deadline.has_passed() {
                return None;
            }
            let row = state * bands.count;
            for &member in &self.members {
                let Some(cost) = next_cost(model, member, state) else { continue };
                let next_row = (state + member.stride) * bands.count;
                let gain = self.incomes[state + member.stride] - self.incomes[state];
                let best_income = clock.best_income(gain, cost, bands.least);
                for band in (0..bands.count).take_while(|&band| starts[band] <= ceiling - gain) {
                    let income = best_income.clamp(starts[band], starts[band + 1].min(ceiling - gain));
                    let lead = clock.lead(Investment { income, gain, cost });
                    let rest = leads[next_row + bands.of(starts[band] + gain).max(band)];
                    leads[row + band] = leads[row + band].max(lead + rest);
                }
            }
            // Other families can raise the income to any higher band.
            for entry in (row..row + bands.count - 1).rev() {
                leads[entry] = leads[entry].max(leads[entry + 1]);
            }
        }
        Some(leads)
    }
}

/// What a member's next unit costs in the goal, if one more is worth buying in this state.
fn next_cost(model: &Model, member: Member, state: usize) -> Option<f64> {
    let recipe = &model.recipes[member.component];
    let bought = member.bought_in(state);
    if bought >= member.most {
        return None;
    }
    Some(amount_of(recipe.next_cost(recipe.start + bought as i64)?, model.goal()) as f64)
}
