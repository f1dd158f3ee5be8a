//! A dungeon's map. A cell is named by its index: row × columns + column.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::formula::Dice;
use crate::hero::Effect;
use crate::hero::foes::Fighter;
use crate::hero::ladder::Gain;
use crate::support::limits;
use crate::support::words::gains;

/// The ways from a cell to a neighbour fit in a byte, so that a flood can note them for every cell. 0 is no way.
pub(super) const WAY_RIGHT: u8 = 1;
pub(super) const WAY_DOWN: u8 = 2;
pub(super) const WAY_LEFT: u8 = 3;
pub(super) const WAY_UP: u8 = 4;
/// The way through a passage from the first of the cells that it joins. Those from its other cells follow.
const FIRST_PASSAGE_WAY: u8 = 5;

/// A rectangle of at least one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    pub columns: usize,
    /// Row by row, each cell packed by [`Cell::pack`], since a map can have a hundred million.
    pub cells: Vec<i32>,
    pub features: Vec<Feature>,
    /// For a cell that holds several things, those that act after the one in `cells`. Walls and plain floor are never
    /// among them.
    pub stacked: BTreeMap<usize, Vec<Cell>>,
    /// It is empty for a map of one floor. Several lie one below the other, with a row of walls between.
    pub floors: Vec<Floor>,
    /// For a cell with stairs or a portal, all the cells that it joins, in order and itself among them.
    pub passages: BTreeMap<usize, Arc<[usize]>>,
    /// The cells of portals at which one arrives, but cannot leave by the portal.
    pub exits_only: BTreeSet<usize>,
    /// The cells that are entered and left only by moving one way. None of them has a passage.
    pub one_ways: BTreeMap<usize, Heading>,
    /// For each feature that is a shop, the feature that its first offer sells. Those of its other offers follow.
    pub wares: BTreeMap<usize, usize>,
}

/// One of the four ways of moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Heading {
    Right = WAY_RIGHT,
    Down = WAY_DOWN,
    Left = WAY_LEFT,
    Up = WAY_UP,
}

impl Heading {
    pub fn word(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Down => "down",
            Self::Left => "left",
            Self::Up => "up",
        }
    }
}

/// The part of the rectangle that one floor takes. The cells to its right are walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Floor {
    pub top: usize,
    pub rows: usize,
    pub columns: usize,
}

/// What a cell holds, or one of the things in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Wall,
    /// A fixed change to health, within [`limits::AMOUNT`]; 0 is plain floor.
    Amount(i32),
    /// An index into [`Map::features`].
    Feature(usize),
}

/// Something with a name that stands in cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    pub name: String,
    /// What else `must_meet` may call it.
    pub aliases: Vec<String>,
    pub action: Action,
    /// How many keys it gives or takes, if it is a key or a door.
    pub count: u32,
    /// The keys that it gives a hero who lives through it.
    pub drops: Drops,
    /// Whether its cells are one object, which acts once in all, rather than a copy each.
    pub is_one_object: bool,
}

/// Colours of keys, each with how many. No colour comes twice, and no count is 0.
pub type Drops = Vec<(String, u32)>;

/// Something that a shop sells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offer {
    /// The colours that it is paid in, each with the formula of its price.
    pub cost: Vec<(String, String)>,
    /// Healing, a gain or keys.
    pub ware: Feature,
    /// The most times that one shop sells it.
    pub max: Option<u32>,
}

/// What a feature does to the hero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Effect(Effect),
    /// Gives keys of this colour.
    Key(String),
    /// Gives a key of this colour that is never spent.
    MasterKey(String),
    /// Takes keys of this colour.
    Door(String),
    Fight(Fighter),
    Gain(Gain),
    /// Does nothing, but a hero who stands on it may buy.
    Shop(Vec<Offer>),
}

/// What acts once: all the copies in a cell, or all the cells of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Actor {
    Cell(usize),
    /// An index into [`Map::features`].
    Object(usize),
}

impl Cell {
    /// An amount is itself; walls and features take the numbers below every amount.
    #[inline]
    pub fn pack(self) -> i32 {
        match self {
            Self::Amount(amount) => amount,
            Self::Wall => i32::MIN,
            Self::Feature(index) => i32::MIN + 1 + index as i32,
        }
    }

