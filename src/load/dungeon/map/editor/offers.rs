//! The keys by which a legend could name a tile or an object.

use super::label::{Label, Property, Role, Tile};
use crate::load::dungeon::map::guess::{self, Guess};

/// What a key goes by, roughly from the particular to the general.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Object,
    Field,
    Class,
    Tag,
    Property,
    Layer,
    Tileset,
    Tile,
}

pub struct Offer {
    pub sort: Sort,
    pub key: String,
    pub guess: Option<(Guess, usize)>,
}

pub fn of(label: &Label) -> Vec<Offer> {
    let mut offers = Vec::new();
    let mut offer = |sort, key: String, guess| offers.push(Offer { sort, key, guess });
    let is_passable =
        label.properties.iter().any(|it| it.values.iter().any(|value| guess::is_passable(&it.name, value)));
    for name in &label.names {
        let guess = match guess::of_name(&name.text) {
            Some((Guess::Wall, _)) if is_passable => Some((Guess::WallPicture, 0)),
            guess => guess,
        };
        let (sort, guess) = match name.role {
            Role::Own if label.is_object => (Sort::Object, guess),
            Role::Own => (Sort::Class, guess),
            Role::Terrain(_) | Role::Tag => (Sort::Tag, guess),
            Role::Layer | Role::TilesLayer | Role::Group => (Sort::Layer, guess),
            // These are named for their looks.
            Role::AutoLayer => (Sort::Layer, None),
            Role::Tileset => (Sort::Tileset, None),
        };
        offer(sort, name.text.clone(), guess);
    }
    let owner = label.names.iter().rfind(|name| name.role == Role::Own).filter(|_| label.is_object);
    for property in &label.properties {
        for value in property.values.iter().filter(|value| !value.is_empty() && *value != Property::PARTS) {
            let (key, guess) = (format!("{}={value}", property.name), guess::of_property(&property.name, value));
            match owner {
                Some(owner) => offer(Sort::Field, format!("{}:{key}", owner.text), guess),
                None => offer(Sort::Property, key, guess),
            }
        }
    }
    if let Some(tile) = &label.tile {
        if tile.has_collision {
            offer(Sort::Property, Tile::COLLISION.to_owned(), Some((Guess::Wall, 0)));
        }
        let [named, bare] = tile.keys();
        offer(Sort::Tile, if tile.tileset.is_empty() { bare } else { named }, None);
    }
    offers
}
