//! All that an editor says about a tile or an object: its names, its tile and its properties.

use super::on_line;
use super::shape::Point;
use crate::support::error::Error;
use crate::support::words::quote;

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// How warnings and errors call it, such as ``object `Torch` ``. It is empty for a tile that is only a picture.
    pub description: String,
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

/// What a name is the name of. Where the legend has two of a label's names, the earlier role wins.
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
    /// In a collection of images, the name of its file.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `calibra legend` shows it"))]
    pub image: Option<String>,
    pub has_collision: bool,
    /// How far from its place in a layer it is drawn.
    pub offset: Point,
}

/// A property in Tiled, or a field in LDtk.
#[derive(Clone, Debug, Default)]
pub struct Property {
    pub name: String,
    /// Its value as text. A list has one for each item, so there may be none.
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
    /// A label with these own names. Messages call it by `noun` and the last name that is not empty.
    pub fn new(noun: &str, names: &[&str]) -> Self {
        let mut label = Self::default();
        if let Some(name) = names.iter().rfind(|name| !name.is_empty()) {
            label.description = format!("{noun} {}", quote(name));
        }
        label.add_names(Role::Own, names);
        label
    }

    /// Adds those of `names` that are not empty.
    pub fn add_names(&mut self, role: Role, names: impl IntoIterator<Item = impl AsRef<str>>) {
        for name in names {
            if !name.as_ref().is_empty() {
                self.names.push(Name { text: name.as_ref().to_owned(), role });
            }
        }
        self.names.sort_by_key(|name| name.role);
    }

    /// Its first name in a role.
    pub fn name(&self, role: Role) -> Option<&str> {
        self.names.iter().find(|name| name.role == role).map(|name| name.text.as_str())
    }

    /// Its properties, without those that it has from its layer.
    pub fn own_properties(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(|property| !property.is_from_layer)
    }

    pub fn layer_properties(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(|property| property.is_from_layer)
    }

    /// How messages call it, even if it is only a picture.
    pub fn title(&self) -> String {
        if !self.description.is_empty() {
            return self.description.clone();
        }
        match &self.tile {
            Some(tile) => format!("tile {} of {}", tile.id, quote(&tile.tileset)),
            None => "a tile".to_owned(),
        }
    }

    /// Gives an error the label's line.
    pub fn locate(&self, error: Error) -> Error {
        on_line(error, self.line)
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

    /// Whether a name in this role stops counting when something else in the map has the same name.
    pub fn yields_its_name(self) -> bool {
        matches!(self, Self::Tileset | Self::AutoLayer)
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
    /// The value of a property that has members.
    pub const PARTS: &str = "{…}";

    /// The values that count as set. Editors give every instance every field, so one that is empty, false or 0 does not
    /// count. An enum always has one of its values, so it says the same with a word such as `None`.
    pub fn set_values(&self) -> impl Iterator<Item = &str> {
        const UNSET: [&str; 6] = ["", "false", "none", "nothing", "no", "null"];
        self.values
            .iter()
            .map(|value| value.trim())
            .filter(|value| !UNSET.iter().any(|word| word.eq_ignore_ascii_case(value)) && value.parse() != Ok(0.0))
    }

    pub fn is_set(&self) -> bool {
        self.set_values().next().is_some()
    }

    /// All that a key of the legend may call its value.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.values.iter().chain(&self.stored).map(String::as_str)
    }

    /// The end of a member's path, such as `damage` for `stats.damage`.
    pub fn last_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}
