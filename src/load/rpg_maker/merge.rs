//! Lays a project's file over the game's tables, key by key.

use crate::load::toml::{Node, Value};
use crate::support::words::{column_key, plain_key};

/// The project's `own` keys, and those of the `game` that it does not give.
pub fn merged(game: Node, own: &Node) -> Node {
    let mut root = Node { span: own.span.clone(), ..game };
    lay_over(&mut root, own, &[]);
    root
}

/// `steps` lead to both tables.
fn lay_over(lower: &mut Node, upper: &Node, steps: &[&str]) {
    let Value::Table(entries) = &mut lower.value else { return };
    let has_names = matches!(steps, ["heroes" | "things" | "actions" | "conditions"] | ["actions", _, "inflict"]);
    let known = entries.len();
    for (key, value) in upper.entries() {
        let is_same =
            |(own, _): &(String, Node)| if has_names { own == key } else { column_key(own) == column_key(key) };
        let Some(index) = entries[..known].iter().position(is_same) else {
            entries.push((key.clone(), value.clone()));
            continue;
        };
        let step = if has_names { key.into() } else { plain_key(key) };
        let steps = [steps, &[&step]].concat();
        let lower = &mut entries[index].1;
        if is_merged(lower, value, &steps) {
            lay_over(lower, value, &steps);
        } else {
            lower.clone_from(value);
        }
    }
    match steps {
        // The game's thing is the one that it is like.
        ["things", _] => entries.retain(|(key, _)| plain_key(key) != "like"),
        // A condition has only one count.
        ["conditions", _] if upper.get("turns").is_some() != upper.get("rounds").is_some() => {
            entries.retain(|(key, _)| !matches!(&**key, "turns" | "rounds") || upper.get(key).is_some());
        }
        _ => {}
    }
}

fn is_merged(lower: &Node, upper: &Node, steps: &[&str]) -> bool {
    let are_tables = matches!((&lower.value, &upper.value), (Value::Table(_), Value::Table(_)));
    match steps {
        // A fighter's actions and tactics are given whole, as they are in a level.
        ["heroes" | "things", _, _] => false,
        ["things", name] => are_tables && upper.get("like").is_none_or(|like| like.text() == Some(name)),
        _ => are_tables,
    }
}
