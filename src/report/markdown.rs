//! A diff as a comment on a pull request.

use std::fmt::Write;

use super::review::{
    Section, cells, change, heading_without_rows, headline, is_broken_by, not_compared, reason, sections,
};
use crate::rebalance::diff::{Cause, Diff};
use crate::support::words::{clip, count, printable};

/// GitHub takes 65,536 characters. This leaves room for the last lines, and for the team's own.
const MOST_BYTES: usize = 60_000;
const MOST_CAUSES: usize = 12;
const MOST_ERRORS: usize = 5;
/// No section is cut to fewer rows.
const FEWEST_ROWS: usize = 5;

pub fn diff(diff: &Diff) -> String {
    let mut page = format!("## Balance\n\n{}\n", headline(diff));
    if let Some(sentence) = not_compared(diff, text) {
        _ = writeln!(page, "\n{sentence}");
    }
    for error in diff.errors.iter().take(MOST_ERRORS) {
        _ = writeln!(page, "\n**Cannot be read:** {}", text(&error.to_string()));
    }
    let sections = sections(diff);
    // Sections share the room, so that one wide change does not crowd out the rest.
    let most_rows = (240 / sections.len().max(1)).clamp(FEWEST_ROWS, 60);
    for (index, section) in sections.iter().enumerate() {
        let mut part = section_text(section, most_rows);
        if page.len() + part.len() > MOST_BYTES {
            part = section_text(section, FEWEST_ROWS);
        }
        if page.len() + part.len() > MOST_BYTES {
            let causes: usize = sections[index..].iter().map(|section| section.causes.len()).sum();
            _ = writeln!(page, "\n… and {}: `calibra diff` lists all.", count(causes, "more change", "more changes"));
            break;
        }
        page += &part;
    }
    page
}

fn section_text(Section { causes, rows }: &Section<'_>, most_rows: usize) -> String {
    if rows.is_empty() {
        return format!("\n### {}\n\n{}", heading_without_rows(causes), cause_list(causes));
    }
    let heading = match causes[..] {
        [only] => format!("{}\n", change(only, text)),
        _ => format!("{} changes together\n\n{}", causes.len(), cause_list(causes)),
    };
    let mut part = format!("\n### {heading}\n| result | change | check |\n|---|---|---|\n");
    for moved in rows.iter().take(most_rows) {
        let [name, figures, verdict] = cells(moved);
        let verdict = if is_broken_by(moved) { format!("**{verdict}**") } else { verdict };
        let why = reason(moved).map(|why| format!(": {}", text(&why))).unwrap_or_default();
        _ = writeln!(part, "| {} | {figures} | {verdict}{why} |", text(&name));
    }
    if rows.len() > most_rows {
        _ = writeln!(part, "| … and {} more | | |", rows.len() - most_rows);
    }
    part
}

fn cause_list(causes: &[&Cause]) -> String {
    let mut list = String::new();
    for cause in causes.iter().take(MOST_CAUSES) {
        _ = writeln!(list, "- {}", change(cause, text));
    }
    if causes.len() > MOST_CAUSES {
        _ = writeln!(list, "- … and {} more", causes.len() - MOST_CAUSES);
    }
    list
}

/// A designer's text, as nothing but text: no markup, link, mention or line break.
fn text(text: &str) -> String {
    let text = printable(&clip(text, 200)).into_owned();
    let mut safe = String::new();
    for (at, c) in text.char_indices() {
        let is_within_word =
            text[..at].ends_with(char::is_alphanumeric) && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        // At the start of a line, these begin a list.
        let may_begin_list =
            matches!(c, '-' | '+' | '.' | ')') && text[..at].chars().all(|c| c.is_ascii_digit() || c == ' ');
        match c {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            ' ' if at == 0 => safe += "&nbsp;",
            // GitHub finds mentions and references after it has read the escapes, so an unseen space must part them.
            '@' => safe += "@&#8203;",
            '#' => safe += "\\#&#8203;",
            '_' if is_within_word => safe.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => safe.extend(['\\', c]),
            ':' if !text[at + 1..].starts_with(' ') => safe.extend(['\\', c]),
            _ if may_begin_list || (c == '.' && text[..at].to_lowercase().ends_with("www")) => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}
