//! YAML as the tree that TOML gives, with its places. Every single value is text, and tags are passed over.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StrInput};

use crate::load::slot::Slot;
use crate::load::toml::{Node, Source, Value};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{clip, quote};

/// The key whose tables give the entries that their parent lacks.
const MERGE_KEY: &str = "<<";
/// So much text counts as one more value, since it takes as much memory.
const BYTES_PER_VALUE: usize = 64;

/// A file of several documents is the list of them, or of their items.
pub fn parse(source: &Source) -> Result<Node> {
    let mut documents = Builder::new(&source.text).documents()?;
    if documents.len() == 1 {
        return Ok(documents.remove(0));
    }
    let items = |document: Node| match document.value {
        Value::List(items) => items,
        _ => vec![document],
    };
    Ok(documents.into_iter().flat_map(items).collect())
}

/// Refuses a value in whose place no other can be tried: an alias would carry it to other records, or it is not one
/// word on its line.
pub fn check_variable(slot: &Slot) -> Result<()> {
    let mut builder = Builder::new(&slot.source.text);
    builder.documents()?;
    let written = &slot.source.text[slot.span.clone()];
    let is_plain = written.starts_with('*') || Some(written.trim_matches(['"', '\''])) == slot.today.text();
    let cause = if builder.aliased.iter().any(|span| span.contains(&slot.span.start)) {
        "is shared with other records through an alias"
    } else if written.is_empty() || !is_plain {
        "is not a plain value"
    } else {
        return Ok(());
    };
    let error = Error::usage(format!("{} {cause}, so it cannot be varied", quote(&slot.key.to_string())));
    Err(error.fix("write it in its own record as `key: value`, outside any anchor").at(slot.place()))
}

struct Builder<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    /// Where the values stand that an alias has repeated.
    aliased: HashSet<Range<usize>>,
    /// How many values have been copied, to anchors and from them.
    repeats: usize,
}

struct Anchored {
    node: Node,
    size: Size,
}

#[derive(Clone, Copy)]
struct Size {
    values: usize,
    depth: usize,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, parser: Parser::new_from_str(text), anchors: HashMap::new(), aliased: HashSet::new(), repeats: 0 }
    }

    /// The documents that hold anything.
    fn documents(&mut self) -> Result<Vec<Node>> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(documents),
                (event, span) if event.is_node() => {
                    let document = self.node(event, span, 0)?;
                    if document.text() != Some("") {
                        documents.push(document);
                    }
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        let event =
            self.parser.next_event().ok_or_else(|| Error::invalid("this is not valid YAML: it ends too early"))?;
        event.map_err(|error| syntax_error(self.text, &error))
    }

    /// The value that starts with `event`, inside `depth` lists and tables.
    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node> {
        let line = span.start.line();
        check_depth(depth, line)?;
        let anchor = event.anchor_id();
        let mut bytes = span.byte_range().unwrap_or_default();
        let value = match event {
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, depth, line)?,
            Event::SequenceStart { .. } => Value::List(self.children(depth, &mut bytes)?),
            Event::MappingStart { .. } => Value::Table(entries(self.children(depth, &mut bytes)?)),
            Event::Scalar { value, style, .. } if !is_null(&value, style) => Value::Text(value.into_owned()),
            _ => Value::Text(String::new()),
        };
        let node = Node { value, span: Some(bytes), key_span: None };
        if let Some(anchor) = anchor {
            let size = Size::of(&node);
            self.count(size, line)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), size });
        }
        Ok(node)
    }

    /// The items of a list, or a table's keys and values in turn. `bytes` is made to reach their end.
    fn children(&mut self, depth: usize, bytes: &mut Range<usize>) -> Result<Vec<Node>> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, span) => {
                    bytes.end = bytes.end.max(span.end.byte_offset().unwrap_or_default());
                    return Ok(children);
                }
                (event, span) if event.is_node() => children.push(self.node(event, span, depth + 1)?),
                _ => {}
            }
        }
    }

    fn alias(&mut self, anchor: usize, depth: usize, line: usize) -> Result<Value> {
        let Some(&Anchored { size, .. }) = self.anchors.get(&anchor) else {
            let error = Error::invalid("this alias stands inside the value that it repeats");
            return Err(error.fix("refer to that value by its name instead").on_line(line));
        };
        check_depth(depth + size.depth, line)?;
        self.count(size, line)?;
        let node = &self.anchors[&anchor].node;
        self.aliased.extend(node.span.clone());
        Ok(node.value.clone())
    }

    /// Counts a value that is about to be copied.
    fn count(&mut self, size: Size, line: usize) -> Result<()> {
        self.repeats += size.values;
        if self.repeats > limits::YAML_REPEATS {
            let cause = format!("its anchors and aliases repeat values past the limit of {}", limits::YAML_REPEATS);
            return Err(Error::invalid(cause)
                .fix("use fewer aliases of large values, or split the file")
                .on_line(line));
        }
        Ok(())
    }
}

