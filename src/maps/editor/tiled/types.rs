//! The classes and enums that a Tiled project defines.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::element::Element;
use super::{EDITOR, damaged, json};
use crate::maps::editor::parse_json;
use crate::support::error::Result;

#[derive(Clone, Default, PartialEq)]
pub struct Types {
    /// The members of each class, as the `properties` of an element.
    classes: HashMap<(Usage, String), Arc<Element>>,
    enums: HashMap<String, TypeDefinition>,
}

/// What a class is the class of. Two classes may share a name if they are for different uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Usage {
    Property,
    Layer,
    Object,
    Tile,
    #[serde(other)]
    Other,
}

/// A class or an enum, as a project writes it.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TypeDefinition {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    use_as: Option<Vec<Usage>>,
    members: Value,
    pub values: Vec<String>,
    pub values_as_flags: bool,
}

impl Types {
    pub fn new(definitions: Vec<TypeDefinition>) -> Self {
        let mut types = Self::default();
        for definition in definitions {
            if definition.kind != "class" {
                types.enums.insert(definition.name.clone(), definition);
                continue;
            }
            let class = class_of(json::properties(&definition.members));
            // Before `useAs`, a class could only be the type of a property.
            for usage in definition.use_as.unwrap_or_else(|| vec![Usage::Property]) {
                types.classes.entry((usage, definition.name.clone())).or_insert_with(|| class.clone());
            }
        }
        types
    }

    /// Adds the classes in a file of object types. They are for objects and tiles, and replace the project's own.
    pub fn add_object_types(&mut self, text: &str) -> Result<()> {
        for (name, properties) in object_types(text)? {
            let class = class_of(properties);
            self.classes.insert((Usage::Object, name.clone()), class.clone());
            self.classes.insert((Usage::Tile, name), class);
        }
        Ok(())
    }

    /// An element whose properties are the defaults of a class.
    pub fn class(&self, usage: Usage, name: &str) -> Option<&Element> {
        self.classes.get(&(usage, name.to_owned())).map(Arc::as_ref)
    }

    /// Whether a property can have the class or the enum with this name for its type.
    pub fn has_property_type(&self, name: &str) -> bool {
        self.enums.contains_key(name) || self.class(Usage::Property, name).is_some()
    }

    pub fn enumeration(&self, name: &str) -> Option<&TypeDefinition> {
        self.enums.get(name)
    }
}

fn class_of(properties: Element) -> Arc<Element> {
    Arc::new(Element { children: vec![properties], ..Element::default() })
}

/// The name and the `properties` of each type in a file of object types, which is JSON or XML.
fn object_types(text: &str) -> Result<Vec<(String, Element)>> {
    #[derive(Deserialize)]
    struct ObjectType {
        name: String,
        #[serde(default)]
        properties: Value,
    }
    if text.trim_start().starts_with('[') {
        let written: Vec<ObjectType> = parse_json(EDITOR, text)?;
        return Ok(written.into_iter().map(|it| (it.name, json::properties(&it.properties))).collect());
    }
    let root = Element::parse(text)?;
    if root.name != "objecttypes" {
        return Err(damaged("it holds no object types"));
    }
    let mut types = Vec::new();
    for mut element in root.children {
        for property in &mut element.children {
            let default = property.get("default").to_owned();
            property.set("value", default);
        }
        let name = element.get("name").to_owned();
        types.push((name, Element { children: element.children, ..Element::named("properties") }));
    }
    Ok(types)
}
