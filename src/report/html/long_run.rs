//! The pictures of a long run of a grid: its income and its result on a log scale, its waits, and its first purchases.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, round_step, thin};
use crate::grid::Grid;
use crate::grid::pacing::{LONG_RUN, Pacing};
use crate::grid::replay::{GridReplay, Minute};
use crate::report::pacing::{Origin, clock, sentences, short, step_seconds, time};
use crate::result::row::Row;
use crate::support::words::{plural, shown};

const BUCKETS: usize = 150;
/// The seconds between the ticks of an axis of time, from one second to ten days.
const TICK_SECONDS: [u64; 18] =
    [1, 5, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 14_400, 21_600, 43_200, 86_400, 172_800, 864_000];
/// An axis of time has at most so many stretches between ticks.
const STRETCHES: u64 = 6;

pub fn draw(run: &GridReplay<'_>, is_proven: bool) -> Markup {
    let pacing = Pacing::of(run);
    let origin = if is_proven { Origin::Proven } else { Origin::BestFound };
    let minutes = sampled_minutes(run);
    let is_produced = |resource: &usize| minutes.iter().any(|minute| minute.resources[*resource].income > 0);
    let produced: Vec<usize> = (0..run.level.resources.len()).filter(is_produced).collect();
    html! {
        @for some in produced.chunks(STYLES) { (income(run, &minutes, some)) }
        (result(run, &minutes))
        @if !pacing.firsts.is_empty() { (waits(run, &pacing)) }
        figure {
            figcaption { @if is_proven { "The pace of the best schedule" } @else { "The pace of the best schedule found" } }
            @for sentence in sentences(run, &pacing, origin) { p { (shown(&sentence)) } }
        }
        @if !pacing.firsts.is_empty() { (first_purchases(run, &pacing)) }
    }
}

/// A text with its large numbers in short form, if the row is of a long run.
pub fn shortened(row: &Row, text: String) -> String {
    if row.horizon.is_none_or(|horizon| horizon < LONG_RUN) {
        return text;
    }
    let words: Vec<String> = text.split(' ').map(|word| word.parse().map_or_else(|_| word.to_owned(), short)).collect();
    words.join(" ")
}

/// When a target is first met, in hours and minutes. `None` unless that is late, and the level's steps are times.
pub fn earliest(row: &Row, level: &Grid) -> Option<String> {
    let (Some(minute @ LONG_RUN..), is_proven) = row.earliest()? else { return None };
    step_seconds(level)?;
    let or_less = if is_proven { "" } else { " or less" };
    Some(format!("{minute} ({}){or_less}", time(level, minute)))
}

/// From the start to a horizon. That of a long run is in hours and minutes, if the level's steps are units of time.
pub fn time_axis(level: &Grid, horizon: u32) -> Axis {
    if horizon < LONG_RUN || step_seconds(level).is_none() {
        return Axis::whole(&level.tick, 0.0, horizon.into());
    }
    duration_axis(level, "time", horizon)
}

fn duration_axis(level: &Grid, title: &str, steps: u32) -> Axis {
    let Some(seconds) = step_seconds(level) else { return Axis::up_to(&plural(&level.tick), steps.into(), 1.0) };
    let total = u64::from(steps) * seconds;
    let longest = (round_step((total / STRETCHES) as f64 / 86_400.0) * 86_400.0) as u64;
    let stride = TICK_SECONDS.into_iter().find(|&stride| stride >= seconds && stride * STRETCHES >= total);
    let tick = |at: u64| (at as f64 / seconds as f64, if at == 0 { "0".to_owned() } else { clock(at) });
    Axis::marked(title, steps.into(), (0..=total).step_by(stride.unwrap_or(longest) as usize).map(tick).collect())
}

/// Evenly spaced minutes, with the first and the last.
fn sampled_minutes(run: &GridReplay<'_>) -> Vec<Minute> {
    let stride = run.length() as usize / (2 * BUCKETS);
    (1..run.length()).step_by(stride).chain([run.length()]).map(|number| run.minute(number)).collect()
}

