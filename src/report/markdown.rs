//! A diff as a comment on a pull request.

use std::fmt::Write;

use super::review::{Section, cells, change, headline, is_broken_by, not_compared, reason, sections};
use crate::rebalance::diff::Diff;
use crate::words::{clip, count, printable};

/// GitHub takes 65,536 characters. This leaves room for the last lines, and for the team's own.
const MOST_BYTES: usize = 60_000;
const MOST_CAUSES: usize = 12;
const MOST_ERRORS: usize = 5;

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
    let most_rows = (240 / sections.len().max(1)).clamp(5, 60);
    for (index, section) in sections.iter().enumerate() {
        let fits = |part: &String| page.len() + part.len() <= MOST_BYTES;
        let Some(part) = [most_rows, 5].map(|most| part(section, most)).into_iter().find(fits) else {
            let causes: usize = sections[index..].iter().map(|section| section.causes.len()).sum();
            _ = writeln!(page, "\n… and {}: `calibra diff` lists all.", count(causes, "more change", "more changes"));
            break;
        };
        page += &part;
    }
    page
}

fn part(Section { causes, rows }: &Section<'_>, most_rows: usize) -> String {
    let mut part = String::from(if rows.is_empty() { "\n### Without effect on any result\n\n" } else { "\n### " });
    match causes[..] {
        [only] if !rows.is_empty() => _ = writeln!(part, "{}", change(only, text)),
        _ => {
            part.extend((!rows.is_empty()).then(|| format!("{} changes together\n\n", causes.len())));
            part.extend(causes.iter().take(MOST_CAUSES).map(|cause| format!("- {}\n", change(cause, text))));
            part.extend((causes.len() > MOST_CAUSES).then(|| format!("- … and {} more\n", causes.len() - MOST_CAUSES)));
        }
    }
    part.extend((!rows.is_empty()).then_some("\n| result | change | check |\n|---|---|---|\n"));
    for moved in rows.iter().take(most_rows) {
        let [name, figures, verdict] = cells(moved);
        let verdict = if is_broken_by(moved) { format!("**{verdict}**") } else { verdict };
        let why = reason(moved).map(|why| format!(": {}", text(&why))).unwrap_or_default();
        _ = writeln!(part, "| {} | {figures} | {verdict}{why} |", text(&name));
    }
    part.extend((rows.len() > most_rows).then(|| format!("| … and {} more | | |\n", rows.len() - most_rows)));
    part
}

/// A designer's text, as nothing but text: no markup, link, mention or line break.
fn text(text: &str) -> String {
    let (text, mut safe) = (printable(&clip(text, 200)).into_owned(), String::new());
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
