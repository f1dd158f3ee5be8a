//! What a sweep does to each level, against the value swept.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use crate::calibrate::LevelId;
use crate::fraction::approximate;
use crate::level::{Expect, Kind, Measure};
use crate::outcome::Sense;
use crate::row::Row;
use crate::words::{list, percent, shown};

const LEVELS_SHOWN: usize = 12;
const MOST_BYTES: usize = 900_000;
/// Charts of one figure of one level; and the points of a line that get a dot and their value.
const MOST_CHARTS: usize = 6;
const LABELLED: usize = 12;

#[derive(Default)]
pub struct Sweeps {
    /// The levels whose results are still coming in. The maps of one LDtk project come together.
    open: IndexMap<LevelId, Swept>,
    /// Each with the key to plot it against.
    changed: Vec<(Swept, usize)>,
    left_out: usize,
    /// The names of the levels to which the sweep makes no difference.
    unchanged: Vec<String>,
}

struct Swept {
    name: String,
    /// Of the computed number, the difficulty and the win chance.
    titles: [String; 3],
    trials: Vec<Trial>,
    /// Its results without the sweep.
    unswept: Vec<Trial>,
}

struct Trial {
    /// With its hero.
    mode: Option<String>,
    /// Missing where it is among the settings.
    horizon: Option<u32>,
    settings: Vec<(String, String)>,
    /// Each figure, with its intended range.
    figures: [(Option<f64>, Option<Point>); 3],
}

struct Line<'a> {
    first: &'a Trial,
    points: Vec<Point>,
}

impl Sweeps {
    pub fn add(&mut self, id: LevelId, row: &Row, settings: Vec<(String, String)>, expect: Option<&Expect>) {
        if self.open.first().is_some_and(|(open, _)| (open.file, open.table) != (id.file, id.table)) {
            self.close();
        }
        let swept = self.open.entry(id).or_insert_with(|| {
            let side = if computed(row) == Measure::Available { "most made" } else { "required" };
            let computed = format!("{} {side}", row.unit.as_deref().unwrap_or_default());
            let titles = [computed, "difficulty".into(), "win chance".into()];
            Swept { name: row.level.clone(), titles, trials: Vec::new(), unswept: Vec::new() }
        });
        swept.trials.push(Trial::new(row, settings, expect));
    }

    /// A result without the sweep follows those with it.
    pub fn add_unswept(&mut self, id: LevelId, row: &Row) {
        if let Some(swept) = self.open.get_mut(&id) {
            swept.unswept.push(Trial::new(row, Vec::new(), None));
        }
    }

    /// Sorts the open levels. Only one that the sweep changes takes a place.
    fn close(&mut self) {
        for (_, swept) in self.open.drain(..) {
            match swept.key_to_plot() {
                None => self.unchanged.push(swept.name),
                Some(key) if self.changed.len() < LEVELS_SHOWN => self.changed.push((swept, key)),
                Some(_) => self.left_out += 1,
            }
        }
    }

    pub fn render(mut self) -> Markup {
        self.close();
        let mut bytes = 0;
        let drawn = self.changed.iter().map(|(swept, key)| swept.render(*key)).take_while(|markup| {
            bytes += markup.0.len();
            bytes <= MOST_BYTES
        });
        let drawn: Vec<Markup> = drawn.collect();
        let left_out = self.left_out + self.changed.len() - drawn.len();
        let unchanged = list(self.unchanged.iter().map(|name| shown(name)));
        html! { @if !self.changed.is_empty() || !self.unchanged.is_empty() { section #sweeps {
            h2 { "What if" }
            @if !self.unchanged.is_empty() { p { "Levels to which the swept values make no difference: " (unchanged) "." } }
            @for markup in &drawn { (markup) }
            @if left_out > 0 { p.note { "The sweeps of " (left_out) " more levels are left out here. They are in the table." } }
        } } }
    }
}

/// The measure that is the row's computed number.
fn computed(row: &Row) -> Measure {
    if row.kind.map(Kind::sense) == Some(Sense::Most) { Measure::Available } else { Measure::Required }
}

impl Swept {
    fn values(&self, key: usize) -> IndexSet<&str> {
        self.trials.iter().map(|trial| trial.settings[key].1.as_str()).collect()
    }

    /// Of the keys that change a figure, the one with the most values. A single value is set against the level without it.
    fn key_to_plot(&self) -> Option<usize> {
        let keys = 0..self.trials[0].settings.len();
        let counts: Vec<usize> = keys.clone().map(|key| self.values(key).len()).collect();
        if counts.iter().all(|&count| count == 1) {
            return self.trials.iter().any(|trial| self.differs_from_unswept(trial)).then_some(0);
        }
        keys.filter(|&key| self.varies_with(key)).max_by_key(|&key| counts[key])
    }

    fn varies_with(&self, key: usize) -> bool {
        let mut firsts = IndexMap::new();
        self.trials.iter().any(|trial| *firsts.entry(trial.name(key)).or_insert(trial.numbers()) != trial.numbers())
    }

    fn differs_from_unswept(&self, trial: &Trial) -> bool {
        let is_twin = |it: &&Trial| it.mode == trial.mode && (trial.horizon.is_none() || it.horizon == trial.horizon);
        self.unswept.iter().rfind(is_twin).is_none_or(|twin| twin.numbers() != trial.numbers())
    }

