//! A grid level, minute by minute.

use super::layout::Align::{Left, Right};
use super::layout::{BOLD, Explanation, STEPS_IN_FULL, Table, cell, difficulty};
use crate::grid::pacing::{LONG_RUN, Pacing};
use crate::grid::replay::{GridReplay, Minute};
use crate::grid::rules::Stall;
use crate::grid::{Grid, SolvedGrid};
use crate::report::pacing::{self, Origin, short, step_seconds, time};
use crate::result::row::{Row, Status};
use crate::support::limits;
use crate::support::words::{self, printable};

/// The level's name without the horizon, which the sentence gives.
fn label(row: &Row) -> String {
    Row { horizon: None, ..row.clone() }.label()
}

pub fn explain(rows: &[Row], SolvedGrid { level, horizon, solution, .. }: &SolvedGrid) -> String {
    let (Some(row), Ok(solution)) = (rows.last(), solution) else { return String::new() };
    let unit = &level.resources[level.maximize].name;
    let best = solution.best;
    let bound = solution.bound;
    let minutes = level.ticks(*horizon as usize);
    let verb = verb(level);
    let mut text = Explanation::new(if best == bound {
        format!("{} {verb} at most {best} {unit} in {minutes}, and that is proven.", label(row))
    } else {
        let found = format!("the best found {verb} {best} {unit} in {minutes}");
        let optimum = if row.lacks_bound() {
            "no bound is known".to_owned()
        } else {
            format!("the optimum is {best} to {bound}")
        };
        format!("{}: {found}. Time ran out: {optimum}.", label(row))
    });
    say_in_short(&mut text, level, best, *horizon);
    if let Some(target) = row.required {
        let difficulty = if best == bound { difficulty(row) } else { format!(": difficulty {}", difficulties(row)) };
        let when = when_met(row, level, *horizon).map(|when| format!(" {when}.")).unwrap_or_default();
        text.say(format!("The target is {target}{difficulty}.{when}"));
    }
    if !row.missing.is_empty() {
        text.say_message(row);
    }
    text.say_bottleneck(row);
    if rows.len() > 1 {
        text.show(&curve(rows, unit));
    }
    if let Ok(run) = GridReplay::new(level, &solution.schedule, *horizon) {
        show_pacing(&mut text, &run, if best == bound { Origin::Proven } else { Origin::BestFound });
        if let Some(purchases) = purchases(&run) {
            text.show(&purchases);
        }
        if *horizon <= limits::HORIZON {
            text.show(&steps(&run));
        }
    }
    text.render()
}

fn verb(level: &Grid) -> &'static str {
    if level.earned { "earns" } else { "makes" }
}

/// Says the result of a long run again, in a short number and in hours and minutes.
fn say_in_short(text: &mut Explanation, level: &Grid, result: i64, horizon: u32) {
    if horizon >= LONG_RUN && result >= 1_000_000 {
        let unit = &level.resources[level.maximize].name;
        text.say(format!("That is about {} {unit} in {}.", short(result as f64), time(level, horizon)));
    }
}

/// When the target can first be met, if that was worked out.
fn when_met(row: &Row, level: &Grid, horizon: u32) -> Option<String> {
    let moment = |minute: u32| match step_seconds(level) {
        Some(_) if minute >= LONG_RUN => format!("{} {minute} ({})", level.tick, time(level, minute)),
        _ => format!("{} {minute}", level.tick),
    };
    Some(match row.earliest()? {
        (Some(0), _) => "It is met from the start".to_owned(),
        (Some(minute), true) => format!("The earliest that it can be met is {}", moment(minute)),
        (Some(minute), false) => {
            format!("It can be met by {}; time ran out before proving that the earliest", moment(minute))
        }
        (None, true) => format!("It cannot be met within {}", level.ticks(horizon as usize)),
        (None, false) => "Time ran out before any schedule met it".to_owned(),
    })
}

