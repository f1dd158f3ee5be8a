//! A schedule played by the plain rules.

use super::level::{Grid, Schedule};
use super::rules::{GridState, Illegal, Overflow, Stall};

/// What happened in each minute of a schedule.
pub struct GridReplay<'a> {
    pub level: &'a Grid,
    pub minutes: Vec<Minute>,
    /// The activation that ended the run in its last minute, and the rule that it breaks.
    pub illegal: Option<(usize, Illegal)>,
    /// Whether the schedule activates anything after the horizon.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a designer's own schedule can"))]
    pub overruns: bool,
}

/// One minute of a replay.
pub struct Minute {
    pub stalls: Vec<Stall>,
    pub activated: Vec<usize>,
    /// The stocks after the activations.
    pub stocks: Vec<i64>,
}

impl<'a> GridReplay<'a> {
    /// Plays `horizon` minutes, waiting once the schedule runs out, or up to an illegal activation.
    pub fn new(level: &'a Grid, schedule: &Schedule, horizon: u32) -> Result<Self, Overflow> {
        let overruns = schedule.iter().skip(horizon as usize).any(|minute| !minute.is_empty());
        let mut run = Self { level, minutes: Vec::new(), illegal: None, overruns };
        let mut state = GridState::new(level);
        while state.minute < horizon && run.illegal.is_none() {
            let wanted = schedule.get(state.minute as usize).map_or(&[][..], Vec::as_slice);
            let stalls = state.produce(level)?;
            let mut activated = Vec::new();
            for &component in wanted {
                if let Err(illegal) = state.activate(level, component) {
                    run.illegal = Some((component, illegal));
                    break;
                }
                activated.push(component);
            }
            run.minutes.push(Minute { stalls, activated, stocks: state.stocks.clone() });
        }
        Ok(run)
    }

    /// The result, unless a rule was broken.
    #[cfg(feature = "cli")]
    pub fn output(&self) -> Option<i64> {
        if self.illegal.is_some() || self.overruns {
            return None;
        }
        let last = self.minutes.last()?;
        Some(self.level.result(last.stocks[self.level.maximize]))
    }
}

/// What a schedule makes, unless it breaks a rule or a stock overflows. It keeps no record of the minutes.
pub(super) fn result_of(grid: &Grid, schedule: &[Vec<usize>]) -> Option<i64> {
    let mut state = GridState::new(grid);
    for minute in schedule {
        state.produce(grid).ok()?;
        for &component in minute {
            state.activate(grid, component).ok()?;
        }
    }
    Some(grid.result(state.stocks[grid.maximize]))
}
