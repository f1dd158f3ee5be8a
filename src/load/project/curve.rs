//! What is intended from the first level to the last.

use indexmap::IndexMap;

use super::spec::CurveSpec;
use crate::level::Measure;
use crate::load::common::chance_above_one;
use crate::load::toml::forms::Number;
use crate::load::toml::{Site, Value};
use crate::support::error::{Place, Result};
use crate::support::numbers::{Fraction, decimal};

#[derive(Debug)]
pub struct Curve {
    /// There is at least one, and none is without points.
    pub lines: Vec<(Measure, Points)>,
    pub tolerance: Fraction,
}

#[derive(Debug)]
pub enum Points {
    /// Spread evenly over all the levels.
    Even(Vec<Fraction>),
    /// By the names of levels, each with its place in the file.
    Pinned(IndexMap<String, (Fraction, Place)>),
}

impl Points {
    /// `None` if the list or table at `site` is empty.
    fn read(site: Site<'_>, measure: Measure) -> Result<Option<Self>> {
        let height = |point: &Number| {
            if measure.is_chance() && point.0 > 1.0 { Err(chance_above_one(site)) } else { Ok(decimal(point.0)) }
        };
        if matches!(site.node.value, Value::Table(_)) {
            let mut pins = IndexMap::new();
            for (name, point) in site.read::<IndexMap<String, Number>>()? {
                let place = site.get(&name).place();
                pins.insert(name, (height(&point)?, place));
            }
            return Ok(if pins.is_empty() { None } else { Some(Self::Pinned(pins)) });
        }
        let heights = site.read::<Vec<Number>>()?.iter().map(height).collect::<Result<Vec<_>>>()?;
        Ok(if heights.is_empty() { None } else { Some(Self::Even(heights)) })
    }
}

impl Curve {
    pub(super) fn read(site: Site<'_>, written: &CurveSpec) -> Result<Self> {
        let mut lines = Vec::new();
        for measure in [Measure::Difficulty, Measure::WinChance] {
            if let Some(line) = site.find(measure.key())
                && let Some(points) = Points::read(line, measure)?
            {
                lines.push((measure, points));
            }
        }
        if lines.is_empty() {
            return Err(site.error("the curve has no points").fix("add some, such as difficulty = [0.4, 0.9]"));
        }
        Ok(Self { lines, tolerance: decimal(written.tolerance.map_or(0.1, |tolerance| tolerance.0)) })
    }

    /// The line that a level is held to. One that `prefers_chance` takes the win chances, if there are any.
    pub fn line_for(&self, prefers_chance: bool) -> Option<&(Measure, Points)> {
        self.lines.iter().rfind(|(measure, _)| prefers_chance || !measure.is_chance())
    }
}
