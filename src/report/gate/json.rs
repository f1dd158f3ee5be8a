//! A check, as one JSON object.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Printer, Totals, tolerated};
use crate::calibrate::check::{Checked, Note};
use crate::report::files::{Spool, copy_spool, new_spool};
use crate::report::findings::errors;
use crate::report::json::{line, verdict};
use crate::report::lints::NEW;
use crate::result::row::Row;
use crate::support::error::{Error, ErrorKind, Warning};
use crate::support::lint::Lint;

pub struct Json {
    results: List,
    lints: List,
}

/// The items of an array.
struct List {
    spool: Spool,
    is_empty: bool,
}

impl List {
    fn push(&mut self, item: &Value) -> io::Result<()> {
        let comma = if self.is_empty { "" } else { "," };
        self.is_empty = false;
        write!(self.spool, "{comma}{}", line(item))
    }
}

impl Default for Json {
    fn default() -> Self {
        let list = || List { spool: new_spool(&std::env::temp_dir()), is_empty: true };
        Self { results: list(), lints: list() }
    }
}

impl Printer for Json {
    fn result(&mut self, checked: &Checked, _: &mut dyn Write) -> io::Result<()> {
        let mut result = json!(checked.row);
        result["verdict"] = json!(checked.verdict.map(verdict));
        let failure = |error: &Error| match error.kind() {
            ErrorKind::Unmet => finding("kind", "expectation", error),
            ErrorKind::Drift => finding("kind", "baseline", error),
            _ => finding("kind", "error", error),
        };
        result["failures"] = errors(checked).iter().map(failure).collect();
        let mut notes = Vec::new();
        if checked.notes.iter().any(|note| matches!(note, Note::New)) {
            notes.push(NEW.to_owned());
        }
        notes.extend(tolerated(checked));
        result["notes"] = notes.into();
        self.results.push(&result)
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, _: &mut dyn Write) -> io::Result<()> {
        let mut lint = finding("code", error.lint().map_or("", Lint::as_str), error);
        lint["severity"] = if *is_denied { "deny" } else { "warn" }.into();
        self.lints.push(&lint)
    }

    fn finish(&mut self, totals: &Totals, gone: &[Row], out: &mut dyn Write) -> io::Result<()> {
        let Totals { passed, failed, unchecked, errors, warnings, denied } = totals;
        write!(
            out,
            r#"{{"ok":{},"passed":{passed},"failed":{failed},"unchecked":{unchecked},"errors":{errors},"results":["#,
            totals.is_clean()
        )?;
        copy_spool(&mut self.results.spool, out)?;
        let gone: Vec<String> = gone.iter().map(|row| format!("{} in {}", row.label(), row.file)).collect();
        write!(out, r#"],"gone":{},"warnings":{warnings},"denied":{denied},"lints":["#, line(&gone))?;
        copy_spool(&mut self.lints.spool, out)?;
        writeln!(out, "]}}")
    }
}

fn finding(key: &str, value: &str, error: &Error) -> Value {
    let file = error.file().map(|file| file.to_string_lossy().replace('\\', "/"));
    json!({ key: value, "file": file, "line": error.line(), "message": error.message(), "remedy": error.remedy() })
}
