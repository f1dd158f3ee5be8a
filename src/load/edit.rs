//! Changing grants in a level file's text, and nothing else in it.
//!
//! A value is replaced where it stands. A new one is added in the style of the table that it joins.

use std::ops::Range;

use super::document::Document;
use super::toml::{Node, Value};
use super::written::Written;
use crate::error::{Error, ErrorKind, Result};

/// A new value for a key of a level, or of one of its modes.
#[derive(Clone, Debug)]
pub struct Edit {
    pub level: Written,
    pub mode: Option<String>,
    pub key: &'static str,
    pub value: i64,
}

/// A file's bytes as they were read, and with the edits made.
pub struct Rewrite {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Makes edits, at least one, that are all to the same file.
pub fn rewrite(edits: &[Edit]) -> Result<Rewrite> {
    let source = &edits[0].level.document.source;
    let newline = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut splices: Vec<_> = edits.iter().map(|edit| Text { text: &source.text, newline }.splice(edit)).collect();
    // A new key goes before a new table at the same spot, or it would fall into that table.
    splices.sort_by_key(|(span, text)| (span.start, text.contains('[')));
    let (mut text, mut copied) = (String::new(), 0);
    for (span, new) in splices {
        // Keys that join the same empty `{}` need a comma between them.
        if span.start == copied && text.ends_with(' ') {
            text.pop();
            text.push(',');
        }
        text.extend([&source.text[copied..span.start], &new]);
        copied = span.end;
    }
    text.push_str(&source.text[copied..]);
    let encoded = source.encoding.encode(&source.text).zip(source.encoding.encode(&text));
    match encoded.filter(|_| reads_back(text, edits)) {
        Some((before, after)) => Ok(Rewrite { before, after }),
        None => Err(Error::new(ErrorKind::Invalid, "cannot add the value without disturbing the file")
            .fix("write it in yourself")
            .in_file(&source.path)),
    }
}

fn reads_back(text: String, edits: &[Edit]) -> bool {
    let Ok(document) = Document::from_text(edits[0].level.path(), text).map(std::sync::Arc::new) else { return false };
    document.level_count() == edits[0].level.document.level_count()
        && edits.iter().all(|edit| {
            let level = Written { document: document.clone(), ..edit.level.clone() };
            let node = level.own_value(edit.mode.as_deref(), &[edit.key]);
            node.is_some_and(|node| matches!(node.value, Value::Integer(value) if value == edit.value))
        })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// `modes = { … }`
    Inline,
    /// `[modes]`
    Header,
    /// Only implied, by `[modes.easy]`.
    Implied,
    /// Only implied, by `modes.easy.lives = 3`.
    Dotted,
}

#[derive(Clone, Copy)]
struct Text<'a> {
    text: &'a str,
    newline: &'a str,
}

impl<'a> Text<'a> {
    /// The bytes to replace, and what with.
    fn splice(self, edit: &Edit) -> (Range<usize>, String) {
        if let Some(node) = edit.level.own_value(edit.mode.as_deref(), &[edit.key]) {
            return (span(node), edit.value.to_string());
        }
        let level = &edit.level.entry().node;
        let kind = level.get("kind").unwrap_or(level);
        let pair = format!("{} = {}", edit.key, edit.value);
        let beside_kind = |pair: &str| match self.style(level) {
            Style::Inline => (span(kind).end, format!(", {pair}")),
            _ => self.line_after(span(kind), pair),
        };
        let Some(mode) = &edit.mode else {
            let (at, text) = beside_kind(&pair);
            return (at..at, text);
        };
        let is_bare =
            !mode.is_empty() && mode.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        let name = if is_bare { mode.clone() } else { toml::Value::from(mode.as_str()).to_string() };
        let modes = level.get("modes");
        let table = modes.and_then(|modes| modes.entries().iter().find(|(key, _)| key == mode)).map(|(_, node)| node);
        let styled =
            |node: Option<&'_ Node>| node.map(|node| (self.style(node), span(node), node.entries().is_empty()));
        let (at, text) = match (styled(table), styled(modes)) {
            (Some((Style::Inline, span, is_empty)), _) => Self::within_braces(&span, is_empty, &pair),
            (Some((Style::Header, span, _)), _) => self.line_after(span, &pair),
            (_, Some((Style::Inline, span, is_empty))) => {
                Self::within_braces(&span, is_empty, &format!("{name}.{pair}"))
            }
            (Some((Style::Dotted, ..)), Some((Style::Header, span, _))) => {
                self.line_after(span, &format!("{name}.{pair}"))
            }
            (table, _) if matches!(table, Some((Style::Dotted, ..))) || self.style(level) == Style::Inline => {
                beside_kind(&format!("{}.{name}.{pair}", self.key(modes).unwrap_or("modes")))
            }
            _ => {
                let prefix = if edit.level.document.is_many { "level." } else { "" };
                let (newline, modes) = (self.newline, self.key(modes).unwrap_or("modes"));
                (self.line_end(level.end()), format!("{newline}{newline}[{prefix}{modes}.{name}]{newline}{pair}"))
            }
        };
        (at..at, text)
    }

    fn style(self, table: &Node) -> Style {
        match self.text[span(table)].chars().next() {
            Some('{') => Style::Inline,
            Some('[') => Style::Header,
            _ if self.line_from(span(table).start).trim_start().starts_with('[') => Style::Implied,
            _ => Style::Dotted,
        }
    }

    /// A key as the file spells it.
    fn key(self, node: Option<&Node>) -> Option<&'a str> {
        self.text.get(node?.key_span.clone()?)
    }

    /// The text from the start of the line that holds byte `at`.
    fn line_from(self, at: usize) -> &'a str {
        &self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..]
    }

    fn line_end(self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    /// A new line after the one where `span` ends, indented alike.
    fn line_after(self, span: Range<usize>, pair: &str) -> (usize, String) {
        let line = self.line_from(span.start);
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        (self.line_end(span.end), format!("{}{indent}{pair}", self.newline))
    }

    fn within_braces(span: &Range<usize>, is_empty: bool, pair: &str) -> (usize, String) {
        (span.start + 1, format!(" {pair}{}", if is_empty { " " } else { "," }))
    }
}

fn span(node: &Node) -> Range<usize> {
    node.span.clone().unwrap_or_default()
}