    #[inline]
    pub fn unpack(packed: i32) -> Self {
        match packed {
            _ if i64::from(packed) >= -limits::AMOUNT => Self::Amount(packed),
            i32::MIN => Self::Wall,
            _ => Self::Feature((packed - (i32::MIN + 1)) as usize),
        }
    }
}

impl Feature {
    pub fn new(name: &str, action: Action) -> Self {
        Self { name: name.to_owned(), aliases: Vec::new(), action, count: 1, drops: Vec::new(), is_one_object: false }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// What sort of key or door it is, or else its name.
    pub fn title(&self) -> String {
        match &self.action {
            Action::Key(colour) if self.count > 1 => format!("{} {colour}", self.count),
            Action::Key(colour) | Action::MasterKey(colour) => format!("{colour} key"),
            Action::Door(colour) => format!("{colour} door"),
            Action::Shop(_) => "shop".to_owned(),
            _ => self.name.clone(),
        }
    }

    /// Whether it gives or takes several keys of one colour.
    pub fn is_counted(&self) -> bool {
        self.count > 1 || self.drops.iter().any(|(_, count)| *count > 1)
    }

    /// The colours of the keys that it takes, if it is a door or a shop.
    pub fn colours_taken(&self) -> Vec<&str> {
        match &self.action {
            Action::Door(colour) => vec![colour],
            _ => self.offers().iter().flat_map(|offer| &offer.cost).map(|(colour, _)| colour.as_str()).collect(),
        }
    }

    /// What it is called where a shop sells it.
    pub fn as_ware(&self) -> String {
        match &self.action {
            Action::Effect(effect) => effect.to_string(),
            Action::Gain(gain) => gains(gain),
            _ => self.title(),
        }
    }

    /// Its offers in words, each with the move that buys it.
    pub fn price_list(&self) -> String {
        let mut offers = Vec::new();
        for (number, offer) in (1..).zip(self.offers()) {
            let cost: Vec<String> = offer.cost.iter().map(|(colour, price)| format!("{price} {colour}")).collect();
            let max = offer.max.map(|max| format!(", {max} at most")).unwrap_or_default();
            offers.push(format!("B{number}: {} for {}{max}", offer.ware.as_ware(), cost.join(" and ")));
        }
        offers.join("; ")
    }

    /// What it sells. That is nothing unless it is a shop.
    pub fn offers(&self) -> &[Offer] {
        if let Action::Shop(offers) = &self.action { offers } else { &[] }
    }
}

impl Action {
    pub fn is_lock(&self) -> bool {
        matches!(self, Self::Key(_) | Self::MasterKey(_) | Self::Door(_))
    }

    pub fn is_enemy(&self) -> bool {
        matches!(self, Self::Effect(Effect::Damage(_)) | Self::Fight(_))
    }

    /// A fixed change to health.
    pub fn fixed(change: i64) -> Self {
        let effect = if change < 0 { Effect::Damage } else { Effect::Heal };
        Self::Effect(effect(Dice::fixed(change.abs())))
    }
}

impl Map {
    /// The most things in one cell.
    pub const DEEPEST_STACK: usize = 32;

    /// The most cells that one portal joins.
    pub const WIDEST_PORTAL: usize = 250;

    /// A map of nothing but walls and amounts.
    pub fn plain(columns: usize, cells: Vec<i32>) -> Self {
        Self {
            columns,
            cells,
            features: Vec::new(),
            stacked: BTreeMap::new(),
            floors: Vec::new(),
            passages: BTreeMap::new(),
            exits_only: BTreeSet::new(),
            one_ways: BTreeMap::new(),
            wares: BTreeMap::new(),
        }
    }

    /// Adds a feature for what each offer sells, so that a purchase acts as the thing in a cell does.
    pub fn stock_shops(&mut self) {
        for shop in 0..self.features.len() {
            let wares: Vec<Feature> = self.features[shop].offers().iter().map(|offer| offer.ware.clone()).collect();
            if !wares.is_empty() {
                self.wares.insert(shop, self.features.len());
                self.features.extend(wares);
            }
        }
    }

