//! JSON for scripts: rows as an array with an object to a line, impacts, and diffs.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;
#[cfg(feature = "cli")]
use serde_json::{Value, json};

#[cfg(feature = "cli")]
use crate::calibrate::check::Verdict;
#[cfg(feature = "cli")]
use crate::rebalance::diff::{Cause, Diff, Judged, Moved};
#[cfg(feature = "cli")]
use crate::rebalance::impact::Impact;
use crate::result::row::Row;
use crate::support::words::steers_terminals;

/// One line of JSON, in which even the control characters that JSON allows are escapes.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("every key is text");
    if !json.contains(steers_terminals) {
        return json;
    }
    let mut safe = String::new();
    for c in json.chars() {
        if steers_terminals(c) {
            _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

pub fn objects(rows: &[Row]) -> Vec<String> {
    rows.iter().map(line).collect()
}

/// An array that is written as its items come.
#[derive(Default)]
pub struct Array {
    is_open: bool,
}

impl Array {
    pub fn extend(&mut self, out: &mut impl Write, items: &[String]) -> io::Result<()> {
        for item in items {
            write!(out, "{}\n{item}", if self.is_open { "," } else { "[" })?;
            self.is_open = true;
        }
        Ok(())
    }

    pub fn close(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(if self.is_open { b"\n]\n" } else { b"[]\n" })
    }
}

/// The impact's row, with its own keys.
#[cfg(feature = "cli")]
pub fn impact_object(impact: &Impact) -> Value {
    let mut object = json!(impact.row);
    object["without"] = json!(impact.without);
    object["verdict"] = json!(impact.verdict.as_str());
    object["change"] = json!(impact.change());
    if let Some([left, bound]) = impact.row.health_left {
        object["health_left"] = json!(left);
        object["health_left_bound"] = json!(bound);
        object["health_left_change"] = json!(impact.change_in_health_left());
    }
    object
}

#[cfg(feature = "cli")]
pub fn diff_object(diff: &Diff) -> Value {
    json!({
        "moved": diff.moved.len(),
        "unchanged": diff.unchanged,
        "solved": diff.solved,
        "causes": diff.causes.iter().map(cause_object).collect::<Value>(),
        "errors": diff.errors.iter().map(ToString::to_string).collect::<Value>(),
        "not_compared": diff.not_compared,
        "unproven": diff.unproven,
    })
}

#[cfg(feature = "cli")]
fn cause_object(Cause { key, old, new, level, file, line, rows, unproven }: &Cause) -> Value {
    let rows: Value = rows.iter().map(|moved| moved_object(moved)).collect();
    json!({
        "key": key,
        "old": old,
        "new": new,
        "level": level,
        "file": file,
        "line": line,
        "rows": rows,
        "unproven": unproven,
    })
}

#[cfg(feature = "cli")]
fn moved_object(moved: &Moved) -> Value {
    let side = |judged: &Judged| {
        let mut object = json!(judged.row());
        object["verdict"] = json!(judged.verdict().map(verdict));
        object
    };
    let reason = super::review::reason(moved);
    json!({ "old": moved.old.as_ref().map(side), "new": moved.new.as_ref().map(side), "reason": reason })
}

#[cfg(feature = "cli")]
pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Unchecked => "unchecked",
        Verdict::Broken => "error",
    }
}
