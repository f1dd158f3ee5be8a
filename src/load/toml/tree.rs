//! The tree of a TOML file. Modes and sweeps edit it before it is read as a level.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::lift::Lifted;
use super::source::Source;
use crate::support::error::{Error, Result};
use crate::support::words::{is_minus, plain_key};

/// A value, and where it and its key stand in the file. One given on the command line stands nowhere.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Option<Range<usize>>,
    pub key_span: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i64),
    Float(f64),
    Text(String),
    /// A boolean.
    Flag(bool),
    Date(String),
    List(Vec<Node>),
    /// A list of plain whole numbers, each within the limit on amounts.
    Numbers(Vec<i32>),
    Table(Vec<(String, Node)>),
}

pub fn parse(source: &Source) -> Result<Node> {
    if let Some((rest, mut lifted)) = Lifted::from_text(&source.text)
        && let Ok(table) = DeTable::parse(&rest)
    {
        let root = Node::root(table, &mut lifted);
        if lifted.is_used_up() {
            return Ok(root);
        }
    }
    let table = DeTable::parse(&source.text).map_err(|error| syntax_error(source, &error))?;
    Ok(Node::root(table, &mut Lifted::default()))
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Error {
    let place = source.place(error.span());
    let nearby = place.excerpt.iter().flat_map(|near| [&*near.before, &near.marked, &near.after]).collect::<String>();
    let remedy = if nearby.contains(['“', '”', '‘', '’', '„']) {
        "replace the curly quotes with straight ones: \""
    } else if nearby.contains(|c| c != '-' && is_minus(c)) {
        "replace the typeset minus sign or dash with a plain hyphen: -"
    } else if nearby.contains(|c: char| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')) {
        "retype the spaces on this line: one is a non-breaking or invisible space"
    } else if nearby.contains('\r') {
        "save the file with Unix or Windows line ends: it has carriage returns alone"
    } else if nearby.contains('\\') {
        "write a path with forward slashes, or in 'single quotes': in double quotes a backslash starts an escape"
    } else if error.message().contains("unquoted key") {
        "put a key with spaces, accents or signs in \"quotes\""
    } else if error.message().contains("duplicate") {
        "give each key once, and start each level in a file of many with [[level]]"
    } else if error.message().contains("recurs") {
        "nest lists and tables less than 80 deep"
    } else {
        "write `key = value`, with text in \"quotes\", lists in [brackets] and commas between items"
    };
    Error::invalid(format!("this is not valid TOML: {}", error.message())).fix(remedy).at(place)
}

/// A number that is too large for 64 bits is read as the nearest that fits. Both are past every limit.
fn saturated(digits: &str, radix: u32) -> i64 {
    let nearest = if digits.starts_with('-') { -i64::MAX } else { i64::MAX };
    i64::from_str_radix(digits, radix).unwrap_or(nearest)
}

/// Most keys that are looked for are not there, and the length alone shows that for most names.
fn is_loose_spelling(name: &str, key: &str) -> bool {
    let is_padded = || name.starts_with(char::is_whitespace) || name.ends_with(char::is_whitespace);
    (name.len() == key.len() || name.len() > key.len() && is_padded()) && plain_key(name) == key
}

impl Node {
    pub fn new(value: Value) -> Self {
        Self { value, span: None, key_span: None }
    }

    pub fn table<K: Into<String>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::new(Value::Table(entries.into_iter().map(|(key, node)| (key.into(), node)).collect()))
    }

    /// The same value, with all in it that stands nowhere standing at `span`.
    pub fn at(mut self, span: &Range<usize>) -> Self {
        self.place_at(span);
        self
    }

    fn place_at(&mut self, span: &Range<usize>) {
        let span = self.span.get_or_insert_with(|| span.clone()).clone();
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.place_at(&span)),
            Value::Table(entries) => entries.iter_mut().for_each(|(_, node)| node.place_at(&span)),
            _ => {}
        }
    }

    /// One TOML value, from outside any file.
    pub fn from_text(text: &str) -> Option<Self> {
        let mut node = Self::convert(DeValue::parse(text).ok()?, &mut Lifted::default());
        node.forget_spans();
        Some(node)
    }

    pub fn forget_spans(&mut self) {
        self.span = None;
        self.key_span = None;
        match &mut self.value {
            Value::List(items) => {
                for item in items {
                    item.forget_spans();
                }
            }
            Value::Table(entries) => {
                for (_, node) in entries {
                    node.forget_spans();
                }
            }
            _ => {}
        }
    }

    fn root(table: Spanned<DeTable<'_>>, lifted: &mut Lifted) -> Self {
        Self::convert(Spanned::new(0..0, DeValue::Table(table.into_inner())), lifted)
    }

    fn convert(value: Spanned<DeValue<'_>>, lifted: &mut Lifted) -> Self {
        let span = lifted.original(value.span());
        let value = match value.into_inner() {
            DeValue::Integer(number) => Value::Integer(saturated(number.as_str(), number.radix())),
            DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Datetime(date) => Value::Date(date.to_string()),
            DeValue::Array(items) => match lifted.take(span.start) {
                Some(numbers) => Value::Numbers(numbers),
                None => Value::List(items.into_iter().map(|item| Self::convert(item, lifted)).collect()),
            },
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for (key, value) in table {
                    let key_span = Some(lifted.original(key.span()));
                    entries.push((key.into_inner().into_owned(), Self { key_span, ..Self::convert(value, lifted) }));
                }
                Value::Table(entries)
            }
        };
        Self { value, span: Some(span), key_span: None }
    }

    /// A table's keys and values; anything else has none.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn entries_mut(&mut self) -> &mut [(String, Self)] {
        if let Value::Table(entries) = &mut self.value { entries } else { &mut [] }
    }

    /// The keys and values of the table under `key`, if there is one.
    pub fn entries_of(&self, key: &str) -> &[(String, Self)] {
        self.get(key).map_or(&[], Self::entries)
    }

    /// What the table under `key` holds under a designer's `name`, which must be spelt exactly.
    pub fn entry_of(&self, key: &str, name: &str) -> Option<&Self> {
        self.entries_of(key).iter().find(|(own, _)| own == name).map(|(_, node)| node)
    }

    /// A list's items; anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of the list under `key`, if there is one.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// Whether both have the same keys and values in the same order, wherever in their files those stand.
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Integer(a), Value::Integer(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            (Value::Text(a), Value::Text(b)) | (Value::Date(a), Value::Date(b)) => a == b,
            (Value::Flag(a), Value::Flag(b)) => a == b,
            (Value::Numbers(a), Value::Numbers(b)) => a == b,
            (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b)),
            (Value::Table(a), Value::Table(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1.is_same(&b.1))
            }
            _ => false,
        }
    }

    /// Whether `part` occurs in any key or text inside it.
    pub fn contains_text(&self, part: &str) -> bool {
        self.text().is_some_and(|text| text.contains(part))
            || self.items().iter().any(|item| item.contains_text(part))
            || self.entries().iter().any(|(key, node)| key.contains(part) || node.contains_text(part))
    }

    /// The value under `key`, which may be spelt loosely if it is not there exactly.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let exact = self.entries().iter().find(|(name, _)| name == key);
        let loose = || self.entries().iter().find(|(name, _)| is_loose_spelling(name, key));
        exact.or_else(loose).map(|(_, node)| node)
    }

    /// The value under `key`, which must be spelt exactly.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.entries_mut().iter_mut().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The value that these keys lead to, each inside the last.
    pub fn descend(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::Flag(flag) => (*flag).into(),
            Value::Text(text) | Value::Date(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Numbers(numbers) => numbers.as_slice().into(),
            Value::Table(entries) => entries.iter().map(|(key, node)| (key.as_str(), node.to_json())).collect(),
        }
    }
}

impl From<i32> for Node {
    fn from(number: i32) -> Self {
        i64::from(number).into()
    }
}

impl From<i64> for Node {
    fn from(number: i64) -> Self {
        Self::new(Value::Integer(number))
    }
}

impl From<f64> for Node {
    fn from(number: f64) -> Self {
        let whole = number as i64;
        Self::new(if (whole as f64).total_cmp(&number).is_eq() { Value::Integer(whole) } else { Value::Float(number) })
    }
}

impl From<bool> for Node {
    fn from(flag: bool) -> Self {
        Self::new(Value::Flag(flag))
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        Self::new(Value::Text(text))
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::new(Value::Text(text.to_owned()))
    }
}

impl FromIterator<Self> for Node {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::new(Value::List(items.into_iter().collect()))
    }
}
