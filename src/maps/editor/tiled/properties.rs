//! The properties of an object, a tile or a layer, as the project's classes and enums complete them.

use std::collections::BTreeMap;

use super::element::Element;
use super::types::{Types, Usage};
use crate::maps::editor::label::Property;
use crate::support::error::{Error, Result};

/// The most members in all the properties of one object, tile or layer. A few classes can describe any number.
const MOST_MEMBERS: usize = 10_000;
/// How deep classes may be nested. A damaged project may have a class that holds itself.
const DEEPEST: usize = 32;

/// The properties of `owners`, then the defaults of `class`, then those of `layer`, in the order of their names. The
/// first that has a name gives its value. A property's members are properties too, with names like `stats.damage`.
pub fn resolve<'a>(
    types: &'a Types,
    owners: impl IntoIterator<Item = &'a Element>,
    class: Option<&'a Element>,
    layer: &[Property],
) -> Result<Vec<Property>> {
    let mut resolver = Resolver { types, found: BTreeMap::new(), members: 0 };
    for (name, written) in by_name(owners.into_iter().chain(class)) {
        resolver.add(name.to_owned(), &written[..1], 0)?;
    }
    let mut found = resolver.found;
    for property in layer {
        found.entry(property.name.clone()).or_insert_with(|| Property { is_from_layer: true, ..property.clone() });
    }
    Ok(found.into_values().collect())
}

/// The elements that write each property, in the order of their owners.
fn by_name<'a>(owners: impl Iterator<Item = &'a Element>) -> BTreeMap<&'a str, Vec<&'a Element>> {
    let mut written: BTreeMap<&str, Vec<&Element>> = BTreeMap::new();
    for element in owners.flat_map(|owner| owner.children_named("properties")).flat_map(|set| &set.children) {
        written.entry(element.get("name")).or_default().push(element);
    }
    written
}

struct Resolver<'a> {
    types: &'a Types,
    found: BTreeMap<String, Property>,
    members: usize,
}

impl<'a> Resolver<'a> {
    /// Adds a property and its members. The first of `written` has its value, and the others are its defaults.
    fn add(&mut self, name: String, written: &[&'a Element], depth: usize) -> Result<()> {
        // JSON gives a member no type, so that comes from its class.
        let typed = written.iter().find(|it| !it.get("propertytype").is_empty()).unwrap_or(&written[0]);
        let mut property = Property { name: name.clone(), is_member: depth > 0, ..Property::default() };
        self.add_value(written[0], typed, &mut property);
        if typed.get("type") == "class" {
            let class = self.types.class(Usage::Property, typed.get("propertytype"));
            for (member, written) in by_name(written.iter().copied().chain(class)) {
                self.count_member(depth)?;
                self.add(format!("{name}.{member}"), &written, depth + 1)?;
            }
        }
        self.found.insert(name, property);
        Ok(())
    }

    fn count_member(&mut self, depth: usize) -> Result<()> {
        self.members += 1;
        if self.members > MOST_MEMBERS || depth == DEEPEST {
            let cause =
                format!("its properties are past the limit of {MOST_MEMBERS} members, or of {DEEPEST} nested classes");
            return Err(Error::invalid(cause).fix("use smaller classes, and none that holds itself"));
        }
        Ok(())
    }

    /// Adds the value of a property, or of an item in its list. `typed` is the element that has its type.
    fn add_value(&self, element: &Element, typed: &Element, property: &mut Property) {
        let text = element.attributes.get("value").unwrap_or(&element.text);
        let kind = typed.get("type");
        let custom_type = typed.get("propertytype");
        if !custom_type.is_empty() && !self.types.has_property_type(custom_type) {
            property.unknown_type = Some(custom_type.to_owned());
        }
        property.is_opaque |= matches!(kind, "object" | "file" | "class");
        match kind {
            "list" => {
                for item in &element.children {
                    self.add_value(item, item, property);
                }
            }
            // Object 0 is a reference to nothing.
            "object" if text.parse() == Ok(0_u32) => {}
            "class" => property.values.push(Property::PARTS.to_owned()),
            _ if let Some(names) = self.enum_names(kind, custom_type, text) => {
                property.values.extend(names);
                property.stored = Some(text.clone());
            }
            _ => property.values.push(text.clone()),
        }
    }

    /// The names of an enum's values, if they are not stored as one name.
    fn enum_names(&self, kind: &str, custom_type: &str, text: &str) -> Option<Vec<String>> {
        if kind == "int"
            && let Some(definition) = self.types.enumeration(custom_type)
            && let Ok(number) = text.parse::<u32>()
        {
            if definition.values_as_flags {
                let set = definition.values.iter().zip(0..32).filter(|(_, bit)| number >> bit & 1 == 1);
                return Some(set.map(|(name, _)| name.clone()).collect());
            }
            return definition.values.get(number as usize).map(|name| vec![name.clone()]);
        }
        // Flags that are stored by name have commas between them.
        let is_flags = !custom_type.is_empty() && text.contains(',');
        is_flags.then(|| text.split(',').map(str::to_owned).collect())
    }
}