/// A chart of named lines on a log scale. Values of 0 are left out.
fn log_chart(run: &GridReplay<'_>, title: &str, lines: &[(&str, Vec<Point>)]) -> Option<Chart> {
    let values = || lines.iter().flat_map(|(_, points)| points).map(|point| point.1).filter(|&value| value > 0.0);
    let y = Axis::logarithmic(title, values().reduce(f64::min)?, values().reduce(f64::max)?, short);
    let mut chart = Chart::new(time_axis(run.level, run.length()), y, Chart::HALF);
    for (style, (name, points)) in lines.iter().enumerate() {
        let plotted: Vec<Point> = points.iter().filter(|point| point.1 > 0.0).map(|&(x, y)| (x, y.log10())).collect();
        chart.line(&format!("s{style}"), &plotted);
        let last = points.last().map_or(0.0, |point| point.1);
        chart.explain(&format!("line s{style}"), &format!("{name}: {} at the end", short(last)));
    }
    Some(chart)
}

fn income(run: &GridReplay<'_>, minutes: &[Minute], resources: &[usize]) -> Markup {
    let mut lines = Vec::new();
    for &index in resources {
        let resource = &run.level.resources[index];
        let point = |minute: &Minute| (minute.number.into(), resource.in_ones(minute.resources[index].income));
        lines.push((resource.name.as_str(), minutes.iter().map(point).collect()));
    }
    let chart = log_chart(run, &format!("per {}", run.level.tick), &lines);
    html! { @if let Some(chart) = chart { (chart.render("Income, on a log scale")) } }
}

fn result(run: &GridReplay<'_>, minutes: &[Minute]) -> Markup {
    let goal = &run.level.resources[run.level.maximize];
    let points = minutes.iter().map(|minute| (minute.number.into(), goal.in_ones(minute.score))).collect();
    let (axis, title) = if run.level.earned {
        ("earned", "Earned so far, on a log scale")
    } else {
        ("in stock", "In stock, on a log scale")
    };
    html! { @if let Some(chart) = log_chart(run, axis, &[(&goal.name, points)]) { (chart.render(title)) } }
}

/// The wait before each purchase.
fn waits(run: &GridReplay<'_>, pacing: &Pacing) -> Markup {
    let level = run.level;
    let mut points = Vec::new();
    let mut since = 0;
    for purchase in run.purchases() {
        points.push((purchase.minute.into(), (purchase.minute - since).into()));
        since = purchase.minute;
    }
    let Some(longest) = pacing.longest_wait else { return html! {} };
    let mut chart =
        Chart::new(time_axis(level, run.length()), duration_axis(level, "wait", longest.minutes()), Chart::HALF);
    let bars = thin(points.iter().copied(), points.len(), BUCKETS).into_iter().map(|(x, y)| ((x, 0.0), (x, y)));
    chart.areas("activation", bars);
    let name = &level.components[longest.until.component].name;
    let title = format!("{} for {name}", time(level, longest.minutes()));
    chart.dot("s1", (longest.until.minute.into(), longest.minutes().into()), &title);
    chart.explain("dot s1", &format!("the longest: {title}"));
    if points.len() > 2 * BUCKETS {
        chart.note("Thinned out to the shortest and longest wait of each stretch.");
    }
    chart.render("The wait before each purchase")
}

/// A list in order of time. It flows into columns, since a game may have hundreds of upgrades.
fn first_purchases(run: &GridReplay<'_>, pacing: &Pacing) -> Markup {
    let level = run.level;
    html! { figure.firsts {
        figcaption { "When each thing is first bought" }
        ol { @for first in &pacing.firsts { li {
            span.note { (shown(&time(level, first.minute))) }
            span {
                (shown(&level.components[first.component].name))
                @let bought = run.end.bought[first.component];
                @if bought > 1 { " " small { "(" (bought) " in all)" } }
            }
        } } }
    } }
}
