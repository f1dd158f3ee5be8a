//! Difficulty and win chance from the first level to the last.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::Placement;
use super::assessment::{Assessment, Concern};
use super::chart::{Axis, Chart, Point, STYLES, Side, thin};
use super::wording::difficulty_at_bound;
use crate::level::{Expect, Measure};
use crate::result::row::Row;
use crate::support::numbers::approximate;
use crate::support::words::{clip, percent};

/// How much harder than both of its neighbours a spike is.
const SPIKE: f64 = 0.2;
const SPIKES_MARKED: usize = 8;
/// Up to so many levels, each is named on the axis.
const NAMED: usize = 40;
/// Up to so many levels, each has a dot.
const DOTTED: usize = 150;
const BUCKETS: usize = 180;

#[derive(Default)]
pub struct Curves {
    levels: Vec<Slot>,
    difficulty: Curve,
    win_chance: Curve,
    has_dice: bool,
    /// Whether some level has no computed number.
    has_unknown: bool,
}

/// A level's place on the axis.
#[derive(Clone, Default)]
struct Slot {
    name: String,
    /// The first of its modes on the page: `None` is the level as written.
    lead: Option<String>,
    /// What it is tuned by in that mode. Its other modes go by that too, unless they have a range of their own.
    aim: Option<Measure>,
}

#[derive(Default)]
struct Curve {
    /// By mode, with the levels as written first, and then by the level's place.
    lines: IndexMap<Option<String>, BTreeMap<usize, Reading>>,
    has_heroes: bool,
    /// The ends of the intended range, by the level's place.
    band: BTreeMap<usize, (f64, f64)>,
}

/// A level in one mode, for the hero who has it hardest.
#[derive(Clone, Copy)]
struct Reading {
    /// The difficulty is infinite where no grant would win.
    value: f64,
    /// The other end of what the value may be, if it is not proven.
    bound: Option<f64>,
    aim: Option<Measure>,
}

