//! What is intended from the first level to the last.

use indexmap::IndexMap;

use super::spec::CurveSpec;
use crate::error::{Place, Result};
use crate::fraction::{Fraction, decimal};
use crate::level::Measure;
use crate::load::common::chance_above_one;
use crate::load::toml::forms::Number;
use crate::load::toml::{Site, Value};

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

impl Curve {
    pub(super) fn read(site: Site<'_>, written: &CurveSpec) -> Result<Self> {
        let mut lines = Vec::new();
        for measure in [Measure::Difficulty, Measure::WinChance] {
            let Some(line) = site.node.get(measure.key()).map(|node| Site { node, ..site }) else { continue };
            let is_pinned = matches!(line.node.value, Value::Table(_));
            let pins: IndexMap<String, Number> = if is_pinned { line.read()? } else { IndexMap::new() };
            let numbers: Vec<Number> = if is_pinned { pins.values().copied().collect() } else { line.read()? };
            if measure.is_chance() && numbers.iter().any(|point| point.0 > 1.0) {
                return Err(chance_above_one(line));
            }
            let pin = |(name, point): (&String, &Number)| (name.clone(), (decimal(point.0), line.get(name).place()));
            let points = if is_pinned {
                Points::Pinned(pins.iter().map(pin).collect())
            } else {
                Points::Even(numbers.iter().map(|point| decimal(point.0)).collect())
            };
            lines.extend((!numbers.is_empty()).then_some((measure, points)));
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
