//! Difficulty and win chance from the first level to the last.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use super::numbers::difficulty_at_bound;
use super::position::Position;
use crate::fraction::approximate;
use crate::level::{Expect, Measure};
use crate::row::Row;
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
    names: Vec<String>,
    difficulty: Curve,
    win_chance: Curve,
}

#[derive(Default)]
struct Curve {
    /// By mode, with the levels as written first. A point's x is its level's place, from 1.
    lines: IndexMap<Option<String>, Vec<Point>>,
    has_heroes: bool,
    /// Levels as written that are tuned by another measure, and would only bend the line.
    apart: Vec<Point>,
    /// A level's place, and the ends of its intended range.
    band: Vec<(f64, f64, f64)>,
    /// The place of a result that is not proven, and the ends of what it may be.
    intervals: Vec<(f64, f64, f64)>,
}

impl Curves {
    pub fn add(&mut self, row: &Row, expect: Option<&Expect>, position: Position) {
        if position.is_first_of_level {
            self.names.resize(position.level, String::new());
            self.names.push(clip(&row.level, 40).into_owned());
        }
        let place = position.level as f64 + 1.0;
        let intended = |wanted| expect?.ranges.iter().find(|(measure, _)| *measure == wanted).map(|(_, band)| band);
        if position.is_first_of_level
            && intended(Measure::WinChance).is_some()
            && intended(Measure::Difficulty).is_none()
        {
            self.difficulty.apart.extend(row.difficulty().map(|difficulty| (place, difficulty)));
        }
        let interval = difficulty_at_bound(row).zip(row.difficulty()).map(|(bound, found)| (place, bound, found));
        self.difficulty.intervals.extend(interval.filter(|_| self.difficulty.intervals.len() < DOTTED));
        for (curve, measure, value) in [
            (&mut self.difficulty, Measure::Difficulty, row.difficulty()),
            (&mut self.win_chance, Measure::WinChance, row.win_chance),
        ] {
            if let Some(band) = intended(measure).filter(|_| position.is_first_of_level) {
                curve.band.push((place, approximate(&band.low), approximate(&band.high)));
            }
            if let Some(value) = value {
                let line = curve.lines.entry(row.mode.clone()).or_default();
                let harder = if measure == Measure::WinChance { f64::min } else { f64::max };
                match line.last_mut().filter(|last| last.0 >= place) {
                    Some(last) => last.1 = harder(last.1, value),
                    None => line.push((place, value)),
                }
                curve.has_heroes |= row.hero.is_some();
                if let Some(place) = curve.lines.get_index_of(&None::<String>) {
                    curve.lines.move_index(place, 0);
                }
            }
        }
    }

    pub fn render(&self) -> Markup {
        html! { section #curves {
            h2 { "The campaign, from first level to last" }
            @if self.difficulty.lines.is_empty() {
                p.note { "There is no difficulty to plot: no level has an " code { "energy" } ", " code { "health" } " or " code { "target" } " yet." }
            } @else { (self.chart(&self.difficulty, Measure::Difficulty)) }
            @if !self.win_chance.lines.is_empty() { (self.chart(&self.win_chance, Measure::WinChance)) }
        } }
    }

    fn chart(&self, curve: &Curve, measure: Measure) -> Markup {
        let (is_chance, levels) = (measure == Measure::WinChance, self.names.len());
        let x = match levels {
            ..=NAMED => Axis::named("level, in campaign order", self.names.iter().map(String::as_str)),
            _ => Axis::whole("level number, in campaign order", 0.5, levels as f64 + 0.5),
        };
        let (lines, apart) = curve.split();
        let highest = lines.iter().flat_map(|(_, line)| line).chain(apart).map(|point| point.1).fold(1.05, f64::max);
        let y =
            if is_chance { Axis::percent("win chance") } else { Axis::up_to("required ÷ available", highest, 0.0) };
        let mut chart = Chart::new(x, y, Chart::WIDE);
        let describe = |(place, value): Point| {
            format!(
                "{}: {}",
                self.names[place as usize - 1],
                if is_chance { percent(value) } else { format!("{value:.2}") }
            )
        };
        if !curve.band.is_empty() {
            let envelope = |part: &[(f64, f64, f64)]| {
                let (low, high) =
                    part.iter().fold((f64::MAX, 0.0), |(low, high), band| (band.1.min(low), band.2.max(high)));
                ((part[0].0 - 0.5, low), (part[part.len() - 1].0 + 0.5, high))
            };
            chart.areas("band", curve.band.chunks(curve.band.len().div_ceil(BUCKETS)).map(envelope));
            chart.explain("area band", "intended");
        }
        for (style, (mode, _)) in lines.iter().enumerate() {
            chart.explain(&format!("line s{style}"), mode);
        }
        // The level as written is drawn last, on top.
        for (style, (mode, line)) in lines.iter().enumerate().rev() {
            let class = format!("s{style}");
            if line.len() > 2 * BUCKETS {
                chart.ranges(&class, line, BUCKETS);
            } else {
                chart.line(&class, line);
            }
            for &point in line.iter().filter(|_| line.len() <= DOTTED) {
                chart.dot(&class, point, &format!("{} ({mode})", describe(point)));
            }
        }
        for &(place, bound, found) in &curve.intervals {
            chart.line("interval", &[(place, bound), (place, found)]);
        }
        if !curve.intervals.is_empty() {
            chart.explain("line interval", "not proven: it lies on this bar");
        }
        for point in thin(apart.iter().copied(), apart.len(), DOTTED) {
            chart.dot("apart", point, &describe(point));
        }
        if !apart.is_empty() {
            chart.explain("dot apart", "tuned by win chance");
        }
        if !is_chance {
            chart.level(1.0);
            chart.explain("line guide", "1: no slack left");
        }
        let spikes = spikes(&lines[0].1, if is_chance { -1.0 } else { 1.0 });
        for &point in spikes.iter().take(SPIKES_MARKED) {
            chart.dot("spike", point, &format!("spike at {}", describe(point)));
            chart.label(point, &clip(&self.names[point.0 as usize - 1], 18));
        }
        if !spikes.is_empty() {
            chart.explain("dot spike", "spike: much harder than both neighbours");
        }
        chart.render(if is_chance { "Win chance" } else { "Difficulty" }, Some(&curve.notes(spikes.len())))
    }
}

impl Curve {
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

    /// The lines to draw by the name of their mode, and the points kept off them, unless that would be all.
    fn split(&self) -> (Vec<(&str, Vec<Point>)>, &[Point]) {
        let apart = if self.lines[0].len() > self.apart.len() { &self.apart[..] } else { &[] };
        let is_on_line = |point: &Point| apart.binary_search_by(|other| other.0.total_cmp(&point.0)).is_err();
        let lines = self.lines.iter().take(STYLES);
        let lines = lines.map(|(mode, line)| {
            (mode.as_deref().unwrap_or("as written"), line.iter().copied().filter(is_on_line).collect())
        });
        (lines.collect(), apart)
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
