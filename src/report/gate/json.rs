//! A check, as one JSON object.

use serde_json::{Value, json};

use crate::calibrate::check::{Checked, Gate, Verdict};
use crate::error::{Error, ErrorKind};
use crate::report::json::{Object, line};

pub fn render(gate: &Gate) -> String {
    let (failed, errors) = (gate.count(Verdict::Failed), gate.count(Verdict::Broken));
    line(&json!({
        "ok": failed + errors == 0,
        "passed": gate.count(Verdict::Passed),
        "failed": failed,
        "unchecked": gate.count(Verdict::Unchecked),
        "errors": errors,
        "results": gate.rows.iter().map(result).collect::<Vec<_>>(),
        "gone": gate.gone,
    })) + "\n"
}

fn result(checked: &Checked) -> Value {
    let mut result = json!(Object::from(&checked.row));
    result["verdict"] = json!(checked.verdict.map(|verdict| match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Unchecked => "unchecked",
        Verdict::Broken => "error",
    }));
    result["failures"] = checked.failures.iter().map(failure).collect();
    result["notes"] = json!(checked.notes);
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
