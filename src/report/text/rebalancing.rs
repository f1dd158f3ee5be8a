//! The text of the commands that help to rebalance: `tune`, `tune --vary`, `impact` and `diff`.

use std::fmt::Write;

use anstyle::Style;

use super::layout::Align::{Left, Right};
use super::layout::{BOLD, RED, Table, cell};
use crate::calibrate::tune::Decision;
use crate::load::difference::text;
use crate::rebalance::diff::{Diff, Moved};
use crate::rebalance::impact::{Impact, Weight};
use crate::rebalance::vary::{Failed, Parameter, Proposal, Rebalancing};
use crate::report::lints::of_failed;
use crate::report::{findings, review};
use crate::result::outcome::Sense;
use crate::result::row::{Row, Status};
use crate::support::words::{self, count, percent, printable, shown};

/// The failures that are told where no combination of values passes.
const MOST_FAILURES: usize = 10;

/// A line on what tuning proposes for a row.
pub fn tuning(row: &Row, decision: &Decision) -> String {
    let (style, text) = match decision {
        Decision::Change(after) => {
            let mut changes = Vec::new();
            for ((name, old), (_, new)) in tuned_figures(row).into_iter().zip(tuned_figures(after)) {
                if let Some(new) = new {
                    changes.push(format!("{name} {} → {new}", old.as_deref().unwrap_or("none")));
                }
            }
            (BOLD, changes.join(", "))
        }
        Decision::Keep => {
            let mut text = "unchanged".to_owned();
            for (name, value) in tuned_figures(row) {
                if let Some(value) = value {
                    _ = write!(text, ", {name} {value}");
                }
            }
            (Style::new(), text)
        }
        Decision::Skip(why) => (Style::new(), format!("skipped: {}", findings::reason(row, *why))),
        Decision::Refuse(why) => (RED, format!("cannot be tuned: {}", findings::reason(row, *why))),
    };
    format!("{style}{}{style:#}: {}\n", printable(&row.label()), printable(&text))
}

/// The name of each number that tuning moves, and its value if it has one.
fn tuned_figures(row: &Row) -> [(String, Option<String>); 3] {
    [
        (row.grant_key(), row.grant().map(|grant| grant.to_string())),
        ("difficulty".to_owned(), row.ratio().map(words::difficulty)),
        ("win chance".to_owned(), win_chance(row)),
    ]
}

fn win_chance(row: &Row) -> Option<String> {
    row.win_chance.map(|chance| words::with_margin(chance, row.margin))
}

/// For each varied key: the value that is chosen, those that pass, and the levels that set the limits.
pub fn vary(plan: &Rebalancing) -> String {
    let mut page = String::new();
    for proposal in &plan.places {
        write_proposal(proposal, &mut page);
    }
    if plan.failing == 0 {
        return page;
    }
    let fail = count(plan.failing, "result fails", "results fail");
    _ = writeln!(page, "\n{RED}No combination passes.{RED:#} With the nearest, which is shown above, {fail}:");
    for failed in plan.failures.iter().take(MOST_FAILURES) {
        _ = writeln!(page, "  {}", first_failure(failed));
    }
    if plan.failures.len() > MOST_FAILURES {
        _ = writeln!(page, "  … and {}", count(plan.failures.len() - MOST_FAILURES, "more level", "more levels"));
    }
    page
}