impl Size {
    fn of(node: &Node) -> Self {
        let keys = node.entries().iter().map(|(key, _)| key.as_str());
        let bytes: usize = keys.chain(node.text()).map(str::len).sum();
        let mut size = Self { values: 1 + bytes / BYTES_PER_VALUE, depth: 0 };
        for inner in node.entries().iter().map(|(_, inner)| inner).chain(node.items()).map(Self::of) {
            size.values += inner.values;
            size.depth = size.depth.max(inner.depth + 1);
        }
        size
    }
}

/// A table's entries from its keys and values in turn. Its own come first, and then those that it merges and lacks.
fn entries(children: Vec<Node>) -> Vec<(String, Node)> {
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(node)) = (children.next(), children.next()) {
        // A list or a table as a key is no column.
        let Value::Text(key) = key.value else { continue };
        match node.value {
            Value::List(tables) if key == MERGE_KEY => merged.extend(tables),
            _ if key == MERGE_KEY => merged.push(node),
            _ => entries.push((key, node)),
        }
    }
    if !merged.is_empty() {
        let mut keys: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
        for table in merged {
            if let Value::Table(inherited) = table.value {
                entries.extend(inherited.into_iter().filter(|(key, _)| keys.insert(key.clone())));
            }
        }
    }
    entries
}

fn is_null(text: &str, style: ScalarStyle) -> bool {
    matches!(style, ScalarStyle::Plain { .. }) && matches!(text, "~" | "null" | "Null" | "NULL")
}

fn check_depth(depth: usize, line: usize) -> Result<()> {
    if depth > limits::YAML_DEPTH {
        let cause = format!("it is nested past the limit of {} deep", limits::YAML_DEPTH);
        return Err(Error::invalid(cause).fix("use fewer lists and tables inside one another").on_line(line));
    }
    Ok(())
}

fn syntax_error(text: &str, error: &ScanError) -> Error {
    let line = error.marker().line();
    // The parser may notice a mistake only on the line after it.
    let mut nearby = text.lines().skip(line.saturating_sub(2)).take(2);
    let remedy = if nearby.any(|line| line.contains(|c: char| !c.is_ascii() && c.is_whitespace())) {
        "retype the spaces on this line and the one above: one is a non-breaking space"
    } else {
        "indent with spaces and alike, and put text that has a colon or starts with a sign in \"quotes\""
    };
    Error::invalid(format!("this is not valid YAML: {}", clip(&error.info(), 200))).fix(remedy).on_line(line)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use serde_json::json;

    use super::super::json;
    use super::*;

    fn source(text: &str) -> Source {
        Source::decode(Path::new("t"), text.as_bytes()).unwrap()
    }

    fn any_value() -> impl Strategy<Value = serde_json::Value> {
        let single = prop_oneof![
            Just(json!(null)),
            any::<i32>().prop_map(|it| json!(it)),
            "[ -~é]{0,6}".prop_map(|it| json!(it))
        ];
        single.prop_recursive(4, 30, 4, |inner| {
            let table = prop::collection::btree_map("[a-c :#]{1,3}", inner.clone(), 0..4);
            prop_oneof![prop::collection::vec(inner, 0..4).prop_map(|it| json!(it)), table.prop_map(|it| json!(it))]
        })
    }

    #[test]
    fn own_keys_win_over_merged_ones_and_earlier_tables_over_later() {
        let root = parse(&source("- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: ~}")).unwrap();
        assert_eq!(root.items()[2].to_json(), json!({ "x": "", "y": "1", "z": "2" }));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn json_is_read_as_its_own_reader_reads_it(value in any_value()) {
            let source = source(&format!("{:#}", json!([value])));
            prop_assert_eq!(parse(&source).unwrap().to_json(), json::parse(&source).unwrap().to_json());
        }

        #[test]
        fn any_text_is_refused_or_has_its_places_in_the_text(text in "(- |: |\n|  |&a |\\*a|<<|[\\[\\]{},?|>'\"#é1]|---|!t ){0,20}") {
            fn fits(node: &Node, text: &str) -> bool {
                let mut inner = node.entries().iter().map(|(_, inner)| inner).chain(node.items());
                node.span.clone().is_none_or(|span| text.get(span).is_some()) && inner.all(|inner| fits(inner, text))
            }
            prop_assert!(parse(&source(&text)).ok().is_none_or(|root| fits(&root, &text)));
        }
    }
}
