//! The classes and enums that a Tiled project defines.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::element::Element;
use super::project::Project;
use super::{EDITOR, damaged, json};
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::load::dungeon::map::editor::files::{parse_json, read_input};
use crate::load::dungeon::map::notes::Inputs;

#[derive(Clone, Default, PartialEq)]
pub struct Types {
    /// The members of each class, as the `properties` of an element.
    classes: HashMap<(Usage, String), Arc<Element>>,
    enums: HashMap<String, Definition>,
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
pub struct Definition {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    use_as: Option<Vec<Usage>>,
    members: Value,
    pub values: Vec<String>,
    pub values_as_flags: bool,
}

impl Types {
    /// Those of the map's project, which is looked for unless it is `given`.
    pub fn of(map: &Path, given: Option<&Path>, inputs: &mut Inputs, warnings: &mut Vec<Error>) -> Result<Arc<Self>> {
        let candidates = given.map_or_else(|| Project::find(map), |path| vec![path.to_owned()]);
        let [path, rivals @ ..] = &candidates[..] else { return Ok(Arc::default()) };
        inputs.push(path.clone());
        let project = Project::open(path)?;
        if let Some(rival) = rivals.iter().find(|it| Project::open(it).is_ok_and(|it| !it.agrees_with(&project))) {
            let cause = format!(
                "{} and {} both list the map and define different types; the first was used",
                path.display(),
                rival.display()
            );
            warnings.push(Error::invalid(cause).fix("choose one with `map_project`").linted(Lint::UnknownType));
        }
        let mut types = project.types.clone();
        if let Some(file) = &project.object_types {
            match read_input(file, inputs).and_then(|text| object_types(&text)) {
                Ok(classes) => Arc::make_mut(&mut types).add_object_types(classes),
                // Tiled, too, opens the project without them.
                Err(error) => {
                    let cause = format!("ignored the object types in {}: {}", file.display(), error.message());
                    let remedy = "restore that file, or remove `objectTypesFile` from the project";
                    warnings.push(Error::invalid(cause).fix(remedy).linted(Lint::UnknownType).in_file(&project.path));
                }
            }
        }
        Ok(types)
    }

    pub fn new(definitions: Vec<Definition>) -> Self {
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

    /// Object types are classes for objects and tiles, and replace the project's own.
    fn add_object_types(&mut self, classes: Vec<(String, Element)>) {
        for (name, properties) in classes {
            let class = class_of(properties);
            self.classes.insert((Usage::Object, name.clone()), class.clone());
            self.classes.insert((Usage::Tile, name), class);
        }
    }

    /// An element whose properties are the defaults of a class.
    pub fn class(&self, usage: Usage, name: &str) -> Option<&Element> {
        self.classes.get(&(usage, name.to_owned())).map(Arc::as_ref)
    }

    pub fn enumeration(&self, name: &str) -> Option<&Definition> {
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