/// Tells a long run by its waits, its growth and its first purchases.
fn show_pacing(text: &mut Explanation, run: &GridReplay<'_>, origin: Origin) {
    if run.length() < LONG_RUN || run.illegal.is_some() {
        return;
    }
    let pacing = Pacing::of(run);
    for sentence in pacing::sentences(run, &pacing, origin) {
        text.say(sentence);
    }
    text.show(&growth(run));
    if !pacing.firsts.is_empty() {
        text.show(&first_purchases(run, &pacing));
    }
}

/// The goal at even stages of a run, with a bar for its income on a log scale.
fn growth(run: &GridReplay<'_>) -> String {
    const STAGES: u32 = 12;
    const BLOCKS_PER_TENFOLD: f64 = 3.0;
    let level = run.level;
    let goal = &level.resources[level.maximize];
    let score = if level.earned { format!("{} earned", goal.name) } else { goal.name.clone() };
    let income = format!("per {}", level.tick);
    let titles = [("after", Right), ("purchases", Right), (&score, Right), (&income, Right), ("on a log scale", Left)];
    let mut table = Table::new(titles);
    for stage in 0..=STAGES {
        let minute = run.minute((run.length() * stage / STAGES).max(1));
        let income = goal.in_ones(minute.resources[level.maximize].income);
        table.push([
            time(level, minute.number),
            run.purchases().take_while(|purchase| purchase.minute <= minute.number).count().to_string(),
            short(goal.in_ones(minute.score)),
            short(income),
            "█".repeat(((1.0 + income).log10() * BLOCKS_PER_TENFOLD).ceil() as usize),
        ]);
    }
    table.render()
}

fn first_purchases(run: &GridReplay<'_>, pacing: &Pacing) -> String {
    let level = run.level;
    let mut table = Table::new([("first bought", Left), ("after", Right), ("bought in all", Right)]);
    for first in &pacing.firsts {
        let name = level.components[first.component].name.clone();
        table.push([name, time(level, first.minute), run.end.bought[first.component].to_string()]);
    }
    table.render()
}

/// The difficulty. Of an unproven row, it runs from the least that it can be to the most.
fn difficulties(row: &Row) -> String {
    let least = row.with_sides(row.bound, row.grant()).ratio().map(words::difficulty);
    let most = row.ratio().map(words::difficulty);
    match (least, most) {
        (None, Some(most)) if row.lacks_bound() => format!("{most} or less"),
        (None, None) if row.lacks_bound() => "not known".to_owned(),
        (Some(least), Some(most)) if least != most => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (least, _) => least.unwrap_or_default(),
    }
}

/// The activations of a run that is too long for its table to show them all, as `replay --schedule` takes them.
fn purchases(run: &GridReplay<'_>) -> Option<String> {
    const WIDTH: usize = 100;
    const MOST: usize = 2_000;
    let units = run.purchases().count();
    if run.length() as usize <= STEPS_IN_FULL || units == 0 {
        return None;
    }
    let mut lines = vec![String::new()];
    let mut listed = 0;
    for Minute { number: minute, activated, .. } in run.events.iter().filter(|it| !it.activated.is_empty()) {
        if listed >= MOST {
            lines.push(format!("… {} more, which --format json lists …", units - listed));
            break;
        }
        let names: Vec<_> = activated.iter().map(|&unit| printable(&run.level.components[unit].name)).collect();
        let entry = format!("{minute}: {}{}", names.join("+"), if listed + names.len() < units { ", " } else { "" });
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + entry.len() <= WIDTH => line.push_str(&entry),
            _ => lines.push(entry),
        }
        listed += names.len();
    }
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    Some(format!("{BOLD}Purchases, by {}{BOLD:#}\n{}\n", printable(&run.level.tick), lines.join("\n")))
}

