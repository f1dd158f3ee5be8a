//! A check, as the workflow commands that GitHub Actions turns into annotations.

use std::path::Path;

use super::totals::{Gate, notes};
use crate::error::Place;
use crate::paths::relative;
use crate::report::findings::errors;
use crate::words::printable;

/// Files are named from `workspace`, the top of the repository.
pub fn render(gate: &Gate, workspace: &Path) -> String {
    let command = |severity: &str, place: &Place, title: &str, message: &str| {
        let file = place.file.as_ref().map(|file| format!("file={},", property(&relative(file, workspace))));
        let line = place.line.map(|line| format!("line={line},"));
        format!(
            "::{severity} {}{}title={}::{}",
            file.unwrap_or_default(),
            line.unwrap_or_default(),
            property(title),
            data(message)
        )
    };
    let mut lines = Vec::new();
    for checked in &gate.rows {
        let title = format!("calibra: {}", checked.row.label());
        lines
            .extend(errors(checked).iter().map(|failure| command("error", failure.place(), &title, &failure.advice())));
        lines.extend(notes(checked).iter().map(|note| command("notice", &checked.place, &title, note)));
    }
    lines.extend(gate.gone_notes().map(|note| command("notice", &Place::default(), "calibra", &note)));
    lines.push(format!("Checked: {}.\n", gate.totals()));
    lines.join("\n")
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