fn write_proposal(
    Proposal { parameter, readers, chosen, is_changed, passing, ends, pulls }: &Proposal,
    page: &mut String,
) {
    let spell = |value: usize| shown(parameter.sweep.setting(value).spelling);
    let today = shown(&text(&parameter.slot.today));
    let today = if today.is_empty() { "empty" } else { &today };
    let change = if *is_changed { format!("{today} → {}", spell(*chosen)) } else { format!("stays {today}") };
    let key = shown(&parameter.sweep.key.to_string());
    let place = shown(&parameter.slot.location());
    let readers = match &parameter.level {
        Some(level) => shown(level),
        None => count(*readers, "level", "levels"),
    };
    _ = writeln!(page, "{BOLD}{key} {change}{BOLD:#}, in {place}, for {readers}");
    if !passing.is_empty() {
        _ = writeln!(page, "  These pass: {}.", value_list(parameter, passing));
    }
    for (value, levels, failed) in ends {
        _ = write!(page, "  {} fails {}", spell(*value), first_failure(failed));
        if *levels > 1 {
            _ = write!(page, " (and {})", count(levels - 1, "more level", "more levels"));
        }
        page.push('\n');
    }
    for (level, values) in pulls {
        _ = writeln!(page, "  {} passes with {}.", shown(level), value_list(parameter, values));
    }
}

fn first_failure(failed: &Failed) -> String {
    let errors = of_failed(failed);
    let Some(error) = errors.first() else { return String::new() };
    let row = &failed.checked.row;
    if error.message().starts_with(&row.level) {
        printable(error.message()).into_owned()
    } else {
        printable(&format!("{}: {}", row.label(), error.message())).into_owned()
    }
}

/// Ascending values, with each run of whole numbers as a range.
fn value_list(parameter: &Parameter, values: &[usize]) -> String {
    let spellings: Vec<&str> = values.iter().map(|&value| parameter.sweep.setting(value).spelling).collect();
    let are_neighbours = |one: &&str, next: &&str| match (one.parse::<i64>(), next.parse::<i64>()) {
        (Ok(one), Ok(next)) => one.checked_add(1) == Some(next),
        _ => false,
    };
    let mut parts = Vec::new();
    for run in spellings.chunk_by(are_neighbours) {
        parts.push(match run {
            [first, _, .., last] => format!("{first}..{last}"),
            _ => run.join(", "),
        });
    }
    printable(&parts.join(", ")).into_owned()
}

/// What each part of the `whole` level is worth, as a table.
pub fn impact(whole: &Row, impacts: &[Impact]) -> String {
    if whole.is_judged_by_chance() {
        return impact_on_chance(whole, impacts);
    }
    let verb = match whole.sense() {
        Some(Sense::Most) if whole.maximizes_health => "leaves",
        Some(Sense::Most) => "makes",
        Some(Sense::Least) | None => "needs",
    };
    let chance =
        whole.win_chance.map(|chance| format!(", and is won in {} of runs", percent(chance))).unwrap_or_default();
    let headline = shown(&match whole.computed() {
        Some(_) => format!("{} {verb} {} {}{chance}.", whole.label(), computed(whole), cell(whole.unit.as_ref())),
        None => format!("{} is {}.", whole.label(), whole.status),
    });
    if impacts.is_empty() && whole.unit.is_none() {
        // It was stopped as it loaded, so its parts are not known.
        return format!("{headline} Allow more time with --time-limit.\n");
    }
    if impacts.is_empty() {
        return format!("{headline} Nothing in it has a name, so nothing can be left out.\n");
    }
    let mut table = Table::new([
        ("without", Left),
        (verb, Right),
        ("change", Right),
        ("win chance", Right),
        ("health left", Right),
        ("verdict", Left),
    ]);
    for impact @ Impact { without, row, verdict, .. } in impacts {
        let is_proven = row.status == Status::Optimal && whole.status == Status::Optimal;
        let difference = match impact.change() {
            Some(by) if by != 0 && is_proven => format!("{by:+}"),
            _ => String::new(),
        };
        let win_chance = cell(row.win_chance.map(percent));
        let left = match impact.change_in_health_left() {
            Some(by) if by != 0 => format!("{} ({by:+})", cell(health_left(row))),
            _ => cell(health_left(row)),
        };
        table.push([without.clone(), computed(row), difference, win_chance, left, verdict.as_str().replace('_', " ")]);
    }
    let left = match (whole.available, health_left(whole)) {
        (Some(granted), Some(left)) => format!(" Of the {granted} that it grants, {left} can be left."),
        _ => String::new(),
    };
    format!("{headline}{left}\n{}", table.render())
}

