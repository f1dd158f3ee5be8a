//! What a sweep does to each level, plotted against the values swept.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use super::curves::intended_range;
use crate::calibrate::LevelId;
use crate::level::{Expect, Measure};
use crate::result::outcome::Sense;
use crate::result::row::{Row, Status};
use crate::support::words::{list, percent, shown};

const LEVELS_SHOWN: usize = 12;
const MOST_BYTES: usize = 900_000;
/// The most charts of one quantity of one level.
const MOST_CHARTS: usize = 6;
/// In a line of up to so many points, each gets a dot and its value.
const LABELLED: usize = 12;
/// Up to so many values that are not numbers, each is named on the axis.
const NAMED: usize = 20;
const BUCKETS: usize = 60;

/// What is plotted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Computed,
    Difficulty,
    WinChance,
}

#[derive(Default)]
pub struct Sweeps {
    /// The levels whose results are still coming in. The maps of one LDtk project come together.
    open: IndexMap<LevelId, SweptLevel>,
    /// Each with the key to plot it against.
    changed: Vec<(SweptLevel, usize)>,
    left_out: usize,
    /// The names of the levels to which the sweep makes no difference.
    unchanged: Vec<String>,
}

#[derive(Default)]
struct SweptLevel {
    name: String,
    /// What its computed number is called, such as "energy required".
    computed_title: String,
    trials: Vec<Trial>,
    /// Its results without the sweep.
    unswept: Vec<Trial>,
    /// Whether some result is an error or was cut short, so that a difference may have been missed.
    has_gaps: bool,
}

/// One result of a sweep. Its arrays go by [`Quantity`].
struct Trial {
    /// With its hero.
    mode: Option<String>,
    /// Missing where it is among the settings.
    horizon: Option<u32>,
    settings: Vec<(String, String)>,
    numbers: [Option<f64>; 3],
    intended: [Option<(f64, f64)>; 3],
}

/// The trials that differ only in the key that is plotted.
struct Series<'a> {
    name: String,
    first: &'a Trial,
    points: Vec<Point>,
}

/// The key that is plotted, with its values.
struct SweptKey<'a> {
    index: usize,
    name: &'a str,
    values: IndexSet<&'a str>,
    /// The values again, if all are whole numbers.
    numbers: Option<Vec<f64>>,
}

impl Sweeps {
    pub fn add(&mut self, id: LevelId, row: &Row, settings: Vec<(String, String)>, expect: Option<&Expect>) {
        if self.open.first().is_some_and(|(open, _)| open.file != id.file || open.table != id.table) {
            self.close();
        }
        let level =
            self.open.entry(id).or_insert_with(|| SweptLevel { name: row.level.clone(), ..SweptLevel::default() });
        if let Some(unit) = &row.unit
            && level.computed_title.is_empty()
        {
            let side = if computed(row) == Measure::Available { "most made" } else { "required" };
            level.computed_title = format!("{unit} {side}");
        }
        level.has_gaps |= matches!(row.status, Status::Error | Status::Unknown) || !row.missing.is_empty();
        level.trials.push(Trial::new(row, settings, expect));
    }

    /// A result without the sweep follows those with it.
    pub fn add_unswept(&mut self, id: LevelId, row: &Row) {
        if let Some(level) = self.open.get_mut(&id) {
            level.unswept.push(Trial::new(row, Vec::new(), None));
        }
    }

    /// Sorts the open levels into changed and unchanged. Only a changed one takes a place.
    fn close(&mut self) {
        for (_, level) in self.open.drain(..) {
            match level.key_to_plot() {
                None if level.has_gaps => self.left_out += 1,
                None => self.unchanged.push(level.name),
                Some(key) if self.changed.len() < LEVELS_SHOWN => self.changed.push((level, key)),
                Some(_) => self.left_out += 1,
            }
        }
    }

    pub fn render(mut self) -> Markup {
        self.close();
        if self.changed.is_empty() && self.unchanged.is_empty() {
            return html! {};
        }
        let mut drawn = Vec::new();
        let mut bytes = 0;
        for (level, key) in &self.changed {
            let markup = level.render(&level.key(*key));
            bytes += markup.0.len();
            if bytes > MOST_BYTES {
                break;
            }
            drawn.push(markup);
        }
        let left_out = self.left_out + self.changed.len() - drawn.len();
        let unchanged = list(self.unchanged.iter().map(|name| shown(name)));
        html! { section #sweeps {
            h2 { "What if" }
            @if !self.unchanged.is_empty() { p { "Levels to which the swept values make no difference: " (unchanged) "." } }
            @for markup in &drawn { (markup) }
            @if left_out > 0 {
                p.note { "The sweeps of " (left_out) " more levels are left out here. They are in the table." }
            }
        } }
    }
}

