//! Changing values in a file's text, and no other byte of it.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use toml_edit::{DocumentMut, Item, Key, Table, TableLike};

use crate::support::words::plain_key;

/// `text` with each span replaced. Two spans must not overlap, unless they and their values are the same.
pub fn replace(text: &str, mut values: Vec<(Range<usize>, String)>) -> String {
    values.sort_by_key(|(span, _)| span.start);
    values.dedup();
    let mut changed = String::new();
    let mut copied = 0;
    for (span, value) in values {
        changed.extend([&text[copied..span.start], &value]);
        copied = span.end;
    }
    changed + &text[copied..]
}

/// `text` with the keys that `insert` adds.
///
/// `toml_edit` drops carriage returns, regroups dotted keys and ends the last line. So only the lines that `insert`
/// changed are taken from it.
pub fn add(text: &str, insert: impl FnOnce(&mut Table) -> Option<()>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let before = document.to_string();
    insert(document.as_table_mut())?;
    let after = document.to_string();
    let before: Vec<&str> = before.lines().collect();
    let after: Vec<&str> = after.lines().collect();
    let origins = original_lines(text, &before);

    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for change in capture_diff_slices(Algorithm::Patience, &before, &after) {
        let (tag, old, new) = change.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let (changed, added) = after[new].split_at_checked(old.len())?;
        for (&origin, &line) in origins[old.clone()].iter().zip(changed) {
            line.clone_into(&mut lines[origin]);
        }
        let last = lines.get_mut(origins[old.end.checked_sub(1)?])?;
        for line in added {
            last.push_str(newline);
            last.push_str(line);
        }
    }
    let ends = text.split_inclusive('\n').zip(text.lines()).map(|(whole, line)| &whole[line.len()..]);
    Some(lines.iter().zip(ends).flat_map(|(line, end)| [line, end]).collect())
}

/// For each line that `toml_edit` has `printed`, the index of that line in the original `text`.
fn original_lines(text: &str, printed: &[&str]) -> Vec<usize> {
    let mut indexes: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, line) in text.lines().enumerate() {
        indexes.entry(line).or_default().push_back(index);
    }
    let mut origins = Vec::with_capacity(printed.len());
    for (index, line) in printed.iter().enumerate() {
        origins.push(indexes.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(index));
    }
    origins
}

/// One of calibra's keys, as `table` spells it.
pub fn spelling(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(name, _)| name).find(|name| plain_key(name) == key).unwrap_or(key).to_owned()
}

/// The table under `key`, which is added if it is missing.
pub fn descend<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !table.contains_key(key) {
        let mut inner = Table::new();
        inner.set_implicit(true);
        table.insert(key, Item::Table(inner));
    }
    table.get_mut(key)?.as_table_like_mut()
}

/// Adds a value after the key `after`, indented alike; or first, if there is no such key. One that is there stays.
pub fn insert(table: &mut dyn TableLike, after: &str, key: &str, value: i64) {
    if table.contains_key(key) {
        return;
    }
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    let (earlier, later) = keys.split_at(keys.iter().position(|name| plain_key(name) == after).map_or(0, |at| at + 1));
    let mut key = Key::new(key);
    if let Some(indent) = earlier.last().and_then(|key| key.leaf_decor().prefix()?.as_str()?.rsplit('\n').next()) {
        key.leaf_decor_mut().set_prefix(indent);
    }
    let later: Vec<(&Key, Item)> = later.iter().filter_map(|key| Some((key, table.remove(key)?))).collect();
    for (key, item) in [(&key, toml_edit::value(value))].into_iter().chain(later) {
        table.entry_format(key).or_insert(item);
    }
}
