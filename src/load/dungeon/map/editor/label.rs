//! All that an editor says about a tile or an object.

use crate::error::Error;
use crate::words::quote;

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// How warnings and errors call it, such as ``object `Torch` ``. Empty for a tile that is only a picture.
    pub kind: String,
    /// What the legend may call it, in the order of their roles.
    pub names: Vec<Name>,
    /// Its picture, if that is a tile.
    pub tile: Option<Tile>,
    pub properties: Vec<Property>,
    pub is_object: bool,
    /// Whether it scrolls at another speed than the ground, and so lies in no cell.
    pub is_parallax: bool,
    /// Where it stands in the map's file, if that is known.
    pub line: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub role: Role,
}

/// What a name is the name of. An earlier one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The tile, object or value itself, or its class.
    Own,
    /// A Tiled tile layer, or its class.
    Layer,
    /// A terrain, and how many eighths of the tile it leaves to others.
    Terrain(u8),
    /// An entity's tag, an enum tag or an IntGrid group.
    Tag,
    /// An LDtk Tiles layer.
    TilesLayer,
    /// An LDtk auto-layer.
    AutoLayer,
    Tileset,
    /// An object layer's class, or a group layer.
    Group,
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub tileset: String,
    pub id: u32,
    pub has_collision: bool,
    /// How far from its place in a layer it is drawn.
    pub shift: [f64; 2],
}

/// A property or a field.
#[derive(Clone, Debug, Default)]
pub struct Property {
    pub name: String,
    /// As text: one, or the items of a list, or none.
    pub values: Vec<String>,
    /// How an enum's values are stored, where that is not how they are called.
    pub stored: Option<String>,
    /// Whether it points at an object, a place or a file, or has members. It is then neither an amount nor a colour.
    pub is_opaque: bool,
    pub is_from_layer: bool,
    /// Whether it is a member of another property. Its name is then a path, such as `stats.damage`.
    pub is_member: bool,
    /// The name of its class or enum, if no project defines that.
    pub unknown_type: Option<String>,
}

impl Label {
    /// A label that messages call by the last of its `names` that is not empty.
    pub fn new(noun: &str, names: &[&str]) -> Self {
        let last = names.iter().rfind(|name| !name.is_empty());
        let kind = last.map(|name| format!("{noun} {}", quote(name))).unwrap_or_default();
        Self { kind, ..Self::default() }.named(Role::Own, names)
    }

    /// Adds those of `names` that are not empty.
    pub fn named(mut self, role: Role, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| Name { text: name.as_ref().to_owned(), role });
        self.names.extend(names.filter(|name| !name.text.is_empty()));
        self.names.sort_by_key(|name| name.role);
        self
    }

    /// Its first name in a role.
    pub fn name(&self, role: Role) -> Option<&str> {
        self.names.iter().find(|name| name.role == role).map(|name| name.text.as_str())
    }

    /// How messages call it, also if it is only a picture.
    pub fn title(&self) -> String {
        match &self.tile {
            Some(tile) if self.kind.is_empty() => format!("tile {} of {}", tile.id, quote(&tile.tileset)),
            None if self.kind.is_empty() => "a tile".to_owned(),
            _ => self.kind.clone(),
        }
    }

    /// Gives an error its line.
    pub fn locate(&self, error: Error) -> Error {
        self.line.into_iter().fold(error, Error::on_line)
    }

    /// How many names and values it has.
    pub fn size(&self) -> usize {
        self.names.len() + self.properties.iter().map(|property| 1 + property.values.len()).sum::<usize>()
    }
}

impl Role {
    /// Whether this names what a tile or an object lies in or comes from, and not what it is.
    pub fn is_container(self) -> bool {
        !matches!(self, Self::Own | Self::Terrain(_) | Self::Tag)
    }
}

impl Tile {
    pub const COLLISION: &str = "tile:collision";

    /// Its keys in the legend: with its tileset, and without.
    pub fn keys(&self) -> [String; 2] {
        [format!("tile:{}/{}", self.tileset, self.id), format!("tile:{}", self.id)]
    }
}

impl Property {
    /// The value of one that has members.
    pub const PARTS: &str = "{…}";

    /// Editors give every instance every field, so a value that is empty, false or 0 is not set. An enum always has one
    /// of its values, so it says the same with a word such as `None`.
    pub fn set_values(&self) -> impl Iterator<Item = &str> {
        const UNSET: [&str; 6] = ["", "false", "none", "nothing", "no", "null"];
        self.values
            .iter()
            .map(|value| value.trim())
            .filter(|value| !UNSET.iter().any(|word| word.eq_ignore_ascii_case(value)) && value.parse() != Ok(0.0))
    }

    /// All that a key of the legend may call its value.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.values.iter().chain(&self.stored).map(String::as_str)
    }
}

/// A JSON value as text, unless it has parts.
pub fn json_text(value: &serde_json::Value) -> Option<String> {
    use serde_json::Value;
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
