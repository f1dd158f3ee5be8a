//! A check, as one JSON object.

use serde_json::{Value, json};

use super::totals::{Gate, notes};
use crate::calibrate::check::{Checked, Verdict};
use crate::error::{Error, ErrorKind};
use crate::report::findings::errors;
use crate::report::json::line;

pub fn render(gate: &Gate) -> String {
    let (failed, errors) = (gate.count(Verdict::Failed), gate.count(Verdict::Broken));
    line(&json!({
        "ok": failed + errors == 0,
        "passed": gate.count(Verdict::Passed),
        "failed": failed,
        "unchecked": gate.count(Verdict::Unchecked),
        "errors": errors,
        "results": gate.rows.iter().map(result).collect::<Vec<_>>(),
        "gone": gate.gone.iter().map(|row| format!("{} in {}", row.label(), row.file)).collect::<Vec<_>>(),
    })) + "\n"
}

fn result(checked: &Checked) -> Value {
    let mut result = json!(checked.row);
    result["verdict"] = json!(checked.verdict.map(|verdict| match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Unchecked => "unchecked",
        Verdict::Broken => "error",
    }));
    result["failures"] = errors(checked).iter().map(failure).collect();
    result["notes"] = json!(notes(checked));
    result
}

fn failure(error: &Error) -> Value {
    let kind = match error.kind() {
        ErrorKind::Unmet => "expectation",
        ErrorKind::Drift => "baseline",
        _ => "error",
    };
    let file = error.file().map(|file| file.to_string_lossy().replace('\\', "/"));
    json!({ "kind": kind, "file": file, "line": error.line(), "message": error.message(), "remedy": error.remedy() })
}
