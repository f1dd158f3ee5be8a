//! Pictures of a grid level.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use crate::grid::replay::Replay;
use crate::grid::{Answer, Grid};
use crate::row::{Row, Status};
use crate::words::plural;

const BUCKETS: usize = 100;
/// Units of one component that are activated together get a mark each, up to so many.
const STACKED: usize = 4;

/// `outputs` is the best output at each horizon.
pub fn figures(row: &Row, Answer { level, horizon, solution, .. }: &Answer, outputs: &[Point]) -> Markup {
    let best = solution.as_ref().ok().and_then(|solution| Replay::new(level, &solution.schedule, *horizon).ok());
    let resources: Vec<usize> = (0..level.resources.len()).collect();
    html! {
        @if let Some(run) = best {
            (timeline(&run, row.status == Status::Optimal))
            @for some in resources.chunks(STYLES) { (stocks(&run, some)) }
        }
        @if outputs.len() > 1 { (by_horizon(row, level, outputs)) }
    }
}

fn thinned(minutes: usize, how: &str) -> Option<&str> {
    (minutes > 2 * BUCKETS).then_some(how)
}

fn timeline(run: &Replay<'_>, is_proven: bool) -> Markup {
    let (components, minutes) = (&run.level.components, run.minutes.len());
    let names = Axis::named("", components.iter().rev().map(|component| component.name.as_str()));
    let height = (components.len() as f64 * 22.0).max(Chart::HALF.1);
    let mut chart = Chart::new(Axis::whole(&run.level.tick, 0.5, minutes as f64 + 0.5), names, (Chart::HALF.0, height));
    let stride = minutes.div_ceil(2 * BUCKETS);
    let (mut stalls, mut activations, mut is_cut) = (Vec::new(), Vec::new(), false);
    for (stretch, from) in run.minutes.chunks(stride).zip((0..).step_by(stride)) {
        let (left, right) = (from as f64 + 0.5, (from + stretch.len()) as f64 + 0.5);
        for component in 0..components.len() {
            let row = (components.len() - component) as f64;
            if stretch.iter().flat_map(|minute| &minute.stalls).any(|stall| stall.component == component) {
                stalls.push(((left, row - 0.45), (right, row + 0.45)));
            }
            let units = stretch.iter().flat_map(|minute| &minute.activated).filter(|&&unit| unit == component).count();
            is_cut |= units > STACKED;
            let marks = units.min(STACKED);
            let step = 0.8 / marks.max(2) as f64;
            activations.extend((0..marks).map(|mark| {
                let low = row + (mark as f64 - marks as f64 / 2.0) * step;
                ((left + 0.12, low + 0.15 * step), (right - 0.12, low + 0.85 * step))
            }));
        }
    }
    chart.explain("area activation", "a unit is activated");
    if !stalls.is_empty() {
        chart.areas("tight", stalls);
        chart.explain("area tight", "units could not run");
    }
    chart.areas("activation", activations);
    let notes = [
        (stride > 1).then(|| format!("Each column is {}.", run.level.ticks(stride))),
        is_cut.then(|| format!("A stack of {STACKED} marks may stand for more units.")),
    ];
    let title = if is_proven { "The best schedule" } else { "The best schedule found" };
    chart.render(title, Some(&notes.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

fn stocks(run: &Replay<'_>, resources: &[usize]) -> Markup {
    let minutes = run.minutes.len();
    let stocks = |index: usize| {
        let resource = &run.level.resources[index];
        let stocks = [resource.start].into_iter().chain(run.minutes.iter().map(move |minute| minute.stocks[index]));
        stocks.map(|stock| stock as f64 / resource.parts as f64)
    };
    let y = Axis::up_to("in stock", resources.iter().flat_map(|&resource| stocks(resource)).fold(0.0, f64::max), 1.0);
    let mut chart = Chart::new(Axis::whole(&run.level.tick, 0.0, minutes as f64), y, Chart::HALF);
    for (style, &resource) in resources.iter().enumerate() {
        let points = (0_u32..).map(f64::from).zip(stocks(resource));
        chart.line(&format!("s{style}"), &thin(points, minutes + 1, BUCKETS));
        chart.explain(&format!("line s{style}"), &run.level.resources[resource].name);
    }
    chart.render(
        &format!("Stocks after each {}", run.level.tick),
        thinned(minutes, "Thinned out to the lowest and highest stock of each stretch."),
    )
}

fn by_horizon(row: &Row, level: &Grid, outputs: &[Point]) -> Markup {
    let points = thin(outputs.iter().copied(), outputs.len(), BUCKETS);
    let highest = points.iter().map(|point| point.1).fold(row.required.unwrap_or(0) as f64, f64::max);
    let x = Axis::whole(&format!("horizon, in {}", plural(&level.tick)), outputs[0].0, outputs[outputs.len() - 1].0);
    let mut chart = Chart::new(x, Axis::up_to(row.unit.as_deref().unwrap_or_default(), highest, 1.0), Chart::HALF);
    chart.line("s0", &points);
    for &point in points.iter().filter(|_| points.len() <= 30) {
        chart.dot("s0", point, &format!("{} in {}", point.1, level.ticks(point.0 as usize)));
    }
    if let Some(target) = row.required {
        chart.level(target as f64);
        chart.explain("line guide", &format!("target: {target}"));
    }
    chart.render(
        "Best output by horizon",
        thinned(outputs.len(), "Thinned out to the lowest and highest of each stretch."),
    )
}
