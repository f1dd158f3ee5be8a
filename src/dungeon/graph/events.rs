//! What each thing on the map does, with colours, enemies and gains by number, and dice as the level's luck has them.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::dungeon::damage::{ThingDamage, cost_of};
use crate::dungeon::{Action, Cell, Dungeon, Feature};
use crate::hero::Luck;
use crate::hero::foes::{Enemy, Extremes, Strength};

/// The keys that a master key counts as: more than all the doors of a map take.
const ENDLESS_KEYS: u32 = 1 << 30;

/// The number of a colour of keys and doors.
pub type Colour = usize;

/// What happens when the hero meets a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapEvent {
    Nothing,
    /// The hero loses this much health.
    Fight(i64),
    /// The hero regains this much health.
    Potion(i64),
    /// The hero gets so many keys.
    Key(Colour, u32),
    MasterKey(Colour),
    /// The hero spends so many keys.
    Door(Colour, u32),
    /// A fight with the enemy of this number. Its damage depends on the hero's strength, or it cannot be beaten.
    Foe(usize),
    /// The hero's stats change by the gain of this number.
    Gain(usize),
}

impl MapEvent {
    #[inline]
    fn of_damage(amount: i64) -> Self {
        match amount {
            0 => Self::Nothing,
            1.. => Self::Fight(amount),
            _ => Self::Potion(-amount),
        }
    }

    /// What it does to health. A foe counts as unbeatable, so ask [`MapEvents::at_strength`] first.
    #[inline]
    pub fn damage(self) -> ThingDamage {
        match self {
            Self::Fight(amount) => ThingDamage::Fixed(amount),
            Self::Potion(amount) => ThingDamage::Fixed(-amount),
            Self::Foe(_) => ThingDamage::Fatal,
            _ => ThingDamage::Fixed(0),
        }
    }

    /// The health that a fight takes; 0 for anything else.
    pub fn loss(self) -> i64 {
        if let Self::Fight(amount) = self { amount } else { 0 }
    }

    /// The health that a potion gives; 0 for anything else.
    pub fn healing(self) -> i64 {
        if let Self::Potion(amount) = self { amount } else { 0 }
    }

    /// The colour of the key that it gives.
    pub fn key(self) -> Option<Colour> {
        if let Self::Key(colour, _) | Self::MasterKey(colour) = self { Some(colour) } else { None }
    }

    /// The colour of the key that it takes.
    pub fn door(self) -> Option<Colour> {
        if let Self::Door(colour, _) = self { Some(colour) } else { None }
    }

    pub fn is_reward(self) -> bool {
        matches!(self, Self::Potion(_) | Self::Key(..) | Self::MasterKey(_) | Self::Gain(_))
    }

    /// Adds keys to those in hand, or spends some. Gives false if there are too few to spend.
    #[inline]
    pub fn change_keys(self, keys: &mut [u32]) -> bool {
        match self {
            Self::Key(colour, count) => keys[colour] += count,
            Self::MasterKey(colour) => keys[colour] = ENDLESS_KEYS,
            Self::Door(colour, count) if keys[colour] < count => return false,
            Self::Door(colour, count) => keys[colour] -= count,
            _ => {}
        }
        true
    }
}

/// The events of one dungeon.
pub struct MapEvents<'a> {
    pub dungeon: &'a Dungeon,
    /// The keys of each colour that the hero starts with.
    pub start_keys: Vec<u32>,
    colours: IndexSet<&'a str>,
    /// For each feature, its event and those of the keys that it then drops.
    features: Vec<(MapEvent, Vec<MapEvent>)>,
    /// For each enemy that some strength beats.
    extremes: Vec<Option<Extremes>>,
    /// The damage of each enemy at each strength that has been asked about.
    fights: RefCell<FxHashMap<(u32, Strength), Option<i64>>>,
}

