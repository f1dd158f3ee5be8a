//! A grid level, minute by minute.

use super::page::{bottleneck, difficulty, page};
use super::style::BOLD;
use super::table::Align::{Left, Right};
use super::table::{STEPS_IN_FULL, Table, cell};
use crate::grid::Answer;
use crate::grid::replay::{Minute, Replay};
use crate::grid::rules::{Illegal, Stall};
use crate::outcome::Insight;
use crate::row::{Row, Status};
use crate::words::{self, printable};

/// The level's name without the horizon, which the sentence gives.
fn label(row: &Row) -> String {
    Row { horizon: None, ..row.clone() }.label()
}

pub fn explain(rows: &[Row], Answer { level, horizon, solution, .. }: &Answer) -> String {
    let (Some(row), Ok(solution)) = (rows.last(), solution) else { return String::new() };
    let (unit, best, bound) = (&level.resources[level.maximize].name, solution.best, solution.bound);
    let (tick, minutes) = (&level.tick, level.ticks(*horizon as usize));
    let mut sentences = vec![if best == bound {
        format!("{} makes at most {best} {unit} in {minutes}, and that is proven.", label(row))
    } else {
        let found = format!("the best found makes {best} {unit} in {minutes}");
        format!("{}: {found}. Time ran out: the optimum is {best} to {bound}.", label(row))
    }];
    if let (Some(target), [Insight::Earliest { minute, proven }]) = (row.required, &row.insights[..]) {
        let when = match (minute, proven) {
            (Some(0), _) => "It is met from the start".to_owned(),
            (Some(minute), true) => format!("The earliest that it can be met is {tick} {minute}"),
            (Some(minute), false) => {
                format!("It can be met by {tick} {minute}; time ran out before proving that the earliest")
            }
            (None, true) => format!("It cannot be met within {minutes}"),
            (None, false) => "Time ran out before any schedule met it".to_owned(),
        };
        let difficulty = if best == bound { difficulty(row) } else { format!(": difficulty {}", difficulties(row)) };
        sentences.push(format!("The target is {target}{difficulty}. {when}."));
    }
    sentences.extend(bottleneck(row));
    let curve = (rows.len() > 1).then(|| curve(rows, unit));
    let run = Replay::new(level, &solution.schedule, *horizon).ok();
    let blocks = curve.into_iter().chain(run.as_ref().and_then(purchases)).chain(run.as_ref().map(steps));
    page(&sentences, &blocks.collect::<Vec<_>>())
}

/// The difficulty; of an unproven row, from the least that it can be to the most.
fn difficulties(row: &Row) -> String {
    let [least, most] = [&row.with_sides(row.bound, row.grant()), row].map(|row| row.ratio().map(words::difficulty));
    match (least, most) {
        (Some(least), Some(most)) if least != most => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (least, _) => least.unwrap_or_default(),
    }
}

/// The activations of a run that is too long for its table to show them all, as `replay --schedule` takes them.
fn purchases(run: &Replay<'_>) -> Option<String> {
    const WIDTH: usize = 100;
    const MOST: usize = 2_000;
    let units: usize = run.minutes.iter().map(|minute| minute.activated.len()).sum();
    if run.minutes.len() <= STEPS_IN_FULL || units == 0 {
        return None;
    }
    let (mut lines, mut listed) = (vec![String::new()], 0);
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
            cell(row.bound.filter(|_| row.status == Status::Bounded)),
            difficulties(row),
            "█".repeat(length as usize),
        ]);
    }
    table.render()
}

pub fn replay(row: &Row, run: &Replay<'_>) -> String {
    let (label, unit) = (label(row), &run.level.resources[run.level.maximize].name);
    let (tick, minutes) = (&run.level.tick, run.level.ticks(row.horizon.unwrap_or_default() as usize));
    let mut sentences = vec![match (run.illegal, run.output()) {
        (Some((component, illegal)), _) => {
            let name = &run.level.components[component].name;
            format!(
                "{label}: activating {name} in {tick} {} is illegal: {}.",
                run.minutes.len(),
                rule(run, component, illegal)
            )
        }
        (None, Some(output)) => format!("{label}: this schedule makes {output} {unit} in {minutes}."),
        (None, None) => format!("{label}: this schedule is illegal: it goes on past the horizon of {minutes}."),
    }];
    if let (Some(output), Some(best)) = (run.output(), row.available) {
        let optimum = if row.status == Status::Optimal { "The optimum" } else { "The best found" };
        sentences.push(match best - output {
            0 => format!("{optimum} is {best} too."),
            short @ 1.. => format!("{optimum} is {best}, which is {short} more."),
            _ => format!("{optimum} was {best}, so this beats it."),
        });
        let bound = row.bound.filter(|_| row.status == Status::Bounded);
        sentences.extend(bound.map(|bound| format!("The optimum is {} to {bound}.", best.max(output))));
        sentences.extend(row.required.map(|target| match target - output {
            short @ 1.. => format!("It misses the target of {target} by {short}."),
            _ => format!("It meets the target of {target}."),
        }));
    }
    page(&sentences, &[steps(run)])
}

fn rule(run: &Replay<'_>, component: usize, illegal: Illegal) -> String {
    let (level, unit) = (run.level, &run.level.components[component]);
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

fn steps(run: &Replay<'_>) -> String {
    let level = run.level;
    let stocks = level.resources.iter().map(|resource| (resource.name.as_str(), Right));
    let mut table = Table::new(
        [(level.tick.as_str(), Right), ("activate", Left)].into_iter().chain(stocks).chain([("could not run", Left)]),
    );
    let name = |component: usize| &level.components[component].name;
    let alike = |units: &[usize]| match units {
        [one] => name(*one).clone(),
        _ => format!("{} × {}", units.len(), name(units[0])),
    };
    let stall = |stall: &Stall| {
        format!("{} {} (no {})", stall.units, name(stall.component), level.resources[stall.wanting].name)
    };
    let cells = |index: usize, minute: &Minute| {
        let activated: Vec<String> = minute.activated.chunk_by(usize::eq).map(alike).collect();
        let mut cells =
            vec![(index + 1).to_string(), if activated.is_empty() { "-".to_owned() } else { activated.join(" + ") }];
        cells.extend(level.resources.iter().zip(&minute.stocks).map(|(resource, &stock)| resource.show(stock)));
        cells.push(minute.stalls.iter().map(stall).collect::<Vec<_>>().join(", "));
        cells
    };
    let last_activation = run.minutes.iter().rposition(|minute| !minute.activated.is_empty());
    table.push_steps(run.minutes.iter(), run.minutes.len(), last_activation.as_slice(), cells);
    table.render()
}