/// The most of a dungeon's granted health that can be left, or its interval if that is not proven.
fn health_left(row: &Row) -> Option<String> {
    let [left, bound] = row.health_left?;
    Some(if left == bound { left.to_string() } else { format!("{left} to {bound}") })
}

/// The same for a battle, whose parts are weighed by its win chance.
fn impact_on_chance(whole: &Row, impacts: &[Impact]) -> String {
    let (Some(chance), Some(text)) = (whole.win_chance, win_chance(whole)) else {
        return shown(&format!("{} is {}.", whole.label(), whole.status)) + " Allow more time with --time-limit.\n";
    };
    let novice = |row: &Row| cell(row.novice_chance.map(|chance| words::with_margin(chance, row.novice_margin)));
    let headline = format!("{} is won in {text} of runs, and by a novice in {}.", whole.label(), novice(whole));
    let mut table =
        Table::new([("without", Left), ("win chance", Right), ("points", Right), ("novice", Right), ("verdict", Left)]);
    for Impact { without, row, verdict, .. } in impacts {
        let points = match row.win_chance {
            Some(other) if *verdict <= Weight::Matters => format!("{:+.2}", (other - chance) * 100.0),
            _ => String::new(),
        };
        let win_chance = win_chance(row).unwrap_or_else(|| row.status.to_string());
        table.push([without.clone(), win_chance, points, novice(row), verdict.as_str().replace('_', " ")]);
    }
    let mut page = format!("{}\n{}", shown(&headline), table.render());
    if whole.status == Status::Optimal && chance >= 1.0 {
        page += "The best player always wins, so a harder level would show more of what each part is worth.\n";
    }
    if impacts.iter().any(|impact| impact.verdict == Weight::Unproven && impact.row.win_chance.is_some()) {
        page += "What is unproven changes the win chance by too little for sampling to tell.\n";
    }
    if impacts.iter().any(|impact| impact.verdict == Weight::Unused) {
        page += "The best play that was found never takes what is unused, so it wins as often without it.\n";
    }
    page
}

/// The computed number, its interval if it is not proven, or the word for why there is none.
fn computed(row: &Row) -> String {
    match (row.computed(), row.bound) {
        (Some(value), Some(bound)) if value != bound => format!("{} to {}", value.min(bound), value.max(bound)),
        (Some(value), None) if row.lacks_bound() => format!("{value} or more"),
        (Some(value), _) => value.to_string(),
        (None, _) => row.status.to_string(),
    }
}

/// Each change, above the results that it has moved.
pub fn diff(diff: &Diff) -> String {
    let mut page = format!("{}\n", review::headline(diff));
    if let Some(sentence) = review::not_compared(diff, shown) {
        _ = writeln!(page, "{sentence}");
    }
    for review::Section { causes, rows } in review::sections(diff) {
        page.push('\n');
        if rows.is_empty() {
            _ = writeln!(page, "{}:", review::heading_without_rows(&causes));
        }
        for cause in causes {
            _ = writeln!(page, "{BOLD}{}{BOLD:#}", review::change(cause, shown));
        }
        if !rows.is_empty() {
            write_moved(&rows, &mut page);
        }
    }
    page
}

fn write_moved(rows: &[&Moved], page: &mut String) {
    let mut table = Table::new([("result", Left), ("change", Left), ("check", Left)]);
    let mut reasons = String::new();
    for moved in rows {
        let cells = review::cells(moved);
        if let Some(why) = review::reason(moved) {
            _ = writeln!(reasons, "  {}: {}", shown(&cells[0]), shown(&why));
        }
        table.push(cells);
    }
    for line in table.render().lines() {
        _ = writeln!(page, "  {line}");
    }
    page.push_str(&reasons);
}