impl<'a> MapEvents<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        let mut colours = IndexSet::new();
        let all = &dungeon.map.features;
        let taken: IndexSet<&str> = all.iter().flat_map(Feature::colours_taken).collect();
        let mut features = Vec::new();
        for (index, feature) in all.iter().enumerate() {
            let mut event = feature_event(dungeon, index, &mut colours);
            let mut dropped = Vec::new();
            // Gold in a dungeon without shops would only make every fight look worth having.
            for (colour, count) in feature.drops.iter().filter(|(colour, _)| taken.contains(colour.as_str())) {
                dropped.push(MapEvent::Key(colours.insert_full(colour.as_str()).0, *count));
            }
            // A harmless enemy that drops a key is just a key.
            if event == MapEvent::Nothing && !dropped.is_empty() {
                event = dropped.remove(0);
            }
            features.push((event, dropped));
        }
        colours.extend(taken);
        Self {
            dungeon,
            start_keys: colours.iter().map(|&colour| dungeon.start_keys.get(colour).copied().unwrap_or(0)).collect(),
            colours,
            features,
            extremes: dungeon.foes.enemies.values().map(Enemy::extremes).collect(),
            fights: RefCell::default(),
        }
    }

    /// The event of one of a cell's contents.
    #[inline]
    pub fn of(&self, content: Cell) -> MapEvent {
        match content {
            Cell::Wall | Cell::Amount(0) => MapEvent::Nothing,
            Cell::Amount(_) => MapEvent::of_damage(-self.dungeon.change(content, Strength::default()).unwrap_or(0)),
            Cell::Feature(feature) => self.features[feature].0,
        }
    }

    /// The keys that one of a cell's contents drops after its event.
    #[inline]
    pub fn dropped_by(&self, content: Cell) -> &[MapEvent] {
        if let Cell::Feature(feature) = content { &self.features[feature].1 } else { &[] }
    }

    /// The number of a colour that some door or offer takes.
    pub fn colour(&self, name: &str) -> Colour {
        self.colours.get_index_of(name).expect("every colour that is taken has a number")
    }

    /// The event of the first thing in a cell.
    #[inline]
    pub fn in_cell(&self, cell: usize) -> MapEvent {
        self.of(self.dungeon.map.cell(cell))
    }

    /// Turns a foe that the hero can beat at this strength into a plain fight.
    #[inline]
    pub fn at_strength(&self, event: MapEvent, strength: Strength) -> MapEvent {
        let MapEvent::Foe(enemy) = event else { return event };
        let Dungeon { foes, luck, confidence, .. } = self.dungeon;
        let work_out = || foes.damage(enemy, strength, *luck, *confidence);
        self.fights.borrow_mut().entry((enemy as u32, strength)).or_insert_with(work_out).map_or(event, MapEvent::Fight)
    }

    /// Turns a foe that the hero can beat at some strength into a fight of the least damage that it can do.
    pub fn at_best(&self, event: MapEvent) -> MapEvent {
        let MapEvent::Foe(enemy) = event else { return event };
        self.extremes[enemy].map_or(event, |damage| MapEvent::Fight(damage.least))
    }

    /// The most health that an event can take from a hero who lives through it.
    #[inline]
    pub fn threat(&self, event: MapEvent) -> i64 {
        let MapEvent::Foe(enemy) = event else { return event.loss() };
        self.extremes[enemy].map_or(0, |damage| damage.most)
    }

    #[inline]
    pub fn strength_after(&self, event: MapEvent, strength: Strength) -> Strength {
        if let MapEvent::Gain(gain) = event { self.dungeon.foes.after(strength, gain) } else { strength }
    }

    pub fn gains_may_hurt(&self) -> bool {
        self.dungeon.foes.gains_may_hurt
    }
}

/// Gives each new colour the next number in `colours`.
fn feature_event<'a>(dungeon: &'a Dungeon, feature: usize, colours: &mut IndexSet<&'a str>) -> MapEvent {
    let foes = &dungeon.foes;
    let strength_matters = !foes.gains.is_empty() && !foes.enemies.is_empty() && dungeon.luck != Luck::Unhurt;
    let first_damage = dungeon.damage(Cell::Feature(feature), Strength::default()).most();
    let Feature { action, count, .. } = &dungeon.map.features[feature];
    let event = match action {
        Action::Shop(_) => None,
        Action::Key(colour) => Some(MapEvent::Key(colours.insert_full(colour).0, *count)),
        Action::MasterKey(colour) => Some(MapEvent::MasterKey(colours.insert_full(colour).0)),
        Action::Door(colour) => Some(MapEvent::Door(colours.insert_full(colour).0, *count)),
        Action::Gain(gain) if strength_matters => foes.gains.get_index_of(gain).map(MapEvent::Gain),
        Action::Fight(fighter) if strength_matters || first_damage.is_none() => {
            foes.enemies.get_index_of(fighter).map(MapEvent::Foe)
        }
        Action::Effect(_) | Action::Gain(_) | Action::Fight(_) => first_damage.map(MapEvent::of_damage),
    };
    event.unwrap_or(MapEvent::Nothing)
}

/// Events in a given order from the start of the level, for finding their cost.
pub struct EventSequence<'a> {
    events: &'a MapEvents<'a>,
    pub keys: Vec<u32>,
    strength: Strength,
    amounts: Vec<i64>,
}

impl<'a> EventSequence<'a> {
    pub fn new(events: &'a MapEvents<'a>) -> Self {
        Self { events, keys: events.start_keys.clone(), strength: Strength::default(), amounts: Vec::new() }
    }

    /// Adds an event, unless it is a door without a key or an enemy that cannot be beaten.
    #[inline]
    pub fn push(&mut self, event: MapEvent) -> Option<()> {
        let amount = self.events.at_strength(event, self.strength).damage().most()?;
        if amount != 0 {
            self.amounts.push(amount);
        }
        self.strength = self.events.strength_after(event, self.strength);
        event.change_keys(&mut self.keys).then_some(())
    }

    /// Gives `None` if the events cannot be survived.
    pub fn cost(self) -> Option<i64> {
        cost_of(self.events.dungeon, &self.amounts)
    }
}