/// A curve's readings, sorted by how they are drawn. A point's x is its level's place, from 1.
#[derive(Default)]
struct Plot<'a> {
    lines: Vec<(&'a str, Vec<Point>)>,
    /// Levels that are tuned by win chance, and would only bend a line of difficulties.
    apart: Vec<Point>,
    /// Levels that cannot be won and have no difficulty, each with its mode.
    hopeless: Vec<(f64, &'a str)>,
    intervals: Vec<[Point; 2]>,
}

impl Curves {
    pub fn add(&mut self, Assessment { row, concern, .. }: &Assessment, expect: Option<&Expect>, placement: Placement) {
        let place = placement.level;
        if self.levels.len() <= place {
            self.levels.resize(place + 1, Slot::default());
        }
        let level = &mut self.levels[place];
        if placement.is_first_of_level {
            *level = Slot { name: clip(&row.level, 40).into_owned(), lead: row.mode.clone(), aim: None };
        }
        let is_lead = level.lead == row.mode;
        let aim = aim_of(row, expect, is_lead);
        if is_lead {
            level.aim = level.aim.or(aim);
        }
        self.has_dice |= row.win_chance.is_some();
        self.has_unknown |= row.computed().is_none();

        let mut difficulty = row.difficulty();
        let mut win_chance = row.win_chance;
        if *concern == Some(Concern::Unwinnable) {
            difficulty.get_or_insert(f64::INFINITY);
            win_chance.get_or_insert(0.0);
        }
        for (curve, measure, value, bound) in [
            (&mut self.difficulty, Measure::Difficulty, difficulty, difficulty_at_bound(row)),
            (&mut self.win_chance, Measure::WinChance, win_chance, None),
        ] {
            let mut is_hardest = false;
            if let Some(value) = value {
                is_hardest = curve.add(row.mode.clone(), place, Reading { value, bound, aim }, measure);
                curve.has_heroes |= row.hero.is_some();
            }
            if let Some(range) = intended_range(expect, measure)
                && is_lead
                && (is_hardest || !curve.band.contains_key(&place))
            {
                curve.band.insert(place, range);
            }
        }
    }

    pub fn render(&self) -> Markup {
        html! { section #curves {
            h2 { "The campaign, from first level to last" }
            @if self.difficulty.lines.is_empty() {
                p.note {
                    "There is no difficulty to plot: "
                    @if self.has_unknown {
                        "no level has both a grant and a result."
                    } @else {
                        "no level has an " code { "energy" } ", " code { "health" } " or " code { "target" } " yet."
                    }
                }
            } @else {
                (self.chart(&self.difficulty, Measure::Difficulty))
            }
            @if self.has_dice { (self.chart(&self.win_chance, Measure::WinChance)) }
        } }
    }

    fn plot<'a>(&self, curve: &'a Curve, measure: Measure) -> Plot<'a> {
        let mut plot = Plot::default();
        for (mode, readings) in curve.lines.iter().take(STYLES) {
            let name = mode.as_deref().unwrap_or("as written");
            let mut line = Vec::new();
            for (&place, reading) in readings {
                let level = &self.levels[place];
                let point = (place as f64 + 1.0, reading.value);
                if reading.value.is_infinite() {
                    plot.hopeless.push((point.0, name));
                    continue;
                }
                if measure == Measure::WinChance || reading.aim.or(level.aim) != Some(Measure::WinChance) {
                    line.push(point);
                } else if level.lead == *mode || level.aim != Some(Measure::WinChance) {
                    plot.apart.push(point);
                } else {
                    continue;
                }
                if let Some(bound) = reading.bound {
                    plot.intervals.push([(point.0, bound), point]);
                }
            }
            plot.lines.push((name, line));
        }
        plot.apart.sort_by(|a, b| a.0.total_cmp(&b.0));
        plot
    }

    fn name(&self, x: f64) -> &str {
        &self.levels[x as usize - 1].name
    }

    fn describe(&self, (x, value): Point, measure: Measure) -> String {
        let value = if measure == Measure::WinChance { percent(value) } else { format!("{value:.2}") };
        format!("{}: {value}", self.name(x))
    }

    fn chart(&self, curve: &Curve, measure: Measure) -> Markup {
        let is_chance = measure == Measure::WinChance;
        let x = match self.levels.len() {
            ..=NAMED => Axis::named("level, in campaign order", self.levels.iter().map(|level| level.name.as_str())),
            levels => Axis::whole("level number, in campaign order", 0.5, levels as f64 + 0.5),
        };
        let plot = self.plot(curve, measure);
        let points = plot.lines.iter().flat_map(|(_, line)| line).chain(&plot.apart);
        let highest = points.map(|point| point.1).fold(1.05, f64::max);
        let y =
            if is_chance { Axis::percent("win chance") } else { Axis::up_to("required ÷ available", highest, 0.0) };
        let mut chart = Chart::new(x, y, Chart::WIDE);
        curve.draw_band(&mut chart);
        self.draw_lines(&mut chart, &plot, measure);
        self.draw_marks(&mut chart, &plot, measure);
        if !is_chance {
            chart.guide(1.0);
            chart.explain("line guide", "1: no slack left");
        }
        let spikes = spikes(&plot.lines[0].1, if is_chance { -1.0 } else { 1.0 });
        for &point in spikes.iter().take(SPIKES_MARKED) {
            chart.dot("spike", point, &format!("spike at {}", self.describe(point, measure)));
            chart.label(point, if is_chance { Side::Below } else { Side::Above }, &clip(self.name(point.0), 18));
        }
        if !spikes.is_empty() {
            chart.explain("dot spike", "spike: much harder than both neighbours");
        }
        curve.add_notes(&mut chart, spikes.len());
        chart.render(if is_chance { "Win chance" } else { "Difficulty" })
    }

    fn draw_lines(&self, chart: &mut Chart, plot: &Plot<'_>, measure: Measure) {
        let lines = plot.lines.iter().enumerate().filter(|(_, (_, line))| !line.is_empty());
        for (style, (mode, _)) in lines.clone() {
            chart.explain(&format!("line s{style}"), mode);
        }
        // The level as written is drawn last, on top.
        for (style, (mode, line)) in lines.rev() {
            let class = format!("s{style}");
            if line.len() > 2 * BUCKETS {
                chart.ranges(&class, line, BUCKETS);
            } else {
                chart.line(&class, line);
            }
            if line.len() <= DOTTED {
                for &point in line {
                    chart.dot(&class, point, &format!("{} ({mode})", self.describe(point, measure)));
                }
            }
        }
    }

    /// Draws what stands beside the lines.
    fn draw_marks(&self, chart: &mut Chart, Plot { apart, hopeless, intervals, .. }: &Plot<'_>, measure: Measure) {
        for interval in intervals.iter().take(DOTTED) {
            chart.line("interval", interval);
        }
        if !intervals.is_empty() {
            chart.explain("line interval", "not proven: it lies on this bar");
        }
        for point in thin(apart.iter().copied(), apart.len(), DOTTED) {
            chart.dot("apart", point, &self.describe(point, measure));
        }
        if !apart.is_empty() {
            chart.explain("dot apart", "tuned by win chance");
        }
        for &(x, mode) in hopeless.iter().take(DOTTED).rev() {
            chart.dot("hopeless", (x, f64::INFINITY), &format!("{}: cannot be won ({mode})", self.name(x)));
        }
        if !hopeless.is_empty() {
            chart.explain("dot hopeless", "cannot be won");
        }
    }
}

