//! A grid level, minute by minute.

use super::layout::Align::{Left, Right};
use super::layout::{BOLD, Explanation, STEPS_IN_FULL, Table, cell, difficulty};
use crate::grid::replay::{GridReplay, Minute};
use crate::grid::rules::{Illegal, Stall};
use crate::grid::{Grid, SolvedGrid};
use crate::result::row::{Row, Status};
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
    let mut text = Explanation::new(if best == bound {
        format!("{} makes at most {best} {unit} in {minutes}, and that is proven.", label(row))
    } else {
        let found = format!("the best found makes {best} {unit} in {minutes}");
        format!("{}: {found}. Time ran out: the optimum is {best} to {bound}.", label(row))
    });
    if let Some(target) = row.required {
        let difficulty = if best == bound { difficulty(row) } else { format!(": difficulty {}", difficulties(row)) };
        let when = when_met(row, &level.tick, &minutes).map(|when| format!(" {when}.")).unwrap_or_default();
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
        if let Some(purchases) = purchases(&run) {
            text.show(&purchases);
        }
        text.show(&steps(&run));
    }
    text.render()
}

/// When the target can first be met, if that was worked out. `horizon` is in words, such as "30 minutes".
fn when_met(row: &Row, tick: &str, horizon: &str) -> Option<String> {
    Some(match row.earliest()? {
        (Some(0), _) => "It is met from the start".to_owned(),
        (Some(minute), true) => format!("The earliest that it can be met is {tick} {minute}"),
        (Some(minute), false) => {
            format!("It can be met by {tick} {minute}; time ran out before proving that the earliest")
        }
        (None, true) => format!("It cannot be met within {horizon}"),
        (None, false) => "Time ran out before any schedule met it".to_owned(),
    })
}

/// The difficulty. Of an unproven row, it runs from the least that it can be to the most.
fn difficulties(row: &Row) -> String {
    let least = row.with_sides(row.bound, row.grant()).ratio().map(words::difficulty);
    let most = row.ratio().map(words::difficulty);
    match (least, most) {
        (Some(least), Some(most)) if least != most => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (least, _) => least.unwrap_or_default(),
    }
}

/// The activations of a run that is too long for its table to show them all, as `replay --schedule` takes them.
fn purchases(run: &GridReplay<'_>) -> Option<String> {
    const WIDTH: usize = 100;
    const MOST: usize = 2_000;
    let units: usize = run.minutes.iter().map(|minute| minute.activated.len()).sum();
    if run.minutes.len() <= STEPS_IN_FULL || units == 0 {
        return None;
    }
    let mut lines = vec![String::new()];
    let mut listed = 0;
    for (minute, Minute { activated, .. }) in (1..).zip(&run.minutes).filter(|(_, it)| !it.activated.is_empty()) {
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
        let optimum = if row.status == Status::Optimal { "The optimum" } else { "The best found" };
        text.say(match best - output {
            0 => format!("{optimum} is {best} too."),
            short @ 1.. => format!("{optimum} is {best}, which is {short} more."),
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
    text.show(&steps(run));
    text.render()
}

/// What the run makes, or why it is illegal.
fn ending(row: &Row, run: &GridReplay<'_>) -> String {
    let level = run.level;
    let label = label(row);
    if let Some((component, illegal)) = run.illegal {
        let name = &level.components[component].name;
        let minute = run.minutes.len();
        return format!(
            "{label}: activating {name} in {} {minute} is illegal: {}.",
            level.tick,
            rule(run, component, illegal)
        );
    }
    let unit = &level.resources[level.maximize].name;
    let minutes = level.ticks(row.horizon.unwrap_or_default() as usize);
    match run.output() {
        Some(output) => format!("{label}: this schedule makes {output} {unit} in {minutes}."),
        None => format!("{label}: this schedule is illegal: it goes on past the horizon of {minutes}."),
    }
}

fn rule(run: &GridReplay<'_>, component: usize, illegal: Illegal) -> String {
    let level = run.level;
    let unit = &level.components[component];
    match illegal {
        Illegal::TooMany => format!("`activations_per_minute` allows only {}", level.activations_per_minute),
        Illegal::AtMax => format!("its `max` of {} active and waiting units is reached", cell(unit.max)),
        Illegal::Requires(other) => format!("it `requires` an active {}", level.components[other].name),
        Illegal::CannotPay { resource: index, cost } => {
            let resource = &level.resources[index];
            let stock = cell(run.minutes.last().map(|minute| resource.show(minute.stocks[index])));
            format!("its `cost` is {} {}, and the stock is {stock}", resource.show(cost), resource.name)
        }
        Illegal::TooDear => "its `cost` has grown past what any stock can hold".to_owned(),
    }
}

fn steps(run: &GridReplay<'_>) -> String {
    let level = run.level;
    let stocks = level.resources.iter().map(|resource| (resource.name.as_str(), Right));
    let mut table = Table::new(
        [(level.tick.as_str(), Right), ("activate", Left)].into_iter().chain(stocks).chain([("could not run", Left)]),
    );
    let last_activation = run.minutes.iter().rposition(|minute| !minute.activated.is_empty());
    table.push_steps(run.minutes.iter(), run.minutes.len(), last_activation.as_slice(), |index, minute| {
        let mut cells = vec![(index + 1).to_string(), activations(level, &minute.activated)];
        cells.extend(level.resources.iter().zip(&minute.stocks).map(|(resource, &stock)| resource.show(stock)));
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
