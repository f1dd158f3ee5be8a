//! What differs between two versions of a tree of values.

use std::borrow::Cow;
use std::collections::HashMap;

use super::toml::{Key, Node, Source, Value};
use crate::error::Place;
use crate::words::clip;

/// Items of a list that are told one by one. More make it one change.
const MOST_ITEMS: usize = 4;

#[derive(Clone, Debug)]
pub struct Difference {
    pub key: Key,
    /// Missing where there is no such value. Both are, where it is too long to show.
    pub values: [Option<String>; 2],
    /// In the new version, if the value is there.
    pub place: Place,
}

/// The differences under `key`, in the order of the new version, which is `source`.
pub fn differences(key: &[&str], [old, new]: [Option<&Node>; 2], source: &Source) -> Vec<Difference> {
    let [before, after] = [old, new].map(|node| node.map(inside));
    if let (Some(Some(before)), Some(Some(after))) = (&before, &after) {
        let [olds, news]: [HashMap<&str, &Node>; 2] =
            [before, after].map(|all| all.iter().map(|(step, node)| (step.as_str(), &**node)).collect());
        let steps = after.iter().chain(before.iter().filter(|(step, _)| !news.contains_key(step.as_str())));
        let pair = |step: &str| [&olds, &news].map(|nodes| nodes.get(step).copied());
        let found: Vec<Difference> =
            steps.flat_map(|(step, _)| differences(&[key, &[step]].concat(), pair(step), source)).collect();
        let is_table = |node: Option<&Node>| node.is_some_and(|node| matches!(node.value, Value::Table(_)));
        let is_named = new.is_some_and(|list| list.items().iter().any(|item| item.item_name().is_some()));
        // Components run in the order of their list.
        let is_reordered = !(before.iter().map(|it| &it.0).filter(|&step| news.contains_key(step.as_str())))
            .eq(after.iter().map(|it| &it.0).filter(|&step| olds.contains_key(step.as_str())));
        if (is_table(old) && is_table(new))
            || (is_named && !is_reordered)
            || (!is_named && is_table(old) == is_table(new) && before.len() == after.len() && found.len() <= MOST_ITEMS)
        {
            return found;
        }
    } else if old.map(text) == new.map(text) {
        return Vec::new();
    }
    let mut values = [old, new].map(|node| node.map(text));
    if values.iter().all(Option::is_some) && values.iter().flatten().any(|text| text.len() > 100 || text.contains('\n'))
    {
        values = [None, None];
    }
    let values = values.map(|value| value.map(|text| clip(&text, 100).into_owned()));
    vec![Difference {
        key: Key::new(key.iter().copied()),
        values,
        place: source.line(new.and_then(|new| new.span.as_ref())),
    }]
}

/// What a table or list holds, each under the step that leads to it.
fn inside(node: &Node) -> Option<Vec<(String, Cow<'_, Node>)>> {
    let step = |item: &Node, index: usize| item.item_name().map_or_else(|| index.to_string(), String::from);
    Some(match &node.value {
        Value::Table(entries) => entries.iter().map(|(key, node)| (key.clone(), Cow::Borrowed(node))).collect(),
        Value::List(items) => {
            items.iter().zip(0..).map(|(item, index)| (step(item, index), Cow::Borrowed(item))).collect()
        }
        Value::Numbers(numbers) if numbers.len() <= 1000 => {
            let item = |&number: &i32| Cow::Owned(Node { span: node.span.clone(), ..i64::from(number).into() });
            numbers.iter().zip(0..).map(|(number, index): (_, usize)| (index.to_string(), item(number))).collect()
        }
        _ => return None,
    })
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
