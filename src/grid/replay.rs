//! A schedule played by the plain rules.

use super::level::{Grid, Purchase, purchases_of};
use super::rules::{Failure, GridState, Illegal, Stall};

/// What happened in each minute of a schedule.
pub struct GridReplay<'a> {
    pub level: &'a Grid,
    /// The first minute, and each that does more than add the income of the one before.
    pub events: Vec<Minute>,
    /// The game as the run ends.
    pub end: GridState,
    /// The activation that ended the run in its last minute, and the rule that it breaks.
    pub illegal: Option<(usize, Illegal)>,
    /// Whether the schedule activates anything after the horizon.
    pub overruns: bool,
}

/// One minute of a replay.
#[derive(Clone)]
pub struct Minute {
    /// From 1.
    pub number: u32,
    pub stalls: Vec<Stall>,
    pub activated: Vec<usize>,
    /// For each resource, how it stands after the activations.
    pub resources: Vec<Holding>,
    /// The amount of the goal that the result goes by.
    pub score: i128,
}

/// One resource in one minute.
#[derive(Clone, Copy)]
pub struct Holding {
    pub stock: i128,
    /// What the units produced.
    pub income: i128,
    pub cap: i128,
}

impl<'a> GridReplay<'a> {
    /// Plays `horizon` minutes, waiting once the schedule runs out, or up to an illegal activation.
    pub fn new(level: &'a Grid, schedule: &[Vec<usize>], horizon: u32) -> Result<Self, Failure> {
        let overruns = schedule.iter().skip(horizon as usize).any(|minute| !minute.is_empty());
        let mut run = Self { level, events: Vec::new(), end: GridState::new(level), illegal: None, overruns };
        let wanted_in = |minute: u32| schedule.get(minute as usize - 1).map_or(&[][..], Vec::as_slice);
        let has_consumers = level.has_consumers();
        for minute in 1..=horizon {
            let is_event = minute == 1 || run.end.next_arrival() == Some(minute) || !wanted_in(minute).is_empty();
            if is_event || has_consumers {
                run.play(minute, wanted_in(minute), has_consumers)?;
            }
            if run.illegal.is_some() {
                return Ok(run);
            }
        }
        run.end.wait_until(level, horizon)?;
        Ok(run)
    }

    /// Waits for a minute, plays it and records it.
    fn play(&mut self, number: u32, wanted: &[usize], has_consumers: bool) -> Result<(), Failure> {
        let level = self.level;
        let state = &mut self.end;
        let stalls = if has_consumers { state.produce(level)? } else { Vec::new() };
        state.wait_until(level, number)?;
        let mut activated = Vec::new();
        for &component in wanted {
            match state.activate(level, component) {
                Ok(()) => activated.push(component),
                Err(Illegal::Unpriced(failure)) => return Err(failure),
                Err(illegal) => {
                    self.illegal = Some((component, illegal));
                    break;
                }
            }
        }
        let holding =
            |index| Holding { stock: state.stocks[index], income: state.income[index], cap: state.cap(level, index) };
        let resources = (0..level.resources.len()).map(holding).collect();
        self.events.push(Minute { number, stalls, activated, resources, score: state.score(level) });
        Ok(())
    }

    /// The number of minutes that were played.
    pub fn length(&self) -> u32 {
        self.end.minute
    }

    /// Any minute that was played.
    pub fn minute(&self, number: u32) -> Minute {
        let event = &self.events[self.events.partition_point(|event| event.number <= number) - 1];
        let mut minute = event.clone();
        if event.number < number {
            let elapsed = i128::from(number - event.number);
            for holding in &mut minute.resources {
                holding.stock = holding.income.saturating_mul(elapsed).saturating_add(holding.stock).min(holding.cap);
            }
            let goal = minute.resources[self.level.maximize];
            minute.score = if self.level.earned { event.score + goal.income * elapsed } else { goal.stock };
            minute.number = number;
            minute.activated.clear();
        }
        minute
    }

    /// The legal activations, in order.
    pub fn purchases(&self) -> impl Iterator<Item = Purchase> {
        self.events
            .iter()
            .flat_map(|event| event.activated.iter().map(|&component| Purchase { minute: event.number, component }))
    }

    /// The result, unless a rule was broken.
    pub fn output(&self) -> Option<i64> {
        if self.illegal.is_some() || self.overruns {
            return None;
        }
        Some(self.level.wide_result(self.end.score(self.level)))
    }

    /// Which activation ended the run and why, if one did.
    pub fn broken_rule(&self) -> Option<String> {
        let (component, illegal) = self.illegal.as_ref()?;
        let level = self.level;
        let unit = &level.components[*component];
        let rule = match *illegal {
            Illegal::TooMany => format!("`activations_per_minute` allows only {}", level.activations_per_minute),
            Illegal::AtMax => format!("its `max` of {} active and waiting units is reached", unit.max.unwrap_or(0)),
            Illegal::Requires { component, units: 1 } => {
                format!("it `requires` an active {}", level.components[component].name)
            }
            Illegal::Requires { component, units } => {
                let name = &level.components[component].name;
                format!("it `requires` {units} active units of {name}, and has {}", self.end.active[component])
            }
            Illegal::CannotPay { resource: index, cost } => {
                let resource = &level.resources[index];
                let stock = resource.show(self.end.stocks[index]);
                format!("its `cost` is {} {}, and the stock is {stock}", resource.show(cost), resource.name)
            }
            Illegal::TooDear | Illegal::Unpriced(_) => "its `cost` has grown past what any stock can hold".to_owned(),
        };
        Some(format!("activating {} in {} {} is illegal: {rule}", unit.name, level.tick, self.length()))
    }
}

/// The game at a horizon after some purchases, unless one of them breaks a rule. It keeps no record of the minutes.
pub(super) fn play(
    grid: &Grid,
    purchases: impl IntoIterator<Item = Purchase>,
    horizon: u32,
) -> Result<Option<GridState>, Failure> {
    let mut state = GridState::new(grid);
    for purchase in purchases {
        state.wait_until(grid, purchase.minute)?;
        match state.activate(grid, purchase.component) {
            Ok(()) => {}
            Err(Illegal::Unpriced(failure)) => return Err(failure),
            Err(_) => return Ok(None),
        }
    }
    state.wait_until(grid, horizon)?;
    Ok(Some(state))
}

/// What a schedule makes, unless it breaks a rule or cannot be worked out.
pub(super) fn result_of(grid: &Grid, schedule: &[Vec<usize>]) -> Option<i64> {
    let end = play(grid, purchases_of(schedule), schedule.len() as u32).ok()??;
    Some(grid.wide_result(end.score(grid)))
}
