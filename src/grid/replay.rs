//! A schedule played by the plain rules.

use super::level::{Grid, Schedule};
use super::rules::{Illegal, Overflow, Stall, State};

pub struct Replay<'a> {
    pub level: &'a Grid,
    pub minutes: Vec<Minute>,
    /// The activation that ended the run in its last minute, and the rule that it breaks.
    pub illegal: Option<(usize, Illegal)>,
    /// Whether the schedule activates anything after the horizon.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a designer's own schedule can"))]
    pub overruns: bool,
}

pub struct Minute {
    pub stalls: Vec<Stall>,
    pub activated: Vec<usize>,
    /// After the activations.
    pub stocks: Vec<i64>,
}

impl<'a> Replay<'a> {
    /// Plays `horizon` minutes, waiting once the schedule runs out, or up to an illegal activation.
    pub fn new(level: &'a Grid, schedule: &Schedule, horizon: u32) -> Result<Self, Overflow> {
        let overruns = schedule.iter().skip(horizon as usize).any(|minute| !minute.is_empty());
        let (mut run, mut state) = (Self { level, minutes: Vec::new(), illegal: None, overruns }, State::new(level));
        while state.minute < horizon && run.illegal.is_none() {
            let wanted = schedule.get(state.minute as usize).map_or(&[][..], Vec::as_slice);
            let (stalls, mut activated) = (state.produce(level)?, Vec::new());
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
        let last = self.minutes.last().filter(|_| self.illegal.is_none() && !self.overruns)?;
        Some(self.level.result(last.stocks[self.level.maximize]))
    }
}