    /// What an offer of the feature `shop` sells. Offers count from 0.
    pub fn ware(&self, shop: usize, offer: usize) -> Cell {
        Cell::Feature(self.wares[&shop] + offer)
    }

    /// The feature that is the shop in a cell, if there is one.
    pub fn shop_at(&self, cell: usize) -> Option<usize> {
        self.contents(cell).find_map(|content| match content {
            Cell::Feature(feature) if self.wares.contains_key(&feature) => Some(feature),
            _ => None,
        })
    }

    pub fn has_shops(&self) -> bool {
        !self.wares.is_empty()
    }

    /// Whether there may be a step that cannot be taken back.
    pub fn has_one_way_steps(&self) -> bool {
        !self.one_ways.is_empty() || !self.exits_only.is_empty()
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        Cell::unpack(self.cells[index])
    }

    /// All that a cell holds, in the order in which it acts.
    #[inline]
    pub fn contents(&self, index: usize) -> impl Iterator<Item = Cell> {
        std::iter::once(self.cell(index)).chain(self.stacked.get(&index).into_iter().flatten().copied())
    }

    /// The feature in a cell, if it has one. Of several, the first key or door, or else the first.
    pub fn feature(&self, index: usize) -> Option<&Feature> {
        let features = self.contents(index).filter_map(|content| self.feature_of(content));
        features.min_by_key(|feature| !feature.action.is_lock())
    }

    pub fn feature_of(&self, content: Cell) -> Option<&Feature> {
        if let Cell::Feature(feature) = content { Some(&self.features[feature]) } else { None }
    }

    pub fn action(&self, content: Cell) -> Option<&Action> {
        self.feature_of(content).map(|feature| &feature.action)
    }

    /// Whether this is a key or a door.
    pub fn is_lock(&self, content: Cell) -> bool {
        self.action(content).is_some_and(Action::is_lock)
    }

    pub fn is_shop(&self, content: Cell) -> bool {
        matches!(self.action(content), Some(Action::Shop(_)))
    }

    pub(super) fn is_door(&self, content: Cell) -> bool {
        matches!(self.action(content), Some(Action::Door(_)))
    }

    pub(super) fn is_enemy(&self, content: Cell) -> bool {
        matches!(content, Cell::Amount(..0)) || self.action(content).is_some_and(Action::is_enemy)
    }

    /// Whether this acts once for all the cells that it stands in.
    pub(super) fn is_object(&self, content: Cell) -> bool {
        self.feature_of(content).is_some_and(|feature| feature.is_one_object)
    }

    pub(super) fn drops_key(&self, content: Cell) -> bool {
        self.feature_of(content).is_some_and(|feature| !feature.drops.is_empty())
    }

    /// The features that stand on the map, each with how often it acts.
    pub fn census(&self) -> impl Iterator<Item = (&Feature, usize)> {
        self.features.iter().zip(self.feature_counts()).filter(|&(_, count)| count > 0)
    }

