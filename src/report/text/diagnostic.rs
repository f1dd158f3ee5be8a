//! An error or a warning, with the line that it points at.

use unicode_width::UnicodeWidthStr;

use super::{BOLD, PLAIN};
use crate::error::Error;
use crate::words::printable;

/// `label` is the word that it starts with, and `style` that word's.
pub fn render(label: &str, style: &str, error: &Error) -> String {
    let safe = |text: &str| printable(&text.replace('\t', " ")).into_owned();
    let place = error.place();
    let number = place.line.map(|line| line.to_string()).unwrap_or_default();
    let margin = " ".repeat(number.len().max(1));
    let mut lines = vec![format!("{style}{label}:{PLAIN} {BOLD}{}{PLAIN}", safe(error.message()))];
    if let Some(excerpt) = &place.excerpt {
        let [before, marked, after] = [&excerpt.before, &excerpt.marked, &excerpt.after].map(|part| safe(part));
        lines.push(format!("{margin}--> {}:{}", safe(&place.to_string()), excerpt.column));
        lines.push(format!("{number} | {before}{marked}{after}").trim_end().to_owned());
        lines.push(format!(
            "{margin} | {}{style}{}{PLAIN}",
            " ".repeat(before.width()),
            "^".repeat(marked.width().max(1))
        ));
    } else if place.file.is_some() {
        lines.push(format!("{margin}--> {}", safe(&place.to_string())));
    }
    lines.extend(error.remedy().map(|remedy| format!("{margin} = {BOLD}help:{PLAIN} {}", safe(remedy))));
    lines.join("\n") + "\n"
}
