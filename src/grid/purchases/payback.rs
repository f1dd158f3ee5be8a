//! A bound for games in which the goal buys more of itself at growing costs.
//!
//! Let time be continuous, and drop every limit but the goal's cost and each `max`. Saving up `cost` at an income of `x`
//! then takes `cost / x`, so a play that ends with the income `y` and the result `w` has
//!
//! ```text
//! rounds left + stock / income  ≥  Σ cost / x  +  w / y  =  M(y) − M(income) − Σ lead  +  w / y
//! ```
//!
//! for any [`Clock`] `M`, where a purchase's *lead* is the time by which it beats that clock. Components that boost one
//! another form a *family*. For each, dynamic programming finds the greatest sum of leads from any numbers owned and any
//! income, as if the other families could supply whatever income suits it. That bounds `w` for each `y`.
//!
//! It also puts a ceiling on `y` in any play that beats a known result. Purchases above the ceiling then leave the tables,
//! which lowers it again. Without that, the leads of buildings that no play can afford would swamp the bound.

use super::clock::{Clock, Step};
use super::position::Position;
use crate::grid::game::Plan;
use crate::grid::model::Model;
use crate::grid::recipe::amount_of;

/// The tables have at most so many entries, in so many bands of income.
const ENTRIES: usize = 500_000;
const BANDS: std::ops::RangeInclusive<usize> = 24..=256;
/// The bands end at the ceiling, or at so many times the plan's last income: the first without a ceiling.
const FIRST_REACH: f64 = 2.0;
const REACH: f64 = 30.0;
/// The tables are made again while that lowers the ceiling to this share or less.
const PROGRESS: f64 = 0.9;
/// The incomes at which the final result is tabulated.
const ENDINGS: usize = 4096;
/// A share of the time, and of the result, that is far more than round-off can lose.
const MARGIN: f64 = 1e-8;

pub struct Payback {
    clock: Clock,
    families: Vec<Family>,
    bands: Bands,
    /// Rising times `M(y) + w / y`, each with the greatest `w` that it allows. That is convex, so chords lie above it.
    endings: Vec<(f64, f64)>,
    /// The tables leave out plays that end with no more than this.
    known: i64,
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

struct Family {
    /// Each component, with the most units worth buying, and what one adds to the number of a state.
    members: Vec<(usize, usize, usize)>,
    /// For each state, what the family makes of the goal in a round.
    incomes: Vec<f64>,
    /// For each state and band, the greatest sum of leads.
    leads: Vec<f64>,
}

impl Payback {
    /// The bound that is tightest near `plan`, which ends with the stock `result`. `None` where the tables would be too
    /// large, a unit grants the goal, or the plan makes nothing.
    pub fn new(model: &Model, plan: &Plan, result: i64) -> Option<Self> {
        if model.recipes.iter().any(|recipe| amount_of(&recipe.grants, model.goal()) > 0) {
            return None;
        }
        let families = families(model)?;
        let states: usize = families.iter().map(|family| family.incomes.len()).sum();
        let mut owned: Vec<i64> = model.recipes.iter().map(|recipe| recipe.start).collect();
        let (mut steps, mut now) = (Vec::new(), income(model, 0..owned.len(), &owned));
        let least = now.max(1.0);
        for component in plan.purchases().map(|(_, component)| component) {
            let cost = amount_of(model.recipes[component].next_cost(owned[component])?, model.goal()) as f64;
            owned[component] += 1;
            let before = std::mem::replace(&mut now, income(model, 0..owned.len(), &owned));
            steps.extend((before > 0.0 && now > before).then_some(Step { income: before, gain: now - before, cost }));
        }
        if !(1.0..=1e20).contains(&now) || states * BANDS.start() > ENTRIES {
            return None;
        }
        let (clock, count) =
            (Clock::new(&steps, now, result.max(1) as f64), (ENTRIES / states.max(1)).min(*BANDS.end()));
        let ending = |index: usize| {
            let income = least * (100.0 * now / least).powf(index as f64 / ENDINGS as f64);
            (clock.time(income) + income * clock.price(income), income * income * clock.price(income))
        };
        let (endings, bands) = ((0..=ENDINGS).map(ending).collect(), Bands::new(least, FIRST_REACH * now, count));
        let mut payback = Self { endings, clock, families, bands, known: result };
        let (start, mut ceiling) = (Position::new(model).ok()?, f64::MAX);
        loop {
            for family in &mut payback.families {
                family.tabulate(model, &payback.clock, payback.bands, ceiling);
            }
            let highest =
                payback.time(model, &start).map(|time| payback.clock.highest_income(result as f64, time, now));
            let Some(lower) = highest.filter(|&lower| lower <= PROGRESS * ceiling) else { return Some(payback) };
            (ceiling, payback.bands) = (lower, Bands::new(least, lower.min(REACH * now), count));
        }
    }