    /// Plots against one key. The other keys, the modes, heroes and horizons give a line each.
    fn render(&self, key: usize) -> Markup {
        let values = self.values(key);
        let numbers: Option<Vec<f64>> =
            values.iter().map(|value| value.parse::<i64>().ok().map(|it| it as f64)).collect();
        let (name, mut charts, mut flat, mut is_cut) = (&self.trials[0].settings[key].0, Vec::new(), Vec::new(), false);
        let x = || match &numbers {
            Some(all) => Axis::whole(
                name,
                all.iter().copied().fold(f64::MAX, f64::min),
                all.iter().copied().fold(f64::MIN, f64::max),
            ),
            None if values.len() <= 20 => Axis::named(name, values.iter().copied()),
            None => Axis::whole(&format!("{name}: place among the values"), 1.0, values.len() as f64),
        };
        for (figure, title) in self.titles.iter().enumerate() {
            let mut lines: IndexMap<String, Line<'_>> = IndexMap::new();
            for trial in &self.trials {
                let slot = values.get_index_of(trial.settings[key].1.as_str()).unwrap_or(0);
                let place = numbers.as_ref().map_or(slot as f64 + 1.0, |numbers| numbers[slot]);
                let line = lines.entry(trial.name(key)).or_insert(Line { first: trial, points: Vec::new() });
                line.points.extend(trial.figures[figure].0.map(|value| (place, value)));
            }
            lines.retain(|_, line| !line.points.is_empty());
            if values.len() > 1 && lines.values().all(|line| line.points.len() == values.len() && line.is_flat()) {
                flat.extend((!lines.is_empty()).then_some(title));
                continue;
            }
            // Where one chart cannot hold all the lines, each mode gets its own.
            let lines: Vec<(String, Line<'_>)> = lines.into_iter().collect();
            let groups = lines.chunk_by(|a, b| lines.len() <= STYLES || a.1.first.mode == b.1.first.mode);
            is_cut |= groups.clone().count() > MOST_CHARTS || groups.clone().any(|group| group.len() > STYLES);
            let last_lines = groups.take(MOST_CHARTS).map(|group| &group[group.len().saturating_sub(STYLES)..]);
            charts.extend(
                last_lines.map(|group| chart(group, x(), figure, title).render(&format!("{title} by {name}"), None)),
            );
        }
        html! { article {
            h3 { (shown(&self.name)) }
            @if !flat.is_empty() { p.note { "The same for every " code { (shown(name)) } ": " (shown(&list(&flat))) "." } }
            div.figures { @for chart in &charts { (chart) } }
            @if is_cut { p.note { "More lines are left out. They are in the table." } }
        } }
    }
}

impl Trial {
    fn new(row: &Row, settings: Vec<(String, String)>, expect: Option<&Expect>) -> Self {
        let band = |wanted| {
            let (_, range) = expect?.ranges.iter().find(|(measure, _)| *measure == wanted)?;
            Some((approximate(&range.low), approximate(&range.high)))
        };
        let figures = [
            (row.computed().map(|number| number as f64), band(computed(row))),
            (row.difficulty(), band(Measure::Difficulty)),
            (row.win_chance, band(Measure::WinChance)),
        ];
        let horizon = if settings.iter().any(|(key, _)| key == "horizon") { None } else { row.horizon };
        Self { mode: row.mode_and_hero(), horizon, settings, figures }
    }

    fn numbers(&self) -> [Option<f64>; 3] {
        self.figures.map(|(number, _)| number)
    }

    /// All that tells it from the others, but for the `key` that is plotted.
    fn name(&self, key: usize) -> String {
        let others = self.settings.iter().enumerate().filter(|(other, _)| *other != key);
        let others = others.map(|(_, (key, value))| format!("{key}={value}"));
        let parts = [self.mode.clone().unwrap_or("as written".to_owned())].into_iter().chain(others);
        parts.chain(self.horizon.map(|minutes| format!("horizon {minutes}"))).collect::<Vec<_>>().join(", ")
    }
}

impl Line<'_> {
    fn is_flat(&self) -> bool {
        self.points.iter().all(|point| point.1.total_cmp(&self.points[0].1).is_eq())
    }
}

fn chart(lines: &[(String, Line<'_>)], x: Axis, figure: usize, title: &str) -> Chart {
    let band = lines.iter().find_map(|(name, line)| Some((name, line.first.figures[figure].1?)));
    let heights = lines.iter().flat_map(|(_, line)| &line.points).map(|point| point.1);
    let highest = heights.chain(band.map(|(_, (low, _))| low)).fold(0.0, f64::max);
    let y = if figure == 2 {
        Axis::percent(title)
    } else {
        Axis::up_to(title, highest, if figure == 0 { 1.0 } else { 0.0 })
    };
    let mut chart = Chart::new(x, y, Chart::HALF);
    if let Some((name, (low, high))) = band {
        chart.areas("band", [((f64::MIN, low), (f64::MAX, high))]);
        chart.explain("area band", &format!("intended, {name}"));
    }
    let spell = |value: f64| if figure == 2 { percent(value) } else { ((value * 100.0).round() / 100.0).to_string() };
    let mut dots = Vec::new();
    for (style, (name, line)) in lines.iter().enumerate() {
        let (class, mut points) = (format!("s{style}"), line.points.clone());
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        chart.line(&class, &thin(points.iter().copied(), points.len(), 60));
        for (at, &point) in points.iter().enumerate() {
            if points.len() <= LABELLED || at == 0 || at + 1 == points.len() {
                chart.dot(&class, point, &format!("{name}: {}", spell(point.1)));
                dots.push((style, point));
            }
        }
        chart.explain(&format!("line {class}"), name);
    }
    // Where lines meet, the point has one label, in the colour that is on top.
    for (index, &(style, point)) in dots.iter().enumerate() {
        if dots[index + 1..].iter().all(|(_, later)| *later != point) {
            let others = lines.iter().filter(|(_, line)| line.points != lines[style].1.points);
            let others: Vec<Point> = others.flat_map(|(_, line)| &line.points).copied().collect();
            chart.value(style, point, &spell(point.1), &others);
        }
    }
    chart
}
