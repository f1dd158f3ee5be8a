//! The parts of a level that is built in code: the cells of a map, and the components of a grid.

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
        let word = |word: &str| (format!("<{word}>"), Node::from(word));
        let table = |key: &str, name: &str| {
            (format!("<{name} {key}>"), Node::new(Value::Table(vec![(key.to_owned(), name.into())])))
        };
        let (symbol, meaning) = match &self {
            Self::Floor => return 0.into(),
            Self::Amount(amount) => return (*amount).into(),
            Self::Wall => word("wall"),
            Self::Start => word("start"),
            Self::Goal => word("goal"),
            Self::Thing(name) => table("thing", name),
            Self::Key(colour) => table("key", colour),
            Self::Door(colour) => table("door", colour),
        };
        if legend.iter().all(|(known, _)| *known != symbol) {
            legend.push((symbol.clone(), meaning));
        }
        Node::new(Value::Text(symbol))
    }
}

/// A type of unit, for [`Level::grid`](crate::Level::grid).
#[derive(Clone, Debug)]
#[must_use]
pub struct Component(pub(super) Node);

impl Component {
    /// A component that is free and does nothing.
    pub fn new(name: &str) -> Self {
        Self(Node::new(Value::Table(Vec::new()))).with(&["name"], name)
    }

    /// Sets what activating a unit costs of one resource.
    pub fn cost(self, resource: &str, amount: i64) -> Self {
        self.with(&["cost", resource], amount)
    }

    /// Sets what each unit uses up of one resource every minute.
    pub fn consumes(self, resource: &str, amount: i64) -> Self {
        self.with(&["consumes", resource], amount)
    }

    /// Sets what each unit makes of one resource every minute.
    pub fn produces(self, resource: &str, amount: i64) -> Self {
        self.with(&["produces", resource], amount)
    }

    /// Sets what activating a unit costs of one resource as a formula, such as `15 * 1.15 ^ bought`.
    pub fn cost_formula(self, resource: &str, formula: &str) -> Self {
        self.with(&["cost", resource], formula)
    }

    /// Sets what each unit makes of one resource every minute as a formula, such as `0.1 + 0.1 * units.farm`.
    pub fn produces_formula(self, resource: &str, formula: &str) -> Self {
        self.with(&["produces", resource], formula)
    }

    /// Sets the factor, 1 or more, by which each unit bought raises the next one's cost.
    pub fn cost_growth(self, factor: f64) -> Self {
        self.with(&["cost_growth"], Node::new(Value::Float(factor)))
    }

    /// Sets what a bought unit adds of one resource, once, as it becomes active.
    pub fn grants(self, resource: &str, amount: i64) -> Self {
        self.with(&["grants", resource], amount)
    }

    /// Sets what each active unit adds to one resource's cap.
    pub fn raises_cap(self, resource: &str, amount: i64) -> Self {
        self.with(&["raises_cap", resource], amount)
    }

    /// Sets the factor by which each active unit multiplies what a component produces. It needs a [`Self::max`].
    pub fn boosts(self, component: &str, factor: i64) -> Self {
        self.with(&["boosts", component], factor)
    }

    /// The same as [`Self::boosts`], for a factor with decimals. Either may also name a resource, to multiply all that is
    /// produced of it.
    pub fn boosts_by(self, component_or_resource: &str, factor: f64) -> Self {
        self.with(&["boosts", component_or_resource], Node::new(Value::Float(factor)))
    }

    /// Sets how many units run from the first minute.
    pub fn start(self, units: i64) -> Self {
        self.with(&["start"], units)
    }

    /// Sets the most units, active and waiting together.
    pub fn max(self, units: i64) -> Self {
        self.with(&["max"], units)
    }

    /// Sets the extra minutes before a new unit first runs.
    pub fn delay(self, minutes: u32) -> Self {
        self.with(&["delay"], i64::from(minutes))
    }

    /// Sets the components that must be active before this one can be activated.
    pub fn requires<'a>(self, components: impl IntoIterator<Item = &'a str>) -> Self {
        self.with(&["requires"], components.into_iter().map(Node::from).collect::<Node>())
    }

    /// Sets how many units of each of these components must be active before this one can be activated. It replaces
    /// what [`Self::requires`] has set.
    pub fn requires_units<'a>(self, units: impl IntoIterator<Item = (&'a str, i64)>) -> Self {
        let entries = units.into_iter().map(|(component, units)| (component.to_owned(), units.into())).collect();
        self.with(&["requires"], Node::new(Value::Table(entries)))
    }

    fn with(mut self, steps: &[&str], value: impl Into<Node>) -> Self {
        self.0.set(steps, &value.into()).expect("every step but the last is a table");
        self
    }
}
