//! A check, as JUnit XML: a test case for each row and for each denied lint.

use std::io::{self, Write};

use super::{Printer, Totals, tolerated};
use crate::calibrate::check::{Checked, Verdict};
use crate::report::files::{Spool, copy_spool, new_spool};
use crate::report::findings::errors;
use crate::result::row::Row;
use crate::support::error::{Error, Warning};
use crate::support::lint::Lint;
use crate::support::words::printable;

pub struct Junit {
    cases: Spool,
    warnings: Spool,
}

impl Default for Junit {
    fn default() -> Self {
        Self { cases: new_spool(&std::env::temp_dir()), warnings: new_spool(&std::env::temp_dir()) }
    }
}

impl Junit {
    fn case(&mut self, class: &str, name: &str, inside: &str) -> io::Result<()> {
        writeln!(
            self.cases,
            "    <testcase classname=\"{}\" name=\"{}\">{inside}</testcase>",
            escape(class),
            escape(name)
        )
    }
}

impl Printer for Junit {
    fn result(&mut self, checked: &Checked, _: &mut dyn Write) -> io::Result<()> {
        let outcome = match checked.verdict {
            None => return Ok(()),
            Some(Verdict::Passed) => String::new(),
            Some(Verdict::Failed) => problem("failure", &errors(checked)),
            Some(Verdict::Broken) => problem("error", &errors(checked)),
            Some(Verdict::Unchecked) => r#"<skipped message="no grant and no expectation"/>"#.to_owned(),
        };
        let note =
            tolerated(checked).map(|note| format!("<system-out>{}</system-out>", escape(&note))).unwrap_or_default();
        self.case(&checked.row.file, &checked.row.label(), &(outcome + &note))
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, _: &mut dyn Write) -> io::Result<()> {
        let code = error.lint().map_or("", Lint::as_str);
        if *is_denied {
            return self.case(
                &format!("lints.{code}"),
                &error.place().to_string(),
                &problem("failure", std::slice::from_ref(error)),
            );
        }
        writeln!(self.warnings, "warning[{code}]: {}", escape(&error.to_string()))
    }

    fn finish(&mut self, totals: &Totals, _: &[Row], out: &mut dyn Write) -> io::Result<()> {
        let Totals { passed, failed, unchecked, errors, denied, warnings } = *totals;
        let tests = passed + failed + unchecked + errors + denied;
        let failures = failed + denied;
        let counts = format!(r#"name="calibra" tests="{tests}" failures="{failures}" errors="{errors}""#);
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts} skipped=\"{unchecked}\">"
        )?;
        copy_spool(&mut self.cases, out)?;
        if warnings > 0 {
            write!(out, "    <system-out>")?;
            copy_spool(&mut self.warnings, out)?;
            writeln!(out, "</system-out>")?;
        }
        writeln!(out, "  </testsuite>\n</testsuites>")
    }
}

fn problem(tag: &str, errors: &[Error]) -> String {
    let message = escape(&errors.iter().map(Error::message).collect::<Vec<_>>().join("; "));
    let details = errors.iter().map(|error| escape(&error.to_string())).collect::<Vec<_>>().join("\n");
    format!(r#"<{tag} message="{message}">{details}</{tag}>"#)
}

/// XML has no way at all to write most control characters, or the two non-characters.
fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
