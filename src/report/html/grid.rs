//! The pictures of a grid: its schedule, its stocks, its output by horizon and its purchases.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use super::long_run;
use crate::calibrate::figures::GridFigures;
use crate::grid::Grid;
use crate::grid::pacing::LONG_RUN;
use crate::grid::replay::{GridReplay, Minute};
use crate::result::row::{Row, Status};
use crate::support::limits;
use crate::support::words::plural;

const BUCKETS: usize = 100;
/// Units of one component that are activated together get a mark each, up to so many.
const STACKED: usize = 4;
/// Up to so many horizons, each has a dot.
const DOTTED: usize = 30;

pub fn draw(row: &Row, GridFigures { solved, outputs }: &GridFigures<'_>) -> Markup {
    let level = &*solved.level;
    let Ok(solution) = &solved.solution else { return html! {} };
    let Ok(run) = GridReplay::new(level, &solution.schedule, solved.horizon) else { return html! {} };
    let resources: Vec<usize> = (0..level.resources.len()).collect();
    let is_proven = row.status == Status::Optimal;
    let has_each_minute = solved.horizon < LONG_RUN || (solved.horizon <= limits::HORIZON && level.has_consumers());
    html! {
        @if solved.horizon >= LONG_RUN { (long_run::draw(&run, is_proven)) }
        @if has_each_minute {
            (timeline(&run, is_proven))
            @for some in resources.chunks(STYLES) { (stocks(&run, some)) }
        }
        @if outputs.len() > 1 { (by_horizon(row, level, outputs)) }
        (purchases(&run))
    }
}

/// A row for each component, with its activations and the minutes in which it could not run.
fn timeline(run: &GridReplay<'_>, is_proven: bool) -> Markup {
    let components = &run.level.components;
    let played: Vec<_> = (1..=run.length()).map(|number| run.minute(number)).collect();
    let minutes = played.len();
    let names = Axis::named("", components.iter().rev().map(|component| component.name.as_str()));
    let height = (components.len() as f64 * 22.0).max(Chart::HALF.1);
    let mut chart = Chart::new(Axis::whole(&run.level.tick, 0.5, minutes as f64 + 0.5), names, (Chart::HALF.0, height));
    let stride = minutes.div_ceil(2 * BUCKETS);
    let mut stalls = Vec::new();
    let mut activations = Vec::new();
    let mut is_cut = false;
    for (index, stretch) in played.chunks(stride).enumerate() {
        let left = (index * stride) as f64 + 0.5;
        let right = left + stretch.len() as f64;
        for component in 0..components.len() {
            let row = (components.len() - component) as f64;
            if stretch.iter().flat_map(|minute| &minute.stalls).any(|stall| stall.component == component) {
                stalls.push(((left, row - 0.45), (right, row + 0.45)));
            }
            let units = stretch.iter().flat_map(|minute| &minute.activated).filter(|&&unit| unit == component).count();
            is_cut |= units > STACKED;
            let marks = units.min(STACKED);
            let step = 0.8 / marks.max(2) as f64;
            for mark in 0..marks {
                let low = row + (mark as f64 - marks as f64 / 2.0) * step;
                activations.push(((left + 0.12, low + 0.15 * step), (right - 0.12, low + 0.85 * step)));
            }
        }
    }
    chart.explain("area activation", "a unit is activated");
    if !stalls.is_empty() {
        chart.areas("tight", stalls);
        chart.explain("area tight", "units could not run");
    }
    chart.areas("activation", activations);
    if stride > 1 {
        chart.note(format!("Each column is {}.", run.level.ticks(stride)));
    }
    if is_cut {
        chart.note(format!("A stack of {STACKED} marks may stand for more units."));
    }
    chart.render(if is_proven { "The best schedule" } else { "The best schedule found" })
}

/// A resource's stock at the start, and after each minute.
fn stock_of(run: &GridReplay<'_>, index: usize) -> impl Iterator<Item = f64> {
    let resource = &run.level.resources[index];
    let stocks = (1..=run.length()).map(move |number| run.minute(number).resources[index].stock);
    std::iter::once(resource.start.into()).chain(stocks).map(|stock| resource.in_ones(stock))
}

