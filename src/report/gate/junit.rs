//! A check, as JUnit XML: a test case for each row.

use super::totals::{Gate, notes};
use crate::calibrate::check::{Checked, Verdict};
use crate::error::Error;
use crate::report::findings::errors;
use crate::words::printable;

pub fn render(gate: &Gate) -> String {
    let cases: Vec<String> = gate.rows.iter().filter_map(case).collect();
    let (failures, errors) = (gate.count(Verdict::Failed), gate.count(Verdict::Broken));
    let counts = format!(r#"name="calibra" tests="{}" failures="{failures}" errors="{errors}""#, cases.len());
    let gone = gate.gone_notes().map(|note| escape(&note)).collect::<Vec<_>>().join("\n");
    let gone = if gone.is_empty() { gone } else { format!("    <system-out>{gone}</system-out>\n") };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts} skipped=\"{}\">\n\
         {}{gone}  </testsuite>\n</testsuites>\n",
        gate.count(Verdict::Unchecked),
        cases.concat()
    )
}

fn case(checked @ Checked { row, verdict, .. }: &Checked) -> Option<String> {
    let (failures, notes) = (errors(checked), notes(checked));
    let problem = |tag: &str| {
        let message = escape(&failures.iter().map(Error::message).collect::<Vec<_>>().join("; "));
        let details = failures.iter().map(|failure| escape(&failure.to_string())).collect::<Vec<_>>().join("\n");
        format!(r#"<{tag} message="{message}">{details}</{tag}>"#)
    };
    let outcome = match (*verdict)? {
        Verdict::Passed => String::new(),
        Verdict::Failed => problem("failure"),
        Verdict::Broken => problem("error"),
        Verdict::Unchecked => r#"<skipped message="no grant and no expectation"/>"#.to_owned(),
    };
    let notes = if notes.is_empty() {
        String::new()
    } else {
        format!("<system-out>{}</system-out>", escape(&notes.join("; ")))
    };
    let (file, name) = (escape(&row.file), escape(&row.label()));
    Some(format!("    <testcase classname=\"{file}\" name=\"{name}\">{outcome}{notes}</testcase>\n"))
}

/// XML has no way at all to write most control characters, or the two non-characters.
fn escape(text: &str) -> String {
    quick_xml::escape::escape(&printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
