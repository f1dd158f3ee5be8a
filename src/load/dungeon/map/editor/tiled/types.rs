//! The classes and enums of the Tiled project that a map belongs to, and properties as those complete them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::element::Element;
use super::{EDITOR, json};
use crate::error::Result;
use crate::load::dungeon::map::editor::files::parse_json;
use crate::load::dungeon::map::editor::label::Property;
use crate::load::dungeon::map::notes::Inputs;
use crate::load::dungeon::map::shared::FileCache;
use crate::load::text;
use crate::paths::absolute;

#[derive(Default)]
pub struct Types {
    /// The members of each class, as the `properties` of an element.
    classes: HashMap<String, Element>,
    enums: HashMap<String, Type>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    property_types: Vec<Type>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Type {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    members: serde_json::Value,
    values: Vec<String>,
    values_as_flags: bool,
}

impl Types {
    /// Those of the `.tiled-project` in the map's folder, or in the nearest folder above that has one.
    pub fn nearest(map: &Path, inputs: &mut Inputs) -> Result<Arc<Self>> {
        static FOLDERS: FileCache<Option<PathBuf>> = FileCache::new();
        static PROJECTS: FileCache<Types> = FileCache::new();
        let search = |folder: &Path| text::disk::search(folder, &["tiled-project"]).into_iter().next();
        let found = |folder| Option::clone(&*FOLDERS.get(folder, || Ok(search(folder))).ok()?);
        let map = absolute(map);
        let Some(path) = map.ancestors().skip(1).find_map(found) else { return Ok(Arc::default()) };
        inputs.push(path.clone());
        PROJECTS
            .get(&path, || parse_json(EDITOR, &text::read(&path)?).map(Self::new).map_err(|error| error.in_file(&path)))
    }

    fn new(project: Project) -> Self {
        let mut types = Self::default();
        for found in project.property_types {
            if found.kind == "class" {
                types.classes.insert(
                    found.name,
                    Element { children: vec![json::properties(&found.members)], ..Element::default() },
                );
            } else {
                types.enums.insert(found.name.clone(), found);
            }
        }
        types
    }

    /// The properties of `owners`, then the defaults of `class`, then those of `layer`, in the order of their names.
    /// The first that has a name gives its value.
    pub fn properties<'a>(
        &'a self,
        owners: impl IntoIterator<Item = &'a Element>,
        class: &str,
        layer: &[Property],
    ) -> Vec<Property> {
        let mut found = BTreeMap::new();
        let sets =
            owners.into_iter().chain(self.classes.get(class)).flat_map(|owner| owner.children_named("properties"));
        for element in sets.flat_map(|set| &set.children) {
            found.entry(element.get("name")).or_insert_with(|| self.property(element));
        }
        for property in layer {
            found.entry(&property.name).or_insert_with(|| Property { is_from_layer: true, ..property.clone() });
        }
        found.into_values().collect()
    }

    fn property(&self, element: &Element) -> Property {
        let mut property = Property { name: element.get("name").to_owned(), ..Property::default() };
        self.add_value(element, &mut property);
        property
    }

    /// Adds the value of a property, or of an item in its list.
    fn add_value(&self, element: &Element, property: &mut Property) {
        let text = element.attributes.get("value").unwrap_or(&element.text);
        let (kind, custom) = (element.get("type"), element.get("propertytype"));
        property.is_opaque |= matches!(kind, "object" | "file" | "class");
        let names: Vec<String> = match (kind, self.enums.get(custom), text.parse::<u32>()) {
            ("list", ..) => return element.children.iter().for_each(|item| self.add_value(item, property)),
            ("object", _, Ok(0)) => return,
            ("class", ..) => return property.values.push(Property::PARTS.to_owned()),
            ("int", Some(Type { values, values_as_flags: true, .. }), Ok(bits)) => {
                values.iter().zip(0..32).filter(|(_, bit)| bits >> bit & 1 == 1).map(|(name, _)| name.clone()).collect()
            }
            ("int", Some(Type { values, .. }), Ok(index)) if let Some(name) = values.get(index as usize) => {
                vec![name.clone()]
            }
            // Flags that are stored by name.
            _ if !custom.is_empty() && text.contains(',') => text.split(',').map(str::to_owned).collect(),
            _ => return property.values.push(text.clone()),
        };
        property.values.extend(names);
        property.stored = Some(text.clone());
    }
}