    /// How often each feature acts as the thing in a cell.
    pub fn feature_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.features.len()];
        // A map of bare numbers may be vast, and has nothing to count.
        if !self.features.is_empty() {
            let first_things = self.cells.iter().map(|&packed| Cell::unpack(packed));
            for content in first_things.chain(self.stacked.values().flatten().copied()) {
                if let Cell::Feature(feature) = content {
                    counts[feature] = if self.features[feature].is_one_object { 1 } else { counts[feature] + 1 };
                }
            }
        }
        counts
    }

    /// Whether no one-way floor forbids a step in this way between two cells side by side.
    #[inline]
    pub(super) fn allows(&self, from: usize, to: usize, way: u8) -> bool {
        let is_along = |cell| self.one_ways.get(&cell).is_none_or(|&heading| heading as u8 == way);
        self.one_ways.is_empty() || (is_along(from) && is_along(to))
    }

    /// The cells that the passage in a cell joins, unless the hero cannot leave by it.
    #[inline]
    fn joined(&self, cell: usize) -> &[usize] {
        match self.passages.get(&cell) {
            Some(joined) if !self.exits_only.contains(&cell) => joined,
            _ => &[],
        }
    }

    /// The cells that one step from a cell can lead to, each with the way to it.
    #[inline]
    pub(super) fn around(&self, cell: usize) -> impl Iterator<Item = (usize, u8)> {
        let column = (cell as u32 % self.columns as u32) as usize;
        let right = if column + 1 < self.columns { cell + 1 } else { usize::MAX };
        let left = if column > 0 { cell - 1 } else { usize::MAX };
        let joined = self.joined(cell);
        let way = FIRST_PASSAGE_WAY + joined.partition_point(|&other| other < cell) as u8;
        [
            (right, WAY_RIGHT),
            (cell + self.columns, WAY_DOWN),
            (left, WAY_LEFT),
            (cell.wrapping_sub(self.columns), WAY_UP),
        ]
        .into_iter()
        .filter(move |&(next, way)| {
            self.cells.get(next).is_some_and(|&packed| packed != Cell::Wall.pack()) && self.allows(cell, next, way)
        })
        .chain(joined.iter().filter(move |&&next| next != cell).map(move |&next| (next, way)))
    }

    /// The cell from which `way` leads to `cell`.
    pub(super) fn before(&self, cell: usize, way: u8) -> usize {
        match way {
            WAY_RIGHT => cell - 1,
            WAY_DOWN => cell - self.columns,
            WAY_LEFT => cell + 1,
            WAY_UP => cell + self.columns,
            _ => self.passages[&cell][usize::from(way - FIRST_PASSAGE_WAY)],
        }
    }

    /// The other cells that the stairs or the portal in a cell lead to.
    pub fn beyond(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.joined(cell).iter().copied().filter(move |&next| next != cell)
    }

    /// `[row, column]` in the whole rectangle.
    pub fn position(&self, index: usize) -> [usize; 2] {
        [index / self.columns, index % self.columns]
    }

    /// Each floor, even of a map that has only one.
    pub fn storeys(&self) -> Vec<Floor> {
        if self.floors.is_empty() { vec![self.as_one_floor()] } else { self.floors.clone() }
    }

    fn as_one_floor(&self) -> Floor {
        Floor { top: 0, rows: self.rows(), columns: self.columns }
    }

    /// The number of a cell's floor, and that floor. A cell between two floors counts as part of the one above it.
    pub fn floor_of(&self, index: usize) -> (usize, Floor) {
        let number = self.floors.partition_point(|floor| floor.top <= index / self.columns).saturating_sub(1);
        (number, self.floors.get(number).copied().unwrap_or(self.as_one_floor()))
    }

    /// A cell as designers name it: `[row, column]`, or `[floor, row, column]` where there are floors.
    pub fn address(&self, index: usize) -> Vec<usize> {
        let [row, column] = self.position(index);
        if self.floors.is_empty() {
            return vec![row, column];
        }
        let (number, floor) = self.floor_of(index);
        vec![number, row - floor.top, column]
    }

    /// The cell with an address that is on the map.
    #[cfg(feature = "cli")]
    pub fn cell_at(&self, address: &[usize]) -> usize {
        match *address {
            [floor, row, column] => (self.floors[floor].top + row) * self.columns + column,
            _ => address[0] * self.columns + address[1],
        }
    }

    /// The contents of a cell that can act, in order.
    #[inline]
    pub(super) fn actors(&self, index: usize) -> impl Iterator<Item = (Cell, Actor)> {
        self.contents(index).filter_map(move |content| Some((content, self.actor_of(index, content)?)))
    }

    /// What acts first when a cell is entered, unless it is plain floor or a wall.
    #[inline]
    pub(super) fn actor(&self, index: usize) -> Option<Actor> {
        self.actor_of(index, self.cell(index))
    }

    /// The actor of one of a cell's contents, unless that is plain floor or a wall.
    #[inline]
    pub(super) fn actor_of(&self, index: usize, content: Cell) -> Option<Actor> {
        match content {
            Cell::Wall | Cell::Amount(0) => None,
            Cell::Feature(feature) if self.features[feature].is_one_object => Some(Actor::Object(feature)),
            _ => Some(Actor::Cell(index)),
        }
    }
}