/// The best output by horizon.
fn curve(rows: &[Row], unit: &str) -> String {
    const BAR: i128 = 40;
    let most = rows.iter().filter_map(|row| row.available).max().unwrap_or(0).max(1);
    let mut table =
        Table::new([("horizon", Right), (unit, Right), ("at most", Right), ("difficulty", Right), ("", Left)]);
    for row in rows {
        let length = (i128::from(row.available.unwrap_or(0)) * BAR + i128::from(most) - 1) / i128::from(most);
        table.push([
            cell(row.horizon),
            cell(row.available),
            if row.status == Status::Bounded { cell(row.bound) } else { String::new() },
            difficulties(row),
            "█".repeat(length as usize),
        ]);
    }
    table.render()
}

pub fn replay(row: &Row, run: &GridReplay<'_>) -> String {
    let mut text = Explanation::new(ending(row, run));
    if let (Some(output), Some(best)) = (run.output(), row.available) {
        say_in_short(&mut text, run.level, output, run.length());
        let optimum = if row.status == Status::Optimal { "The optimum" } else { "The best found" };
        text.say(match best - output {
            0 => format!("{optimum} is {best} too."),
            gap @ 1.. => format!("{optimum} is {best}, which is {gap} more."),
            _ => format!("{optimum} was {best}, so this beats it."),
        });
        if let (Status::Bounded, Some(bound)) = (row.status, row.bound) {
            text.say(format!("The optimum is {} to {bound}.", best.max(output)));
        }
        match row.required {
            Some(target) if target > output => {
                text.say(format!("It misses the target of {target} by {}.", target - output));
            }
            Some(target) => text.say(format!("It meets the target of {target}.")),
            None => {}
        }
    }
    show_pacing(&mut text, run, Origin::Own);
    if run.length() <= limits::HORIZON || run.illegal.is_some() {
        text.show(&steps(run));
    }
    text.render()
}

/// What the run makes, or why it is illegal.
fn ending(row: &Row, run: &GridReplay<'_>) -> String {
    let level = run.level;
    let label = label(row);
    if let Some(rule) = run.broken_rule() {
        return format!("{label}: {rule}.");
    }
    let unit = &level.resources[level.maximize].name;
    let minutes = level.ticks(row.horizon.unwrap_or_default() as usize);
    match run.output() {
        Some(output) => format!("{label}: this schedule {} {output} {unit} in {minutes}.", verb(level)),
        None => format!("{label}: this schedule is illegal: it goes on past the horizon of {minutes}."),
    }
}

fn steps(run: &GridReplay<'_>) -> String {
    let level = run.level;
    let stocks = level.resources.iter().map(|resource| (resource.name.as_str(), Right));
    let first_titles = [(level.tick.as_str(), Right), ("activate", Left)];
    let mut table =
        Table::new(first_titles.into_iter().chain(stocks).chain([("earned", Right), ("could not run", Left)]));
    let last_activation = run.purchases().last().map(|purchase| purchase.minute as usize - 1);
    table.push_steps(1..=run.length(), run.length() as usize, last_activation.as_slice(), |_, number| {
        let minute = run.minute(number);
        let mut cells = vec![number.to_string(), activations(level, &minute.activated)];
        cells.extend(level.resources.iter().zip(&minute.resources).map(|(resource, held)| resource.show(held.stock)));
        cells.push(if level.earned { level.resources[level.maximize].show(minute.score) } else { String::new() });
        cells.push(stalls(level, &minute.stalls));
        cells
    });
    table.render()
}

/// Such as "2 × drill + kiln".
fn activations(level: &Grid, activated: &[usize]) -> String {
    if activated.is_empty() {
        return "-".to_owned();
    }
    let mut parts = Vec::new();
    for alike in activated.chunk_by(usize::eq) {
        let name = &level.components[alike[0]].name;
        parts.push(if alike.len() == 1 { name.clone() } else { format!("{} × {name}", alike.len()) });
    }
    parts.join(" + ")
}

/// Such as "2 kiln (no coal)".
fn stalls(level: &Grid, stalls: &[Stall]) -> String {
    let mut parts = Vec::new();
    for stall in stalls {
        let component = &level.components[stall.component].name;
        parts.push(format!("{} {component} (no {})", stall.units, level.resources[stall.wanting].name));
    }
    parts.join(", ")
}
