//! The values that pass, the one that is chosen, and the levels that set the limits.

use std::fmt::Write;

use super::style::{BOLD, RED};
use crate::load::difference::text;
use crate::rebalance::vary::{Dial, Failed, Plan, Proposal};
use crate::report::lints::of_failed;
use crate::words::{count, printable, shown};

const MOST_FAILURES: usize = 10;

pub fn page(plan: &Plan) -> String {
    let mut page = String::new();
    plan.places.iter().for_each(|verdict| place(verdict, &mut page));
    if plan.failing > 0 {
        let fail = count(plan.failing, "result fails", "results fail");
        _ = writeln!(page, "\n{RED}No combination passes.{RED:#} With the nearest, which is shown above, {fail}:");
        page.extend(plan.failures.iter().take(MOST_FAILURES).map(|failed| format!("  {}\n", why(failed))));
        let more = plan.failures.len().saturating_sub(MOST_FAILURES);
        page.extend((more > 0).then(|| format!("  … and {}\n", count(more, "more level", "more levels"))));
    }
    page
}

fn place(Proposal { dial, readers, chosen, is_changed, passing, ends, pulls }: &Proposal, page: &mut String) {
    let (today, spell) = (shown(&text(&dial.slot.today)), |value: usize| shown(dial.sweep.setting(value).spelling));
    let today = if today.is_empty() { "empty".to_owned() } else { today };
    let change = if *is_changed { format!("{today} → {}", spell(*chosen)) } else { format!("stays {today}") };
    let (key, place) = (shown(&dial.sweep.key.to_string()), shown(&dial.slot.place().to_string()));
    let readers = dial.level.as_deref().map_or_else(|| count(*readers, "level", "levels"), shown);
    _ = writeln!(page, "{BOLD}{key} {change}{BOLD:#}, in {place}, for {readers}");
    page.extend((!passing.is_empty()).then(|| format!("  These pass: {}.\n", runs(dial, passing))));
    for (value, levels, failed) in ends {
        let others = if *levels > 1 {
            format!(" (and {})", count(levels - 1, "more level", "more levels"))
        } else {
            String::new()
        };
        _ = writeln!(page, "  {} fails {}{others}", spell(*value), why(failed));
    }
    page.extend(
        pulls.iter().map(|(level, values)| format!("  {} passes with {}.\n", shown(level), runs(dial, values))),
    );
}

fn why(failed: &Failed) -> String {
    let Some(error) = of_failed(failed).into_iter().next() else { return String::new() };
    let label = failed.checked.row.label();
    let is_named = error.message().starts_with(&failed.checked.row.level);
    printable(&if is_named { error.message().to_owned() } else { format!("{label}: {}", error.message()) }).into_owned()
}

/// Ascending values, with each run of whole numbers as a range.
fn runs(dial: &Dial, values: &[usize]) -> String {
    let spellings: Vec<&str> = values.iter().map(|&value| dial.sweep.setting(value).spelling).collect();
    let follows = |a: &&str, b: &&str| {
        a.parse::<i64>().ok().and_then(|a| a.checked_add(1)).is_some_and(|next| b.parse() == Ok(next))
    };
    let run = |run: &[&str]| if let [first, _, .., last] = run { format!("{first}..{last}") } else { run.join(", ") };
    printable(&spellings.chunk_by(follows).map(run).collect::<Vec<_>>().join(", ")).into_owned()
}
