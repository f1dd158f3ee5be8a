//! Impacts and diffs, for scripts.

use serde_json::{Value, json};

use super::{csv, gate, review};
use crate::rebalance::diff::{Cause, Diff, Judged};
use crate::rebalance::impact::Impact;

/// They follow the report's columns.
const IMPACT_COLUMNS: [&str; 3] = ["without", "verdict", "change"];

pub fn impact_header() -> String {
    format!("{},{}\n", csv::header().trim_end(), IMPACT_COLUMNS.join(","))
}

pub fn impact_line(impact: &Impact) -> Vec<u8> {
    // A number below 0 is no formula, and needs no guard.
    let change = impact.change().map(|change| change.to_string()).unwrap_or_default();
    csv::line_with(&impact.row, &[&impact.without, impact.verdict.as_str()], &change)
}

pub fn impact_object(impact: &Impact) -> Value {
    let values = [json!(impact.without), json!(impact.verdict.as_str()), json!(impact.change())];
    with(json!(impact.row), IMPACT_COLUMNS.into_iter().zip(values))
}

pub fn diff_object(diff: &Diff) -> Value {
    let side = |side: &Option<Judged>| {
        side.as_ref().map(|it| with(json!(it.row()), [("verdict", json!(it.verdict().map(gate::verdict)))]))
    };
    let cause = |Cause { key, old, new, level, file, line, rows }: &Cause| {
        let rows =
            rows.iter().map(|it| json!({ "old": side(&it.old), "new": side(&it.new), "reason": review::reason(it) }));
        json!({ "key": key, "old": old, "new": new, "level": level, "file": file, "line": line, "rows": rows.collect::<Value>() })
    };
    json!({
        "moved": diff.moved.len(),
        "unchanged": diff.unchanged,
        "solved": diff.solved,
        "causes": diff.causes.iter().map(cause).collect::<Value>(),
        "errors": diff.errors.iter().map(ToString::to_string).collect::<Value>(),
        "not_compared": diff.not_compared,
    })
}

fn with<'a>(mut object: Value, more: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    more.into_iter().for_each(|(key, value)| object[key] = value);
    object
}
