//! One value in one file, and putting another in its place.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use super::difference::text;
use super::toml::{Key, Node, Site, Source, Value, edit};
use crate::support::atomic::{Staged, commit_together};
use crate::support::error::{Error, ErrorKind, Place, Result};
use crate::support::words::quote;
use crate::text::numbers::{decimal_parts, with_decimal_comma};
use crate::text::sheet::Sheet;

/// Where a value is written, and what it is today.
#[derive(Clone, Debug)]
pub struct Slot {
    /// As the file spells it.
    pub key: Key,
    pub source: Source,
    pub span: Range<usize>,
    pub syntax: Syntax,
    pub today: Node,
}

#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    Toml,
    Json,
    Yaml,
    /// The JSON of an RPG Maker game, whose editor takes only whole numbers from 0 up.
    Game,
    /// A row may end before the cell. `lacking` is how many delimiters must then be added to reach it.
    Sheet {
        delimiter: u8,
        column: usize,
        lacking: usize,
    },
}

impl Slot {
    /// The value that `key` leads to from `site`, if one is written.
    pub fn find(site: Site<'_>, key: &Key) -> Option<Self> {
        let mut node = Cow::Borrowed(site.node);
        let mut spelt = Vec::new();
        for step in key.steps() {
            let Cow::Borrowed(outer) = node else { return None };
            if let Value::Numbers(numbers) = &outer.value {
                let index: usize = step.parse().ok()?;
                let span = item_span(&site.source.text, outer.span.clone()?, index);
                node = Cow::Owned(Node { span, ..i64::from(*numbers.get(index)?).into() });
                spelt.push(step);
            } else {
                let inner = outer.get(step).or_else(|| outer.item(step))?;
                let entry = outer.entries().iter().find(|(_, value)| std::ptr::eq(value, inner));
                node = Cow::Borrowed(inner);
                spelt.push(entry.map_or(step, |(key, _)| key));
            }
        }
        let span = node.span.clone()?;
        let (source, span) = site.source.resolve(span);
        let syntax = if source.identity() == site.source.identity() { Syntax::Toml } else { Syntax::Game };
        let slot = Self { key: Key::new(spelt), source: source.clone(), span, syntax, today: node.into_owned() };
        // Of all that is made of an annex, only the numbers that are copied as they are have a place of their own.
        (matches!(syntax, Syntax::Toml) || slot.spelling().parse::<f64>().is_ok()).then_some(slot)
    }

    /// Whether it is one run of text, and not a table with a header or with dotted keys.
    pub fn is_one_value(&self) -> bool {
        !matches!(self.today.value, Value::Table(_) | Value::List(_)) || Node::from_text(self.spelling()).is_some()
    }

    pub fn place(&self) -> Place {
        self.source.line(Some(&self.span))
    }

    /// Its place as a designer looks for it: by its line, or in a workbook by its sheet and cell.
    pub fn location(&self) -> String {
        let place = self.place();
        match (&self.source.sheet, place.line, self.syntax) {
            (Some(sheet), Some(line), Syntax::Sheet { column, .. }) => {
                format!("{}, {}", self.source.path.display(), sheet.cell(line, column))
            }
            _ => place.to_string(),
        }
    }

    /// Its location, with the cell in a CSV file too.
    #[cfg(feature = "cli")]
    pub fn location_with_cell(&self) -> String {
        match (&self.source.sheet, self.place().line, self.syntax) {
            (None, Some(line), Syntax::Sheet { column, .. }) => {
                format!("{}, cell {}", self.source.path.display(), crate::text::workbook::address(line, column))
            }
            _ => self.location(),
        }
    }

    /// Other values are tried in a workbook and in YAML, but never written there.
    pub fn is_writable(&self) -> bool {
        self.source.sheet.is_none() && !matches!(self.syntax, Syntax::Yaml)
    }

    /// Refuses a value that the program which keeps the file could not open.
    pub fn check_fits(&self, value: &Node) -> Result<()> {
        if !matches!(self.syntax, Syntax::Game) || matches!(value.value, Value::Integer(0..)) {
            return Ok(());
        }
        let cause = format!("RPG Maker cannot hold {} as {}", quote(&text(value)), quote(&self.key.to_string()));
        Err(Error::usage(cause).fix("try whole numbers from 0 up").at(self.place()))
    }

