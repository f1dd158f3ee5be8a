//! Pictures of an energy level.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, Side, thin};
use crate::energy::{Answer, Replay};
use crate::row::Row;
use crate::words::percent;

const BUCKETS: usize = 150;
/// Up to so many encounters, each is named on the axis.
const NAMED: usize = 16;
/// Lives × flasks × encounters × energy, for where runs end. A page may draw hundreds of levels.
const MOST_POSITIONS: u64 = 500_000;
const DEATHS_MARKED: usize = 40;

/// `curve` is the win chance by starting energy, if that could be afforded.
pub fn figures(row: &Row, answer: &Answer, curve: Option<Vec<(i64, f64)>>) -> Markup {
    // The worst dice lose a run that is only meant to be won with some confidence.
    let run =
        answer.energy().filter(|_| answer.level.confidence.0 >= 1.0).map(|required| Replay::new(answer, required));
    let granted = row.available.filter(|_| row.win_chance.is_some_and(|chance| chance < 1.0));
    html! {
        @if let Some(run) = run { (worst_run(&run)) }
        @if let Some(energy) = granted { (endings(answer, energy)) }
        @if answer.energy().is_some() { (chances(row, curve)) }
    }
}

fn endings(answer: &Answer, energy: i64) -> Markup {
    let Some(ends) = answer.ends(energy, MOST_POSITIONS) else {
        return html! { p.note { "Where runs end is left out: this level is too large." } };
    };
    let name = |index: usize| format!("{}. {}", index + 1, answer.level.name(index).unwrap_or_default());
    let (names, stride): (Vec<String>, _) =
        ((0..ends.len().min(NAMED)).map(name).collect(), ends.len().div_ceil(BUCKETS).max(1));
    let x = match ends.len() {
        ..=NAMED => Axis::named("encounter", names.iter().map(|name| name.trim())),
        count => Axis::whole("encounter", 0.5, count as f64 + 0.5),
    };
    let bars: Vec<Point> = ends
        .chunks(stride)
        .zip(0..)
        .map(|(part, at)| ((at * stride) as f64, 100.0 * part.iter().sum::<f64>()))
        .collect();
    let (from, highest) = bars.iter().copied().fold((0.0, 0.0), |best, bar| if bar.1 > best.1 { bar } else { best });
    let mut chart = Chart::new(x, Axis::up_to("% of all runs", highest.max(0.01), 0.0), Chart::HALF);
    let width = stride as f64;
    chart.areas(
        "ending",
        bars.iter().filter(|bar| bar.1 > 1e-9).map(|&(from, share)| ((from + 0.6, 0.0), (from + width + 0.4, share))),
    );
    chart.label((from + 0.5 + width / 2.0, highest), Side::Above, &percent(highest / 100.0));
    let note = (stride > 1).then(|| format!("Each bar is {stride} encounters."));
    chart.render(&format!("Where runs end, with {energy} energy"), note.as_deref())
}

fn worst_run(run: &Replay<'_>) -> Markup {
    let (required, count) = (run.start, run.changes.len());
    let x = Axis::whole("encounter", 0.0, count.max(1) as f64);
    let mut chart = Chart::new(x, Axis::up_to("energy", required as f64, 1.0), Chart::HALF);
    if let Some(stretch) = run.tightest_stretch() {
        chart.areas("tight", [((*stretch.start() as f64, 0.0), (*stretch.end() as f64 + 1.0, f64::MAX))]);
        chart.explain("area tight", "bottleneck");
    }
    // A lost life shows as a fall to 0 and a refill, halfway through its encounter.
    let points = run.steps().zip(1_u32..).flat_map(|(step, number)| {
        let (x, falls) = (f64::from(number), 2 * usize::from(step.lives_lost > 0));
        [(x - 0.5, 0.0), (x - 0.5, required as f64)].into_iter().take(falls).chain([(x, step.energy as f64)])
    });
    let deaths = run.deaths();
    let total = 1 + count + 2 * deaths.len();
    chart.line("s0", &thin([(0.0, required as f64)].into_iter().chain(points), total, BUCKETS));
    for &index in deaths.iter().step_by(deaths.len().div_ceil(DEATHS_MARKED).max(1)) {
        chart.dot("lost", (index as f64 + 0.5, 0.0), &format!("a life is lost at encounter {}", index + 1));
    }
    if !deaths.is_empty() {
        chart.explain("dot lost", "life lost");
    }
    let notes = [
        (total > 2 * BUCKETS).then(|| "Thinned out to the lowest and highest energy of each stretch.".to_owned()),
        (deaths.len() > DEATHS_MARKED).then(|| format!("Only some of the {} lost lives are marked.", deaths.len())),
    ];
    let note = notes.into_iter().flatten().collect::<Vec<_>>().join(" ");
    chart.render(&format!("The worst dice, starting with {required} energy"), Some(&note))
}

fn chances(row: &Row, curve: Option<Vec<(i64, f64)>>) -> Markup {
    let Some(curve) = curve else {
        return html! { p.note { "The win chance by starting energy is left out: this level is too large to work it out many times over." } };
    };
    let granted = row.available.zip(row.win_chance).map(|(energy, chance)| (energy as f64, chance));
    let mut points: Vec<Point> =
        curve.into_iter().map(|(energy, chance)| (energy as f64, chance)).chain(granted).collect();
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
    chart.render("Win chance by starting energy", None)
}
