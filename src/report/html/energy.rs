//! The pictures of an energy level: its worst run, where runs end, and the win chance by starting energy.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, Side, thin};
use super::wording::stopped_note;
use crate::calibrate::figures::{EnergyFigures, Figure};
use crate::energy::{Energy, Replay};
use crate::result::row::Row;
use crate::support::words::percent;

const BUCKETS: usize = 150;
/// Up to so many encounters, each is named on the axis.
const NAMED: usize = 16;
const DEATHS_MARKED: usize = 40;

pub fn draw(row: &Row, figures: &EnergyFigures<'_>) -> Markup {
    html! {
        @match &figures.worst_run {
            Some(Figure::Known(run)) => (worst_run(run)),
            Some(Figure::Stopped) => (stopped_note("the run with the worst dice")),
            Some(Figure::TooLarge) | None => {},
        }
        @match &figures.endings {
            Some(Figure::Known(shares)) => (endings(figures.level, shares, row.available.unwrap_or_default())),
            Some(Figure::TooLarge) => { p.note { "Where runs end is left out: this level is too large." } },
            Some(Figure::Stopped) => (stopped_note("where runs end")),
            None => {},
        }
        @match &figures.chances {
            Some(Figure::Known(curve)) => (chances(row, curve)),
            Some(Figure::TooLarge) => { p.note {
                "The win chance by starting energy is left out: this level is too large to work it out many times over."
            } },
            Some(Figure::Stopped) => (stopped_note("the win chance by starting energy")),
            None => {},
        }
    }
}

fn encounter_axis(level: &Energy, encounters: usize) -> Axis {
    if encounters > NAMED {
        return Axis::whole("encounter", 0.5, encounters as f64 + 0.5);
    }
    let name = |index: usize| format!("{}. {}", index + 1, level.name(index).unwrap_or_default());
    let names: Vec<String> = (0..encounters).map(name).collect();
    Axis::named("encounter", names.iter().map(|name| name.trim()))
}

/// `shares` are those of the runs with this `energy` that end at each encounter.
fn endings(level: &Energy, shares: &[f64], energy: i64) -> Markup {
    let stride = shares.len().div_ceil(BUCKETS).max(1);
    let width = stride as f64;
    let mut bars = Vec::new();
    let mut peak = (0.5 + width / 2.0, 0.0);
    for (index, stretch) in shares.chunks(stride).enumerate() {
        let from = (index * stride) as f64;
        let height = 100.0 * stretch.iter().sum::<f64>();
        if height > 1e-9 {
            bars.push(((from + 0.6, 0.0), (from + width + 0.4, height)));
        }
        if height > peak.1 {
            peak = (from + 0.5 + width / 2.0, height);
        }
    }
    let y = Axis::up_to("% of all runs", peak.1.max(0.01), 0.0);
    let mut chart = Chart::new(encounter_axis(level, shares.len()), y, Chart::HALF);
    chart.areas("ending", bars);
    chart.label(peak, Side::Above, &percent(peak.1 / 100.0));
    if stride > 1 {
        chart.note(format!("Each bar is {stride} encounters."));
    }
    chart.render(&format!("Where runs end, with {energy} energy"))
}

/// The energy after each encounter. A lost life shows as a fall to 0 and a refill, halfway through its encounter.
fn energy_points(run: &Replay<'_>) -> impl Iterator<Item = Point> {
    let full = run.start as f64;
    let steps = run.steps().zip(1_u32..).flat_map(move |(step, number)| {
        let x = f64::from(number);
        let points = [(x - 0.5, 0.0), (x - 0.5, full), (x, step.energy as f64)];
        points.into_iter().skip(if step.lives_lost > 0 { 0 } else { 2 })
    });
    std::iter::once((0.0, full)).chain(steps)
}

fn worst_run(run: &Replay<'_>) -> Markup {
    let encounters = run.changes.len();
    let x = Axis::whole("encounter", 0.0, encounters.max(1) as f64);
    let mut chart = Chart::new(x, Axis::up_to("energy", run.start as f64, 1.0), Chart::HALF);
    if let Some(stretch) = run.tightest_stretch() {
        chart.areas("tight", [((*stretch.start() as f64, 0.0), (*stretch.end() as f64 + 1.0, f64::MAX))]);
        chart.explain("area tight", "bottleneck");
    }
    let deaths = run.deaths();
    let points = 1 + encounters + 2 * deaths.len();
    chart.line("s0", &thin(energy_points(run), points, BUCKETS));
    for &index in deaths.iter().step_by(deaths.len().div_ceil(DEATHS_MARKED).max(1)) {
        chart.dot("lost", (index as f64 + 0.5, 0.0), &format!("a life is lost at encounter {}", index + 1));
    }
    if !deaths.is_empty() {
        chart.explain("dot lost", "life lost");
    }
    if points > 2 * BUCKETS {
        chart.note("Thinned out to the lowest and highest energy of each stretch.");
    }
    if deaths.len() > DEATHS_MARKED {
        chart.note(format!("Only some of the {} lost lives are marked.", deaths.len()));
    }
    chart.render(&format!("The worst dice, starting with {} energy", run.start))
}

fn chances(row: &Row, curve: &[(i64, f64)]) -> Markup {
    let granted = match (row.available, row.win_chance) {
        (Some(energy), Some(chance)) => Some((energy as f64, chance)),
        _ => None,
    };
    let mut points: Vec<Point> = curve.iter().map(|&(energy, chance)| (energy as f64, chance)).collect();
    points.extend(granted);
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let x = Axis::whole("starting energy", points[0].0, points[points.len() - 1].0);
    let mut chart = Chart::new(x, Axis::percent("win chance"), Chart::HALF);
    chart.line("s0", &points);
    if let Some((energy, chance)) = granted {
        let text = format!("{energy} granted: {}", percent(chance));
        chart.line("guide", &[(energy, 0.0), (energy, chance)]);
        chart.dot("grant", (energy, chance), &text);
        chart.explain("dot grant", &text);
    }
    chart.render("Win chance by starting energy")
}