    fn spelling(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// Whether its cell has a decimal comma today, or, if it has no decimals, whether its sheet has those.
    fn takes_decimal_comma(&self) -> bool {
        match decimal_parts(self.spelling().trim_matches('"')) {
            Some((_, mark, _)) => mark == ',',
            None => Sheet::new(self.source.text.to_string()).prefers_decimal_commas(),
        }
    }

    /// `value` as this file would have it, in the quotes of today's.
    fn spell(&self, value: &Node) -> String {
        let json = value.to_json();
        match (self.syntax, value.text()) {
            (Syntax::Toml, Some(text)) if self.is_in('\'') && !text.contains(|c: char| c == '\'' || c.is_control()) => {
                format!("'{text}'")
            }
            (Syntax::Toml, _) => match toml::Value::try_from(&json) {
                Ok(toml) => toml.to_string(),
                Err(_) => json.to_string(),
            },
            (Syntax::Json, None) if self.is_in('"') && json.is_number() => format!("\"{json}\""),
            (Syntax::Json | Syntax::Yaml | Syntax::Game, _) => json.to_string(),
            (Syntax::Sheet { delimiter, lacking, .. }, text) => {
                let delimiter = char::from(delimiter);
                let text = text.map_or_else(|| json.to_string(), String::from);
                delimiter.to_string().repeat(lacking) + &self.spell_cell(text, delimiter)
            }
        }
    }

    fn spell_cell(&self, mut text: String, delimiter: char) -> String {
        if let Some(with_comma) = with_decimal_comma(&text)
            && self.takes_decimal_comma()
        {
            text = with_comma;
        }
        let needs_quotes = self.is_in('"') || text.contains([delimiter, '"', '\r', '\n']);
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    }

    /// Whether today's value stands in this kind of `quote`.
    fn is_in(&self, quote: char) -> bool {
        self.spelling().starts_with(quote)
    }

    fn lacking_delimiters(&self) -> usize {
        match self.syntax {
            Syntax::Sheet { lacking, .. } => lacking,
            Syntax::Toml | Syntax::Json | Syntax::Yaml | Syntax::Game => 0,
        }
    }
}

/// Where an item stands in the `list` of plain numbers.
fn item_span(text: &str, list: Range<usize>, index: usize) -> Option<Range<usize>> {
    let item = text[list].trim_matches(['[', ']']).split(',').nth(index)?.trim();
    let start = item.as_ptr().addr() - text.as_ptr().addr();
    Some(start..start + item.len())
}

/// Each file of these slots as it is, and as it would be with their new values.
pub fn edited<'a>(values: &[(&'a Slot, &Node)]) -> Vec<(&'a Source, Source)> {
    let mut values = values.to_vec();
    values.sort_by_key(|(slot, _)| (slot.source.identity(), slot.span.start, slot.lacking_delimiters()));
    let mut files = Vec::new();
    for of_file in values.chunk_by(|(a, _), (b, _)| a.source.identity() == b.source.identity()) {
        let source = &of_file[0].0.source;
        files.push((source, source.with_text(edit::replace(&source.text, replacements(of_file)))));
    }
    files
}

/// The new text for each of the slots of one file, which are in order.
fn replacements(values: &[(&Slot, &Node)]) -> Vec<(Range<usize>, String)> {
    let mut replacements = Vec::new();
    let mut previous: Option<&Slot> = None;
    for &(slot, value) in values {
        // The cell before may have brought some of the delimiters that a short row lacks.
        let brought = match previous {
            Some(previous) if previous.span.end == slot.span.start => previous.lacking_delimiters(),
            _ => 0,
        };
        replacements.push((slot.span.clone(), slot.spell(value).split_off(brought)));
        previous = Some(slot);
    }
    replacements
}

/// Writes the new values. No file is replaced until all are known to be writable, and as they were when they were read.
pub fn write(values: &[(&Slot, &Node)]) -> Result<()> {
    check_writable(values)?;
    let mut staged = Vec::new();
    for (old, new) in edited(values) {
        let (Some(before), Some(after)) = (old.encoding.encode(&old.text), old.encoding.encode(&new.text)) else {
            let error = Error::invalid("the file's encoding lacks a character of the value");
            return Err(error.fix("save it as UTF-8").in_file(&old.path));
        };
        staged.push((Staged::new(&old.path, |file| file.write_all(&after))?, before));
    }
    for (file, before) in &staged {
        file.check_holds(before)?;
    }
    commit_together(staged)
}

/// Refuses all of the values if one is in a file that is never rewritten, since they were chosen together.
fn check_writable(values: &[(&Slot, &Node)]) -> Result<()> {
    if values.iter().all(|(slot, _)| slot.is_writable()) {
        return Ok(());
    }
    let change = |(slot, value): &(&Slot, &Node)| {
        format!("{} to {} in {}", quote(&slot.key.to_string()), text(value), slot.location())
    };
    let changes: Vec<String> = values.iter().map(change).collect();
    let error = Error::new(ErrorKind::Unmet, "nothing was written: calibra never rewrites a workbook or YAML");
    Err(error.fix(format!("set by hand {}", changes.join("; "))))
}
