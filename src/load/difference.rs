//! What differs between two versions of a tree of values.

use std::borrow::Cow;
use std::collections::HashMap;

use super::toml::{Key, Node, Source, Value};
use crate::support::error::Place;
use crate::support::words::clip;

/// If more items of a list than this have changed, that is told as one change.
const MOST_ITEMS: usize = 4;
/// A longer list of plain numbers is compared only as a whole.
const MOST_NUMBERS: usize = 1000;
/// The length of the longest value that is shown.
const LONGEST_SHOWN: usize = 100;

/// What a table or list holds, each under the step that leads to it.
type Contents<'a> = Vec<(String, Cow<'a, Node>)>;

#[derive(Clone, Debug)]
pub struct Difference {
    pub key: Key,
    /// The old value and the new. One is missing if it is not written, and both are if they are too long to show.
    pub values: [Option<String>; 2],
    /// In the new version, if the value is there.
    pub place: Place,
}

/// The differences under `key`, in the order of the new version, which is `source`.
pub fn differences(key: &[&str], [old, new]: [Option<&Node>; 2], source: &Source) -> Vec<Difference> {
    if let (Some(old), Some(new)) = (old, new)
        && let (Some(before), Some(after)) = (contents(old), contents(new))
    {
        let found = differences_inside(key, &before, &after, source);
        let is_told_by_parts = if is_table(old) && is_table(new) {
            true
        } else if new.items().iter().any(|item| item.item_name().is_some()) {
            // Components run in the order of their list.
            !is_reordered(&before, &after)
        } else {
            is_table(old) == is_table(new) && before.len() == after.len() && found.len() <= MOST_ITEMS
        };
        if is_told_by_parts {
            return found;
        }
    } else if old.map(text) == new.map(text) {
        return Vec::new();
    }
    let place = source.line(new.and_then(|new| new.span.as_ref()));
    vec![Difference { key: Key::new(key.iter().copied()), values: shown(old.map(text), new.map(text)), place }]
}

/// The differences of each step that either version has. Those that are gone come last.
fn differences_inside(key: &[&str], before: &Contents<'_>, after: &Contents<'_>, source: &Source) -> Vec<Difference> {
    let old = by_step(before);
    let new = by_step(after);
    let gone = before.iter().filter(|(step, _)| !new.contains_key(step.as_str()));
    let mut found = Vec::new();
    for (step, _) in after.iter().chain(gone) {
        let versions = [old.get(step.as_str()).copied(), new.get(step.as_str()).copied()];
        found.extend(differences(&[key, &[step]].concat(), versions, source));
    }
    found
}

fn by_step<'a>(contents: &'a Contents<'_>) -> HashMap<&'a str, &'a Node> {
    contents.iter().map(|(step, node)| (step.as_str(), &**node)).collect()
}

/// Whether the steps that both versions have come in another order.
fn is_reordered(before: &Contents<'_>, after: &Contents<'_>) -> bool {
    let old = by_step(before);
    let new = by_step(after);
    let old_order = before.iter().map(|(step, _)| step.as_str()).filter(|step| new.contains_key(step));
    let new_order = after.iter().map(|(step, _)| step.as_str()).filter(|step| old.contains_key(step));
    !old_order.eq(new_order)
}

fn is_table(node: &Node) -> bool {
    matches!(node.value, Value::Table(_))
}

/// `None` for a value that is compared as a whole.
fn contents(node: &Node) -> Option<Contents<'_>> {
    let mut contents = Contents::new();
    match &node.value {
        Value::Table(entries) => contents.extend(entries.iter().map(|(key, node)| (key.clone(), Cow::Borrowed(node)))),
        Value::List(items) => {
            for (index, item) in items.iter().enumerate() {
                let step = item.item_name().map_or_else(|| index.to_string(), String::from);
                contents.push((step, Cow::Borrowed(item)));
            }
        }
        Value::Numbers(numbers) if numbers.len() <= MOST_NUMBERS => {
            for (index, &number) in numbers.iter().enumerate() {
                let item = Node { span: node.span.clone(), ..i64::from(number).into() };
                contents.push((index.to_string(), Cow::Owned(item)));
            }
        }
        _ => return None,
    }
    Some(contents)
}

/// A long value that came or went is cut short. One that changed is left out, since the cut might hide the change.
fn shown(old: Option<String>, new: Option<String>) -> [Option<String>; 2] {
    let is_long = |text: &str| text.len() > LONGEST_SHOWN || text.contains('\n');
    if let (Some(old), Some(new)) = (&old, &new)
        && (is_long(old) || is_long(new))
    {
        return [None, None];
    }
    let cut = |text: String| clip(&text, LONGEST_SHOWN).into_owned();
    [old.map(cut), new.map(cut)]
}

/// A value as a designer would say it. Line ends are no part of it.
pub fn text(node: &Node) -> String {
    fn inner(node: &Node) -> String {
        node.text().map_or_else(|| text(node), |text| serde_json::Value::from(text).to_string())
    }
    let all = |items: Vec<String>| items.join(", ");
    match &node.value {
        Value::Text(text) | Value::Date(text) => text.replace("\r\n", "\n"),
        Value::List(items) => format!("[{}]", all(items.iter().map(inner).collect())),
        Value::Numbers(numbers) => format!("{numbers:?}"),
        Value::Table(entries) => {
            format!("{{ {} }}", all(entries.iter().map(|(key, node)| format!("{key} = {}", inner(node))).collect()))
        }
        Value::Float(number) => number.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Flag(flag) => flag.to_string(),
    }
}
