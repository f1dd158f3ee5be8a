//! Dotted keys such as `component.kiln.cost.coins`, and changing the value that one names.

use std::fmt;
use std::str::FromStr;

use super::tree::{Node, Value};
use crate::support::error::{Error, Result};
use crate::support::words::{plain_key, quote, suggest};

/// The steps from a level to one of its values: keys of tables, and names or indexes in lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(Vec<String>);

impl Key {
    /// Far deeper than any key of a level.
    const DEEPEST: usize = 16;

    pub fn new<S: Into<String>>(steps: impl IntoIterator<Item = S>) -> Self {
        Self(steps.into_iter().map(Into::into).collect())
    }

    pub fn steps(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }
}

impl FromStr for Key {
    type Err = Error;

    /// Dots part the steps, except within double quotes.
    fn from_str(text: &str) -> Result<Self> {
        let mut is_quoted = false;
        let steps = text.split(|c| {
            is_quoted ^= c == '"';
            c == '.' && !is_quoted
        });
        let mut key = Self::new(steps.map(|step| step.trim().trim_matches('"')));
        if is_quoted || key.0.len() > Self::DEEPEST || key.0.iter().any(String::is_empty) {
            let error = Error::usage(format!("{} is not a key", quote(text)));
            return Err(error.fix("write names with dots between, such as component.kiln.cost.coins"));
        }
        key.0[0] = plain_key(&key.0[0]).into_owned();
        Ok(key)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = |step: &String| if step.contains('.') { format!("\"{step}\"") } else { step.clone() };
        f.write_str(&self.0.iter().map(step).collect::<Vec<_>>().join("."))
    }
}

impl Node {
    /// What a key calls this item of a list.
    pub fn item_name(&self) -> Option<&str> {
        self.get("name")?.text()
    }

    /// The item of a list that has this name, or else this index.
    pub fn item(&self, step: &str) -> Option<&Self> {
        self.items().get(Self::item_index(self.items(), step)?)
    }

    fn item_index(items: &[Self], step: &str) -> Option<usize> {
        let named = items.iter().position(|item| item.item_name() == Some(step));
        named.or_else(|| step.parse().ok().filter(|&index| index < items.len()))
    }

    /// Whether `steps` lead to a value that is written.
    pub fn has(&self, steps: &[&str]) -> bool {
        let Some((step, rest)) = steps.split_first() else { return true };
        match &self.value {
            Value::Table(entries) => entries.iter().any(|(key, node)| key == step && node.has(rest)),
            Value::List(_) => self.item(step).is_some_and(|item| item.has(rest)),
            Value::Numbers(numbers) => rest.is_empty() && step.parse().is_ok_and(|index: usize| index < numbers.len()),
            _ => false,
        }
    }

    /// Puts `value` where `steps` lead, adding tables on the way.
    pub fn set(&mut self, steps: &[&str], value: &Self) -> Result<()> {
        let Some((&step, rest)) = steps.split_first() else {
            self.clone_from(value);
            return Ok(());
        };
        if let Value::Numbers(numbers) = &self.value {
            let item = |&number: &i32| Self { span: self.span.clone(), ..Self::new(Value::Integer(number.into())) };
            self.value = Value::List(numbers.iter().map(item).collect());
        }
        match &mut self.value {
            Value::Table(entries) => {
                let index = entries.iter().position(|(key, _)| key == step).unwrap_or(entries.len());
                if index == entries.len() {
                    let table = Self {
                        value: Value::Table(Vec::new()),
                        span: value.span.clone(),
                        key_span: value.key_span.clone(),
                    };
                    entries.push((step.to_owned(), table));
                }
                entries[index].1.set(rest, value)
            }
            Value::List(items) => match Self::item_index(items, step) {
                Some(index) => items[index].set(rest, value),
                None => Err(Error::invalid(format!("the list has no item {}", quote(step)))
                    .fix(format!("use an index from 0, below {}", items.len()))
                    .or_fix(suggest(step, items.iter().filter_map(Self::item_name)))),
            },
            _ => {
                Err(Error::invalid(format!("there is no {} inside a single value", quote(step))).fix("shorten the key"))
            }
        }
    }

    /// The keys that this table of overrides changes, each with its new value.
    ///
    /// `expect`, a thing and a legend entry are replaced whole; other tables are merged key by key.
    pub fn overrides(&self) -> Vec<(Key, &Self)> {
        fn collect<'a>(key: Key, node: &'a Node, found: &mut Vec<(Key, &'a Node)>) {
            let is_whole = matches!(key.steps()[..], ["expect"] | ["things" | "legend", _]);
            if is_whole || !matches!(node.value, Value::Table(_)) {
                found.push((key, node));
                return;
            }
            for (step, inner) in node.entries() {
                collect(Key::new(key.0.iter().chain([step])), inner, found);
            }
        }
        let mut found = Vec::new();
        for (key, node) in self.entries() {
            collect(key.parse().unwrap_or_else(|_| Key::new([key])), node, &mut found);
        }
        found
    }
}