/// The measure that is the row's computed number.
fn computed(row: &Row) -> Measure {
    match row.sense() {
        Some(Sense::Most) => Measure::Available,
        Some(Sense::Least) | None => Measure::Required,
    }
}

impl SweptLevel {
    fn key(&self, index: usize) -> SweptKey<'_> {
        let values: IndexSet<&str> = self.trials.iter().map(|trial| trial.settings[index].1.as_str()).collect();
        let numbers = values.iter().map(|value| Some(value.parse::<i64>().ok()? as f64)).collect();
        SweptKey { index, name: &self.trials[0].settings[index].0, values, numbers }
    }

    /// Of the keys that change a number, the one with the most values. Where each key has a single value, the result is
    /// compared with the level without the sweep.
    fn key_to_plot(&self) -> Option<usize> {
        let keys = 0..self.trials[0].settings.len();
        let counts: Vec<usize> = keys.clone().map(|key| self.key(key).values.len()).collect();
        if counts.iter().any(|&count| count > 1) {
            return keys.filter(|&key| self.varies_with(key)).max_by_key(|&key| counts[key]);
        }
        if self.trials.iter().any(|trial| self.differs_from_unswept(trial)) { Some(0) } else { None }
    }

    fn varies_with(&self, key: usize) -> bool {
        let mut firsts = IndexMap::new();
        for trial in &self.trials {
            let first = firsts.entry(trial.series_name(key)).or_insert(trial.numbers);
            if *first != trial.numbers {
                return true;
            }
        }
        false
    }

    fn differs_from_unswept(&self, trial: &Trial) -> bool {
        let is_twin =
            |other: &&Trial| other.mode == trial.mode && (trial.horizon.is_none() || other.horizon == trial.horizon);
        self.unswept.iter().rfind(is_twin).is_none_or(|twin| twin.numbers != trial.numbers)
    }

    fn title(&self, quantity: Quantity) -> &str {
        match quantity {
            Quantity::Computed => &self.computed_title,
            Quantity::Difficulty => "difficulty",
            Quantity::WinChance => "win chance",
        }
    }

    /// The other keys, the modes, the heroes and the horizons give a series each.
    fn series(&self, key: &SweptKey<'_>, quantity: Quantity) -> Vec<Series<'_>> {
        let mut all: IndexMap<String, Series<'_>> = IndexMap::new();
        for trial in &self.trials {
            let name = trial.series_name(key.index);
            let series = all.entry(name.clone()).or_insert(Series { name, first: trial, points: Vec::new() });
            if let Some(number) = trial.numbers[quantity as usize] {
                series.points.push((key.x_of(trial), number));
            }
        }
        all.into_values().filter(|series| !series.points.is_empty()).collect()
    }

    fn render(&self, key: &SweptKey<'_>) -> Markup {
        let mut charts = Vec::new();
        let mut flat = Vec::new();
        let mut is_cut = false;
        for quantity in [Quantity::Computed, Quantity::Difficulty, Quantity::WinChance] {
            let title = self.title(quantity);
            let all = self.series(key, quantity);
            if all.is_empty() {
                continue;
            }
            if key.values.len() > 1 && all.iter().all(|series| series.is_flat_over(key)) {
                flat.push(title);
                continue;
            }
            // Where one chart cannot hold all the series, each mode gets its own.
            let groups: Vec<_> = all.chunk_by(|a, b| all.len() <= STYLES || a.first.mode == b.first.mode).collect();
            is_cut |= groups.len() > MOST_CHARTS || groups.iter().any(|group| group.len() > STYLES);
            for group in groups.into_iter().take(MOST_CHARTS) {
                let last_series = &group[group.len().saturating_sub(STYLES)..];
                charts.push(chart(last_series, key, quantity, title));
            }
        }
        html! { article {
            h3 { (shown(&self.name)) }
            @if !flat.is_empty() { p.note { "The same for every " code { (shown(key.name)) } ": " (shown(&list(&flat))) "." } }
            div.figures { @for chart in &charts { (chart) } }
            @if is_cut { p.note { "More lines are left out. They are in the table." } }
        } }
    }
}

