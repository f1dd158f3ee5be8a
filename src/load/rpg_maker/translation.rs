//! What the translation of a database is asked for, and what it gives.

use std::collections::BTreeMap;

use super::database::Gear;
use super::files::Id;
use crate::load::toml::Node;

/// The gear of the actors who do not wear what they start with.
pub type Equipment = BTreeMap<Id, Vec<Gear>>;

#[derive(Clone, Debug)]
pub struct Translation {
    /// `combat`, `heroes`, `things`, `actions` and `conditions`, as a project's file would have them.
    pub tables: Node,
    pub gaps: Vec<Gap>,
    pub unreadable: Vec<Unreadable>,
}

/// What a gap lies in. It touches the levels in which that comes into play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Actor(Id),
    Enemy(Id),
    Skill(Id),
    Item(Id),
    State(Id),
}

/// Something that changes battles in the engine, and is not in the tables.
#[derive(Clone, Debug)]
pub struct Gap {
    pub subject: Subject,
    /// A short noun phrase, such as "auto battle".
    pub what: String,
}

/// A formula of a skill or an item that is more than arithmetic. Its action is in the tables without it.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub subject: Subject,
    /// The key of the action by which a project or a level can give a formula of its own.
    pub key: &'static str,
    pub formula: String,
    /// A value for that key, in TOML, to show its form.
    pub example: &'static str,
}