impl Curve {
    /// Keeps the reading if no other hero has that level harder, and says whether it did.
    fn add(&mut self, mode: Option<String>, place: usize, reading: Reading, measure: Measure) -> bool {
        if mode.is_none() && !self.lines.contains_key(&mode) {
            self.lines.shift_insert(0, None, BTreeMap::new());
        }
        let line = self.lines.entry(mode).or_default();
        let is_hardest = line.get(&place).is_none_or(|other| match measure {
            Measure::WinChance => reading.value < other.value,
            _ => reading.value > other.value,
        });
        if is_hardest {
            line.insert(place, reading);
        }
        is_hardest
    }

    fn draw_band(&self, chart: &mut Chart) {
        if self.band.is_empty() {
            return;
        }
        let band: Vec<(f64, Point)> = self.band.iter().map(|(&place, &range)| (place as f64 + 1.0, range)).collect();
        let envelope = |part: &[(f64, Point)]| {
            let low = part.iter().map(|(_, range)| range.0).fold(f64::MAX, f64::min);
            let high = part.iter().map(|(_, range)| range.1).fold(0.0, f64::max);
            ((part[0].0 - 0.5, low), (part[part.len() - 1].0 + 0.5, high))
        };
        chart.areas("band", band.chunks(band.len().div_ceil(BUCKETS)).map(envelope));
        chart.explain("area band", "intended");
    }

    fn add_notes(&self, chart: &mut Chart, spikes: usize) {
        if self.has_heroes {
            chart.note("Where heroes differ, a line follows the one who has it hardest.");
        }
        if self.lines.values().any(|line| line.len() > 2 * BUCKETS) {
            chart.note(
                "Lines are thinned out to the mean of each stretch, over a bar from its lowest level to its highest.",
            );
        }
        if spikes > SPIKES_MARKED {
            chart.note(format!("Only the {SPIKES_MARKED} largest of {spikes} spikes are marked."));
        }
        if self.lines.len() > STYLES {
            chart.note(format!("{} more lines are left out.", self.lines.len() - STYLES));
        }
    }
}

/// The ends of the range that a measure is held to, if it is held to one.
pub fn intended_range(expect: Option<&Expect>, measure: Measure) -> Option<(f64, f64)> {
    let (_, range) = expect?.ranges.iter().find(|(held, _)| *held == measure)?;
    Some((approximate(&range.low), approximate(&range.high)))
}

/// What a result is tuned by. `is_lead` says whether its mode is the first of its level on the page.
fn aim_of(row: &Row, expect: Option<&Expect>, is_lead: bool) -> Option<Measure> {
    for measure in [Measure::Difficulty, Measure::WinChance] {
        if expect.is_some_and(|expect| expect.holds(measure)) {
            return Some(measure);
        }
    }
    // A mode that is shown alone brings no range from the level as written. If dice decide it, its chance is what
    // counts.
    let dice_decide = row.win_chance.is_some_and(|chance| chance > 0.0 && chance < 1.0);
    if is_lead && row.mode.is_some() && dice_decide { Some(Measure::WinChance) } else { None }
}

/// The spikes of a line, the largest first. `harder` is 1 where up is harder, and -1 where down is.
fn spikes(line: &[Point], harder: f64) -> Vec<Point> {
    let mut spikes = Vec::new();
    for [before, point, after] in line.array_windows() {
        let rise = f64::min((point.1 - before.1) * harder, (point.1 - after.1) * harder);
        if rise >= SPIKE {
            spikes.push((rise, *point));
        }
    }
    spikes.sort_by(|a, b| b.0.total_cmp(&a.0));
    spikes.into_iter().map(|(_, point)| point).collect()
}
