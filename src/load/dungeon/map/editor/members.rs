//! Members of a property that look as if they should act, such as `damage` inside `stats`.
//!
//! They do not act, since the same member could as well describe the sword in a chest.

use std::collections::HashSet;

use super::keys::matches;
use super::label::{Label, Property};
use super::meaning::{PROPERTIES, Reading};
use crate::load::common::record::column_key;
use crate::load::dungeon::map::legend::Legend;

/// The members that would change the label's `reading` if they were properties of its own. That leaves out any
/// whose name it has such a property for, and any that a matching key of the legend names.
pub fn passed_over<'a>(
    label: &'a Label,
    reading: &Reading,
    legend: &Legend,
    taken: &HashSet<&str>,
) -> Vec<&'a Property> {
    let mut members: Vec<&Property> = label.properties.iter().filter(|it| looks_active(it, legend)).collect();
    if members.is_empty() {
        return members;
    }
    let found = matches(label, legend, taken);
    let own =
        label.properties.iter().filter(|it| !it.is_member && !it.is_from_layer && it.set_values().next().is_some());
    let own: HashSet<String> = own.map(|property| column_key(&property.name)).collect();
    let patterns = legend.patterns().iter().filter(|pattern| found.iter().any(|found| found.key == pattern.key));
    let named: HashSet<&String> = patterns.flat_map(|pattern| &pattern.fields).map(|(field, _)| field).collect();
    members.retain(|member| !own.contains(&column_key(last_name(member))) && !named.contains(&member.name));
    let mut promoted = label.clone();
    for &member in &members {
        promoted.properties.push(Property { name: last_name(member).to_owned(), ..member.clone() });
    }
    if Reading::with_stats(&promoted, found, legend.stats()).is_ok_and(|other| other.meanings == reading.meanings) {
        members.clear();
    }
    members
}

fn looks_active(property: &Property, legend: &Legend) -> bool {
    if !property.is_member || property.is_opaque || property.set_values().next().is_none() {
        return false;
    }
    let name = column_key(last_name(property));
    PROPERTIES.contains(&name.as_str()) || legend.stats().contains(&name)
}

fn last_name(member: &Property) -> &str {
    member.name.rsplit('.').next().unwrap_or_default()
}
