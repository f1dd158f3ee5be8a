//! Difficulty and win chance from the first level to the last.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::assessment::{Assessment, Concern};
use super::chart::{Axis, Chart, Point, STYLES, Side, thin};
use super::numbers::difficulty_at_bound;
use super::position::Position;
use crate::fraction::approximate;
use crate::level::{Expect, Measure};
use crate::words::{clip, percent};

/// How much harder than both of its neighbours a spike is.
const SPIKE: f64 = 0.2;
const SPIKES_MARKED: usize = 8;
/// Up to so many levels, each is named on the axis; up to so many, each has a dot.
const NAMED: usize = 40;
const DOTTED: usize = 150;
const BUCKETS: usize = 180;

#[derive(Default)]
pub struct Curves {
    levels: Vec<Level>,
    difficulty: Curve,
    win_chance: Curve,
    has_dice: bool,
}

#[derive(Clone, Default)]
struct Level {
    name: String,
    /// The first of its modes on the page: `None` is the level as written.
    lead: Option<String>,
    /// What it is tuned by in that mode. Its other modes go by that too, unless they have a range of their own.
    aim: Option<Measure>,
}

#[derive(Default)]
struct Curve {
    /// By mode, with the levels as written first, and then by the level's place.
    lines: IndexMap<Option<String>, BTreeMap<usize, Stop>>,
    has_heroes: bool,
    /// The ends of the intended range, by the level's place.
    band: BTreeMap<usize, (f64, f64)>,
}

/// A level in one mode, for the hero who has it hardest.
#[derive(Clone, Copy)]
struct Stop {
    /// The difficulty is infinite where no grant would win.
    value: f64,
    /// The other end of what the value may be, if it is not proven.
    bound: Option<f64>,
    aim: Option<Measure>,
}

/// A curve's stops, sorted by how they are drawn. A point's x is its level's place, from 1.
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
    pub fn add(&mut self, Assessment { row, concern, .. }: &Assessment, expect: Option<&Expect>, position: Position) {
        let place = position.level;
        if self.levels.len() <= place {
            self.levels.resize(place + 1, Level::default());
        }
        let level = &mut self.levels[place];
        if position.is_first_of_level {
            *level = Level { name: clip(&row.level, 40).into_owned(), lead: row.mode.clone(), aim: None };
        }
        let is_lead = level.lead == row.mode;
        let mut aim =
            [Measure::Difficulty, Measure::WinChance].into_iter().find(|&it| expect.is_some_and(|e| e.holds(it)));
        // A mode that is shown alone brings no range from the level as written. If dice decide it, its chance is what counts.
        if is_lead && row.mode.is_some() && row.win_chance.is_some_and(|chance| chance > 0.0 && chance < 1.0) {
            aim = aim.or(Some(Measure::WinChance));
        }
        if is_lead {
            level.aim = level.aim.or(aim);
        }
        self.has_dice |= row.win_chance.is_some();
        let is_hopeless = *concern == Some(Concern::Unwinnable);
        let difficulty = row.difficulty().or(is_hopeless.then_some(f64::INFINITY));
        let win_chance = row.win_chance.or(is_hopeless.then_some(0.0));
        for (curve, measure, value, bound) in [
            (&mut self.difficulty, Measure::Difficulty, difficulty, difficulty_at_bound(row)),
            (&mut self.win_chance, Measure::WinChance, win_chance, None),
        ] {
            let is_hardest =
                value.is_some_and(|value| curve.add(row.mode.clone(), place, Stop { value, bound, aim }, measure));
            curve.has_heroes |= value.is_some() && row.hero.is_some();
            let range = expect.and_then(|expect| expect.ranges.iter().find(|(held, _)| *held == measure));
            if let Some((_, range)) = range
                && is_lead
                && (is_hardest || !curve.band.contains_key(&place))
            {
                curve.band.insert(place, (approximate(&range.low), approximate(&range.high)));
            }
        }
    }

    pub fn render(&self) -> Markup {
        html! { section #curves {
            h2 { "The campaign, from first level to last" }
            @if self.difficulty.lines.is_empty() {
                p.note { "There is no difficulty to plot: no level has an " code { "energy" } ", " code { "health" } " or " code { "target" } " yet." }
            } @else { (self.chart(&self.difficulty, Measure::Difficulty)) }
            @if self.has_dice { (self.chart(&self.win_chance, Measure::WinChance)) }
        } }
    }

    fn plot<'a>(&self, curve: &'a Curve, measure: Measure) -> Plot<'a> {
        let mut plot = Plot::default();
        for (mode, stops) in curve.lines.iter().take(STYLES) {
            let name = mode.as_deref().unwrap_or("as written");
            let mut line = Vec::new();
            for (&place, stop) in stops {
                let level = &self.levels[place];
                let point = (place as f64 + 1.0, stop.value);
                if stop.value.is_infinite() {
                    plot.hopeless.push((point.0, name));
                    continue;
                }
                if measure == Measure::WinChance || stop.aim.or(level.aim) != Some(Measure::WinChance) {
                    line.push(point);
                } else if level.lead == *mode || level.aim != Some(Measure::WinChance) {
                    plot.apart.push(point);
                } else {
                    continue;
                }
                plot.intervals.extend(stop.bound.map(|bound| [(point.0, bound), point]));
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
            chart.level(1.0);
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
        chart.render(if is_chance { "Win chance" } else { "Difficulty" }, Some(&curve.notes(spikes.len())))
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
    /// Keeps the stop if no other hero has that level harder, and says whether it did.
    fn add(&mut self, mode: Option<String>, place: usize, stop: Stop, measure: Measure) -> bool {
        if mode.is_none() && !self.lines.contains_key(&mode) {
            self.lines.shift_insert(0, None, BTreeMap::new());
        }
        let line = self.lines.entry(mode).or_default();
        let is_hardest = line.get(&place).is_none_or(|other| match measure {
            Measure::WinChance => stop.value < other.value,
            _ => stop.value > other.value,
        });
        if is_hardest {
            line.insert(place, stop);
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

    fn notes(&self, spikes: usize) -> String {
        let is_thinned = self.lines.values().any(|line| line.len() > 2 * BUCKETS);
        let notes = [
            self.has_heroes.then(|| "Where heroes differ, a line follows the one who has it hardest.".to_owned()),
            is_thinned.then(|| "Lines are thinned out to the mean of each stretch, over a bar from its lowest level to its highest.".to_owned()),
            (spikes > SPIKES_MARKED)
                .then(|| format!("Only the {SPIKES_MARKED} largest of {spikes} spikes are marked.")),
            (self.lines.len() > STYLES).then(|| format!("{} more lines are left out.", self.lines.len() - STYLES)),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// The spikes of a line, the largest first. `harder` is 1 where up is harder, and -1 where down is.
fn spikes(line: &[Point], harder: f64) -> Vec<Point> {
    let rise =
        |three: &[Point]| (((three[1].1 - three[0].1) * harder).min((three[1].1 - three[2].1) * harder), three[1]);
    let mut spikes: Vec<(f64, Point)> = line.windows(3).map(rise).filter(|(rise, _)| *rise >= SPIKE).collect();
    spikes.sort_by(|a, b| b.0.total_cmp(&a.0));
    spikes.into_iter().map(|(_, point)| point).collect()
}
