//! What a sweep does to each level, against the value swept.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use super::position::Position;
use crate::level::Kind;
use crate::outcome::Sense;
use crate::row::Row;
use crate::words::shown;

const LEVELS_SHOWN: usize = 12;

#[derive(Default)]
pub struct Sweeps {
    levels: IndexMap<usize, Swept>,
    left_out: usize,
}

struct Swept {
    name: String,
    /// What the computed number is.
    computed: String,
    trials: Vec<Trial>,
}

struct Trial {
    mode: Option<String>,
    settings: Vec<(String, String)>,
    /// The computed number, the difficulty and the win chance.
    figures: [Option<f64>; 3],
}

impl Sweeps {
    pub fn add(&mut self, row: &Row, settings: Vec<(String, String)>, position: Position) {
        if settings.is_empty() {
            return;
        }
        if self.levels.len() == LEVELS_SHOWN && !self.levels.contains_key(&position.level) {
            self.left_out += usize::from(position.is_first_of_level);
            return;
        }
        let swept = self.levels.entry(position.level).or_insert_with(|| {
            let side = if row.kind.map(Kind::sense) == Some(Sense::Most) { "most made" } else { "required" };
            let computed = format!("{} {side}", row.unit.as_deref().unwrap_or_default());
            Swept { name: row.level.clone(), computed, trials: Vec::new() }
        });
        let figures = [row.computed().map(|number| number as f64), row.difficulty(), row.win_chance];
        swept.trials.push(Trial { mode: row.mode_and_hero(), settings, figures });
    }

    pub fn render(&self) -> Markup {
        html! { @if !self.levels.is_empty() { section #sweeps {
            h2 { "What if" }
            @for swept in self.levels.values() {
                article { h3 { (shown(&swept.name)) } div.figures { @for figure in 0..3 { @if let Some(chart) = swept.chart(figure) { (chart) } } } }
            }
            @if self.left_out > 0 { p.note { "The sweeps of " (self.left_out) " more levels are left out here. They are in the table." } }
        } } }
    }
}

impl Swept {
    /// Plots against the key with the most values; the other keys and the modes give a line each.
    fn chart(&self, figure: usize) -> Option<Markup> {
        let values =
            |key: usize| self.trials.iter().map(|trial| trial.settings[key].1.as_str()).collect::<IndexSet<_>>();
        let (key, values) =
            (0..self.trials[0].settings.len()).map(|key| (key, values(key))).max_by_key(|(_, values)| values.len())?;
        let numbers: Option<Vec<f64>> =
            values.iter().map(|value| value.parse::<i64>().ok().map(|number| number as f64)).collect();
        let mut lines: IndexMap<String, Vec<Point>> = IndexMap::new();
        for trial in &self.trials {
            let slot = values.get_index_of(trial.settings[key].1.as_str())?;
            let others = trial
                .settings
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != key)
                .map(|(_, (key, value))| format!("{key}={value}"));
            let name = [trial.mode.clone().unwrap_or("as written".to_owned())]
                .into_iter()
                .chain(others)
                .collect::<Vec<_>>()
                .join(", ");
            let x = numbers.as_ref().map_or(slot as f64 + 1.0, |numbers| numbers[slot]);
            lines.entry(name).or_default().extend(trial.figures[figure].map(|y| (x, y)));
        }
        let highest = lines.values().take(STYLES).flatten().map(|point| point.1).reduce(f64::max)?;
        let (name, title) = (&self.trials[0].settings[key].0, [&self.computed, "difficulty", "win chance"][figure]);
        let x = match &numbers {
            Some(numbers) => {
                Axis::whole(name, numbers.iter().copied().reduce(f64::min)?, numbers.iter().copied().reduce(f64::max)?)
            }
            None if values.len() <= 20 => Axis::named(name, values.iter().copied()),
            None => Axis::whole(&format!("{name}: place among the values"), 1.0, values.len() as f64),
        };
        let y = if figure == 2 {
            Axis::percent(title)
        } else {
            Axis::up_to(title, highest, if figure == 0 { 1.0 } else { 0.0 })
        };
        let mut chart = Chart::new(x, y, Chart::HALF);
        for (style, (name, line)) in lines.iter_mut().take(STYLES).enumerate() {
            let class = format!("s{style}");
            line.sort_by(|a, b| a.0.total_cmp(&b.0));
            chart.line(&class, &thin(line.iter().copied(), line.len(), 60));
            for &point in line.iter().filter(|_| line.len() <= 12) {
                chart.dot(&class, point, &((point.1 * 1e4).round() / 1e4).to_string());
            }
            chart.explain(&format!("line {class}"), name);
        }
        let note = (lines.len() > STYLES)
            .then(|| format!("{} more lines are left out. They are in the table.", lines.len() - STYLES));
        Some(chart.render(&format!("{title} by {name}"), note.as_deref()))
    }
}
