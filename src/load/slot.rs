//! One value in one file, and putting another in its place.

use std::io::Write;
use std::ops::Range;

use super::text::sheet::{Sheet, decimal_parts, with_decimal_comma};
use super::toml::{Key, Node, Site, Source, Value, edit};
use crate::atomic::{Staged, commit_together};
use crate::error::{Error, Place, Result};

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
    /// A short row may lack some delimiters before the cell.
    Sheet {
        delimiter: u8,
        lacking: usize,
    },
}

impl Slot {
    /// The value that `key` leads to from `site`, if one is written.
    pub fn find(site: Site<'_>, key: &Key) -> Option<Self> {
        let (mut node, mut spelt, steps) = (site.node, Vec::new(), key.steps());
        let slot = |spelt, today: Node| {
            Some(Self {
                key: Key::new(spelt),
                source: site.source.clone(),
                span: today.span.clone()?,
                syntax: Syntax::Toml,
                today,
            })
        };
        for (at, &step) in steps.iter().enumerate() {
            if let (Value::Numbers(numbers), true) = (&node.value, at + 1 == steps.len()) {
                let index: usize = step.parse().ok()?;
                let span = item_span(&site.source.text, node.span.clone()?, index);
                spelt.push(step);
                return slot(spelt, Node { span, ..i64::from(*numbers.get(index)?).into() });
            }
            let named = || node.items().iter().find(|item| item.item_name() == Some(step));
            let inner = node.get(step).or_else(named).or_else(|| node.items().get(step.parse::<usize>().ok()?))?;
            let entry = node.entries().iter().find(|(_, value)| std::ptr::eq(value, inner));
            spelt.push(entry.map_or(step, |(key, _)| key));
            node = inner;
        }
        slot(spelt, node.clone())
    }

    /// Whether it is one run of text, and not a table with a header or with dotted keys.
    pub fn is_one_value(&self) -> bool {
        !matches!(self.today.value, Value::Table(_) | Value::List(_)) || Node::from_text(self.spelling()).is_some()
    }

    pub fn place(&self) -> Place {
        self.source.line(Some(&self.span))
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
        let (json, is_in) = (value.to_json(), |quote| self.spelling().starts_with(quote));
        match (self.syntax, value.text()) {
            (Syntax::Toml, Some(text)) if is_in('\'') && !text.contains(|c: char| c == '\'' || c.is_control()) => {
                format!("'{text}'")
            }
            (Syntax::Toml, _) => {
                toml::Value::try_from(&json).map_or_else(|_| json.to_string(), |toml| toml.to_string())
            }
            (Syntax::Json, None) if is_in('"') && json.is_number() => format!("\"{json}\""),
            (Syntax::Json, _) => json.to_string(),
            (Syntax::Sheet { delimiter, lacking }, text) => {
                let mut text = text.map_or_else(|| json.to_string(), String::from);
                if let Some(with_comma) = with_decimal_comma(&text)
                    && self.takes_decimal_comma()
                {
                    text = with_comma;
                }
                let delimiter = char::from(delimiter);
                let needs_quotes = is_in('"') || text.contains([delimiter, '"', '\r', '\n']);
                let cell = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
                delimiter.to_string().repeat(lacking) + &cell
            }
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
    let lacking = |slot: &Slot| if let Syntax::Sheet { lacking, .. } = slot.syntax { lacking } else { 0 };
    values.sort_by_key(|(slot, _)| (&slot.source.path, slot.span.start, lacking(slot)));
    let edit = |values: &[(&'a Slot, &Node)]| {
        let spell = |(at, (slot, value)): (usize, &(&Slot, &Node))| {
            // The cell before may have brought some of the delimiters that a short row lacks.
            let before = values[..at].last().filter(|(other, _)| other.span.end == slot.span.start);
            (slot.span.clone(), slot.spell(value).split_off(before.map_or(0, |(other, _)| lacking(other))))
        };
        let source = &values[0].0.source;
        (source, source.with_text(edit::replace(&source.text, values.iter().enumerate().map(spell).collect())))
    };
    values.chunk_by(|a, b| a.0.source.path == b.0.source.path).map(edit).collect()
}

/// Writes the new values. No file is replaced until all are known to be writable, and as they were when they were read.
pub fn write(values: &[(&Slot, &Node)]) -> Result<()> {
    let stage = |(old, new): (&Source, Source)| {
        let lacks = || Error::invalid("the file's encoding lacks a character of the value").fix("save it as UTF-8");
        let bytes = old.encoding.encode(&old.text).zip(old.encoding.encode(&new.text));
        let (before, after) = bytes.ok_or_else(|| lacks().in_file(&old.path))?;
        Ok((Staged::new(&old.path, |file| file.write_all(&after))?, before))
    };
    let staged: Vec<_> = edited(values).into_iter().map(stage).collect::<Result<_>>()?;
    staged.iter().try_for_each(|(file, before)| file.check_holds(before))?;
    commit_together(staged)
}