fn stocks(run: &GridReplay<'_>, resources: &[usize]) -> Markup {
    let minutes = run.length() as usize;
    let highest = resources.iter().flat_map(|&resource| stock_of(run, resource)).fold(0.0, f64::max);
    let x = Axis::whole(&run.level.tick, 0.0, minutes as f64);
    let mut chart = Chart::new(x, Axis::up_to("in stock", highest, 1.0), Chart::HALF);
    for (style, &resource) in resources.iter().enumerate() {
        let points = (0_u32..).map(f64::from).zip(stock_of(run, resource));
        chart.line(&format!("s{style}"), &thin(points, minutes + 1, BUCKETS));
        chart.explain(&format!("line s{style}"), &run.level.resources[resource].name);
    }
    if minutes > 2 * BUCKETS {
        chart.note("Thinned out to the lowest and highest stock of each stretch.");
    }
    chart.render(&format!("Stocks after each {}", run.level.tick))
}

fn by_horizon(row: &Row, level: &Grid, outputs: &[Point]) -> Markup {
    let points = thin(outputs.iter().copied(), outputs.len(), BUCKETS);
    let highest = points.iter().map(|point| point.1).fold(row.required.unwrap_or(0) as f64, f64::max);
    let x = Axis::whole(&format!("horizon, in {}", plural(&level.tick)), outputs[0].0, outputs[outputs.len() - 1].0);
    let mut chart = Chart::new(x, Axis::up_to(row.unit.as_deref().unwrap_or_default(), highest, 1.0), Chart::HALF);
    chart.line("s0", &points);
    if points.len() <= DOTTED {
        for &(horizon, output) in &points {
            chart.dot("s0", (horizon, output), &format!("{output} in {}", level.ticks(horizon as usize)));
        }
    }
    if let Some(target) = row.required {
        chart.guide(target as f64);
        chart.explain("line guide", &format!("target: {target}"));
    }
    if outputs.len() > 2 * BUCKETS {
        chart.note("Thinned out to the lowest and highest of each stretch.");
    }
    chart.render("Best output by horizon")
}

/// The units that the schedule owns over time, with a line for each component that it buys.
fn purchases(run: &GridReplay<'_>) -> Markup {
    let level = run.level;
    let horizon = run.length();
    let end = f64::from(horizon);
    let mut lines = Vec::new();
    for (index, component) in level.components.iter().enumerate() {
        let mut owned = component.start as f64;
        let mut points = vec![(0.0, owned)];
        for &Minute { number: minute, ref activated, .. } in &run.events {
            let bought = activated.iter().filter(|&&unit| unit == index).count();
            if bought > 0 {
                points.push((minute.into(), owned));
                owned += bought as f64;
                points.push((minute.into(), owned));
            }
        }
        // A long run has its own picture of first purchases, which says all about an upgrade that is bought once.
        let is_told = horizon >= LONG_RUN && component.max == Some(1);
        if points.len() > 1 && !is_told {
            points.push((end, owned));
            lines.push((format!("{}: {owned}", component.name), points));
        }
    }
    html! { @for some in lines.chunks(STYLES) { (purchase_chart(level, some, end)) } }
}

fn purchase_chart(level: &Grid, lines: &[(String, Vec<Point>)], end: f64) -> Markup {
    let most = lines.iter().flat_map(|(_, points)| points).map(|point| point.1).fold(1.0, f64::max);
    let mut chart = Chart::new(long_run::time_axis(level, end as u32), Axis::up_to("units", most, 1.0), Chart::HALF);
    for (style, (name, points)) in lines.iter().enumerate() {
        chart.line(&format!("s{style}"), &thin(points.iter().copied(), points.len(), BUCKETS));
        chart.explain(&format!("line s{style}"), name);
    }
    chart.render("Purchases over time")
}
