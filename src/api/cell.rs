//! The cells of a map that is built in code.

use crate::load::toml::{Node, Value};

/// What stands in a cell, for [`Level::map`](crate::Level::map).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// Nothing.
    #[default]
    Floor,
    /// It cannot be entered.
    Wall,
    /// Where the hero starts. Without one, that is the top left corner.
    Start,
    /// Where the level ends. Without one, that is the bottom right corner.
    Goal,
    /// A fixed change to health: below 0 for damage.
    Amount(i64),
    /// A thing of the level or of its [`Project`](crate::Project), by name.
    Thing(String),
    /// A key of this colour.
    Key(String),
    /// A door that spends one key of this colour.
    Door(String),
}

/// How the hero walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// Only right and down.
    RightDown,
    /// Freely; each cell acts the first time that it is entered. Keys and doors need this.
    FourWay,
}

impl Cell {
    /// The cell in a matrix. Its meaning goes into `legend`, under a symbol that a project's legend cannot change.
    pub(super) fn draw(self, legend: &mut Vec<(String, Node)>) -> Node {
        let (key, name) = match &self {
            Self::Floor => return 0.into(),
            Self::Amount(amount) => return (*amount).into(),
            Self::Wall => ("", "wall"),
            Self::Start => ("", "start"),
            Self::Goal => ("", "goal"),
            Self::Thing(name) => ("thing", name.as_str()),
            Self::Key(colour) => ("key", colour.as_str()),
            Self::Door(colour) => ("door", colour.as_str()),
        };
        let symbol = ["<", name, if key.is_empty() { "" } else { " " }, key, ">"].concat();
        if legend.iter().all(|(known, _)| *known != symbol) {
            let table = || Node::new(Value::Table(vec![(key.to_owned(), name.into())]));
            legend.push((symbol.clone(), if key.is_empty() { name.into() } else { table() }));
        }
        Node::new(Value::Text(symbol))
    }
}
