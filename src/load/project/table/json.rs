//! JSON as the tree that TOML gives, with its places.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::load::toml::{Node, Source, Value};
use crate::support::error::{Error, Result};

/// What lies deeper than this is no column.
const DEEPEST: usize = 16;

pub fn parse(source: &Source) -> Result<Node> {
    serde_json::from_str(&source.text).and_then(|root| node(root, &source.text, 0)).map_err(|error| {
        let remedy = "write names and text in \"straight quotes\", with no comments, and no comma before ] or }";
        Error::invalid(format!("this is not valid JSON: {error}")).fix(remedy).on_line(error.line())
    })
}

/// The tree of `raw`, which is a part of `text`. Every single value becomes text, and `null` becomes empty text.
fn node(raw: &RawValue, text: &str, depth: usize) -> serde_json::Result<Node> {
    let json = raw.get();
    let inner = |raw| node(raw, text, depth + 1);
    let value = match json.as_bytes()[0] {
        b'[' if depth < DEEPEST => {
            Value::List(serde_json::from_str::<Vec<&RawValue>>(json)?.into_iter().map(inner).collect::<Result<_, _>>()?)
        }
        b'{' if depth < DEEPEST => {
            let entries = serde_json::Deserializer::from_str(json).deserialize_map(Entries)?.into_iter();
            Value::Table(entries.map(|(key, raw)| Ok((key, inner(raw)?))).collect::<serde_json::Result<_>>()?)
        }
        b'"' => Value::Text(serde_json::from_str(json)?),
        b'[' | b'{' | b'n' => Value::Text(String::new()),
        _ => Value::Text(json.to_owned()),
    };
    let start = json.as_ptr().addr() - text.as_ptr().addr();
    Ok(Node { value, span: Some(start..start + json.len()), key_span: None })
}

/// An object's entries. A map would drop one of two with the same name, without a word.
struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect()
    }
}