impl SweptKey<'_> {
    fn axis(&self) -> Axis {
        match &self.numbers {
            Some(numbers) => {
                let lowest = numbers.iter().copied().fold(f64::MAX, f64::min);
                let highest = numbers.iter().copied().fold(f64::MIN, f64::max);
                Axis::whole(self.name, lowest, highest)
            }
            None if self.values.len() <= NAMED => Axis::named(self.name, self.values.iter().copied()),
            None => Axis::whole(&format!("{}: place among the values", self.name), 1.0, self.values.len() as f64),
        }
    }

    fn x_of(&self, trial: &Trial) -> f64 {
        let place = self.values.get_index_of(trial.settings[self.index].1.as_str()).unwrap_or(0);
        match &self.numbers {
            Some(numbers) => numbers[place],
            None => place as f64 + 1.0,
        }
    }
}

impl Trial {
    fn new(row: &Row, settings: Vec<(String, String)>, expect: Option<&Expect>) -> Self {
        let numbers = [row.computed().map(|number| number as f64), row.difficulty(), row.win_chance];
        let measures = [computed(row), Measure::Difficulty, Measure::WinChance];
        let intended = measures.map(|measure| intended_range(expect, measure));
        let horizon = if settings.iter().any(|(key, _)| key == "horizon") { None } else { row.horizon };
        Self { mode: row.mode_and_hero(), horizon, settings, numbers, intended }
    }

    /// All that tells it from the other trials, but for the key that is `plotted`.
    fn series_name(&self, plotted: usize) -> String {
        let mut parts = vec![self.mode.as_deref().unwrap_or("as written").to_owned()];
        for (index, (key, value)) in self.settings.iter().enumerate() {
            if index != plotted {
                parts.push(format!("{key}={value}"));
            }
        }
        if let Some(minutes) = self.horizon {
            parts.push(format!("horizon {minutes}"));
        }
        parts.join(", ")
    }
}

impl Series<'_> {
    /// Whether it has a number for each of the key's values, and always the same.
    fn is_flat_over(&self, key: &SweptKey<'_>) -> bool {
        self.points.len() == key.values.len()
            && self.points.iter().all(|point| point.1.total_cmp(&self.points[0].1).is_eq())
    }
}

impl Quantity {
    fn axis(self, title: &str, highest: f64) -> Axis {
        match self {
            Self::Computed => Axis::up_to(title, highest, 1.0),
            Self::Difficulty => Axis::up_to(title, highest, 0.0),
            Self::WinChance => Axis::percent(title),
        }
    }

    fn spell(self, value: f64) -> String {
        if self == Self::WinChance { percent(value) } else { ((value * 100.0).round() / 100.0).to_string() }
    }
}

fn chart(all: &[Series<'_>], key: &SweptKey<'_>, quantity: Quantity, title: &str) -> Markup {
    let band = all.iter().find_map(|series| Some((&series.name, series.first.intended[quantity as usize]?)));
    let heights = all.iter().flat_map(|series| &series.points).map(|point| point.1);
    let highest = heights.chain(band.map(|(_, (low, _))| low)).fold(0.0, f64::max);
    let mut chart = Chart::new(key.axis(), quantity.axis(title, highest), Chart::HALF);
    if let Some((name, (low, high))) = band {
        chart.areas("band", [((f64::MIN, low), (f64::MAX, high))]);
        chart.explain("area band", &format!("intended, {name}"));
    }
    let mut dots = Vec::new();
    for (style, series) in all.iter().enumerate() {
        let class = format!("s{style}");
        let mut points = series.points.clone();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        chart.line(&class, &thin(points.iter().copied(), points.len(), BUCKETS));
        for (index, &point) in points.iter().enumerate() {
            if points.len() <= LABELLED || index == 0 || index + 1 == points.len() {
                chart.dot(&class, point, &format!("{}: {}", series.name, quantity.spell(point.1)));
                dots.push((style, point));
            }
        }
        chart.explain(&format!("line {class}"), &series.name);
    }
    label_dots(&mut chart, &dots, all, quantity);
    chart.render(&format!("{title} by {}", key.name))
}

/// Each dot comes with the place of its series. Where series meet, the point has one label, in the colour that is on
/// top.
fn label_dots(chart: &mut Chart, dots: &[(usize, Point)], all: &[Series<'_>], quantity: Quantity) {
    for (index, &(style, point)) in dots.iter().enumerate() {
        if dots[index + 1..].iter().any(|(_, later)| *later == point) {
            continue;
        }
        let other_series = all.iter().filter(|series| series.points != all[style].points);
        let others: Vec<Point> = other_series.flat_map(|series| &series.points).copied().collect();
        chart.value(style, point, &quantity.spell(point.1), &others);
    }
}
