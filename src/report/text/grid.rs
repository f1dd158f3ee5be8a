//! A grid level, minute by minute.

use super::page::{bottleneck, difficulty, page};
use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::grid::Answer;
use crate::grid::replay::{Minute, Replay};
use crate::grid::rules::{Illegal, Stall};
use crate::outcome::Insight;
use crate::row::{Row, Status};
use crate::words::{self, count};

fn minutes(row: &Row) -> String {
    count(row.horizon.unwrap_or_default(), "minute", "minutes")
}

/// The level's name without the horizon, which the sentence gives.
fn label(row: &Row) -> String {
    Row { horizon: None, ..row.clone() }.label()
}

pub fn explain(rows: &[Row], Answer { level, horizon, solution }: &Answer) -> String {
    let (Some(row), Ok(solution)) = (rows.last(), solution) else { return String::new() };
    let (unit, best, bound) = (&level.resources[level.maximize].name, solution.best, solution.bound);
    let mut sentences = vec![if best == bound {
        format!("{} makes at most {best} {unit} in {}, and that is proven.", label(row), minutes(row))
    } else {
        format!(
            "{} makes {best} {unit} in {}. Time ran out: the optimum is {best} to {bound}.",
            label(row),
            minutes(row)
        )
    }];
    if let (Some(target), [Insight::Earliest { minute, proven }]) = (row.required, &row.insights[..]) {
        let when = match (minute, proven) {
            (Some(0), _) => "It is met from the start".to_owned(),
            (Some(minute), true) => format!("The earliest that it can be met is minute {minute}"),
            (Some(minute), false) => {
                format!("It can be met by minute {minute}; time ran out before proving that the earliest")
            }
            (None, true) => format!("It cannot be met within {}", minutes(row)),
            (None, false) => "Time ran out before any schedule met it".to_owned(),
        };
        sentences.push(format!("The target is {target}{}. {when}.", difficulty(row)));
    }
    sentences.extend(bottleneck(row));
    let curve = (rows.len() > 1).then(|| curve(rows, unit));
    let steps = Replay::new(level, &solution.schedule, *horizon).ok().map(|run| steps(&run));
    page(&sentences, &curve.into_iter().chain(steps).collect::<Vec<_>>())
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
            cell(row.ratio().map(words::difficulty)),
            "█".repeat(length as usize),
        ]);
    }
    table.render()
}

pub fn replay(row: &Row, run: &Replay<'_>) -> String {
    let (label, unit) = (label(row), &run.level.resources[run.level.maximize].name);
    let mut sentences = vec![match (run.illegal, run.output()) {
        (Some((component, illegal)), _) => {
            let name = &run.level.components[component].name;
            format!(
                "{label}: activating {name} in minute {} is illegal: {}.",
                run.minutes.len(),
                rule(run, component, illegal)
            )
        }
        (None, Some(output)) => format!("{label}: this schedule makes {output} {unit} in {}.", minutes(row)),
        (None, None) => format!("{label}: this schedule is illegal: it goes on past the horizon of {}.", minutes(row)),
    }];
    if let (Some(output), Some(best)) = (run.output(), row.available) {
        let optimum = if row.status == Status::Optimal { "The optimum" } else { "The best found" };
        sentences.push(match best - output {
            0 => format!("{optimum} is {best} too."),
            short @ 1.. => format!("{optimum} is {best}, which is {short} more."),
            _ => format!("{optimum} was {best}, so this beats it."),
        });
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
        Illegal::CannotPay(resource) => {
            let stock = cell(run.minutes.last().map(|minute| minute.stocks[resource]));
            format!(
                "its `cost` is {} {}, and the stock is {stock}",
                unit.cost[resource], level.resources[resource].name
            )
        }
    }
}

fn steps(run: &Replay<'_>) -> String {
    let level = run.level;
    let stocks = level.resources.iter().map(|resource| (resource.name.as_str(), Right));
    let mut table =
        Table::new([("minute", Right), ("activate", Left)].into_iter().chain(stocks).chain([("could not run", Left)]));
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
        cells.extend(minute.stocks.iter().map(i64::to_string));
        cells.push(minute.stalls.iter().map(stall).collect::<Vec<_>>().join(", "));
        cells
    };
    let last_activation = run.minutes.iter().rposition(|minute| !minute.activated.is_empty());
    table.push_steps(run.minutes.iter(), run.minutes.len(), last_activation.as_slice(), cells);
    table.render()
}