    /// No play from here ends with more.
    #[inline]
    pub fn bound(&self, model: &Model, at: &Position) -> i64 {
        let Some(time) = self.time(model, at) else { return i64::MAX };
        let next = self.endings.partition_point(|ending| ending.0 < time);
        let (Some(&(to, most)), (from, least)) = (self.endings.get(next), self.endings[next.saturating_sub(1)]) else {
            return i64::MAX;
        };
        let result = if next == 0 { most } else { least + (most - least) * (time - from) / (to - from) };
        ((result * (1.0 + MARGIN)) as i64).max(self.known)
    }

    /// The most that `M(y) + w / y` can be in a play from here, if the tables cover this position.
    #[inline]
    fn time(&self, model: &Model, at: &Position) -> Option<f64> {
        let (mut income, mut states) = (0.0, [0; crate::limits::GRID_PARTS]);
        for (family, state) in self.families.iter().zip(&mut states) {
            for &(component, most, stride) in &family.members {
                let bought = (at.owned()[component] - model.recipes[component].start) as usize;
                if bought > most {
                    return None;
                }
                *state += bought * stride;
            }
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
        Some(spare + allowed + MARGIN * (spare + allowed.abs() + self.endings[ENDINGS].0))
    }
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
    for (component, recipe) in model.recipes.iter().enumerate().filter(|it| amount_of(&it.1.produces, model.goal()) > 0)
    {
        let mut group: Vec<usize> = recipe.boosters.iter().map(|booster| booster.0).chain([component]).collect();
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
    let earned = amount_of(&recipe.most_produced, model.goal()).saturating_mul(model.rounds as i64);
    let boosts = !model.grid.components[component].boosts.is_empty();
    let costs = recipe.rising_costs.as_ref();
    let repaid = costs.map(|costs| costs.partition_point(|cost| boosts || amount_of(cost, model.goal()) < earned));
    let room = recipe.max.map(|max| (max - recipe.start) as usize);
    Some(repaid.into_iter().chain(room).min()?.min(model.rounds * model.activations))
}

impl Family {
    fn new(model: &Model, components: &[usize]) -> Option<Self> {
        let (mut members, mut states) = (Vec::new(), 1_usize);
        for &component in components {
            let most = most_bought(model, component)?;
            members.push((component, most, states));
            states = states.checked_mul(most + 1).filter(|&states| states * BANDS.start() <= ENTRIES)?;
        }
        let mut owned = vec![0; model.recipes.len()];
        let incomes = (0..states).map(|state| {
            for &(component, most, stride) in &members {
                owned[component] = model.recipes[component].start + (state / stride % (most + 1)) as i64;
            }
            Some(income(model, components.iter().copied(), &owned)).filter(|&income| income < 1e24)
        });
        Some(Self { incomes: incomes.collect::<Option<_>>()?, members, leads: Vec::new() })
    }

    fn tabulate(&mut self, model: &Model, clock: &Clock, bands: Bands, ceiling: f64) {
        let starts: Vec<f64> = (0..=bands.count).map(|band| bands.start(band)).collect();
        self.leads = vec![0.0; self.incomes.len() * bands.count];
        for state in (0..self.incomes.len()).rev() {
            for &(component, most, stride) in &self.members {
                let (recipe, bought) = (&model.recipes[component], state / stride % (most + 1));
                let Some(cost) = recipe.next_cost(recipe.start + bought as i64).filter(|_| bought < most) else {
                    continue;
                };
                let (gain, cost) =
                    (self.incomes[state + stride] - self.incomes[state], amount_of(cost, model.goal()) as f64);
                let best = clock.best_income(gain, cost, bands.least);
                for band in (0..bands.count).take_while(|&band| starts[band] <= ceiling - gain) {
                    let income = best.clamp(starts[band], starts[band + 1].min(ceiling - gain));
                    let lead = clock.lead(Step { income, gain, cost });
                    let rest = self.leads[(state + stride) * bands.count + bands.of(starts[band] + gain).max(band)];
                    let entry = &mut self.leads[state * bands.count + band];
                    *entry = entry.max(lead + rest);
                }
            }
            for entry in (state * bands.count..(state + 1) * bands.count - 1).rev() {
                self.leads[entry] = self.leads[entry].max(self.leads[entry + 1]);
            }
        }
    }
}
