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
    /// Where the level ends; under four-way moves there may be several. Without one, that is the bottom right corner.
    Goal,
    /// A fixed change to health: below 0 for damage.
    Amount(i64),
    /// A thing of the level or of its [`Project`](crate::Project), by name.
    Thing(String),
    /// A key of this colour.
    Key(String),
    /// A door that spends one key of this colour.
    Door(String),
    /// So many keys of this colour. Gold is a colour.
    Keys(String, u32),
    /// A door that spends so many keys of this colour.
    DoorTaking(String, u32),
    /// Floor that is entered and left only by moving this way.
    OneWay(Heading),
    /// Cells with the same name are next to each other.
    Portal(String),
    /// A cell of the portal with this name, at which one arrives but cannot leave by it.
    PortalExit(String),
    /// Floor on which the hero may buy, as often as they can pay.
    Shop(Vec<Offer>),
}

/// One of the four ways of moving, for [`Cell::OneWay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heading {
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

/// Something that a [`Cell::Shop`] sells.
///
/// ```
/// use calibra::Cell::{Amount, Goal, Keys, OneWay, Shop, Start};
/// use calibra::{Heading, Level, Moves, Offer};
///
/// let shop = Shop(vec![Offer::heal(5).cost("gold", "10 + 10 * bought")]);
/// let row = [Start, Keys("gold".into(), 35), shop, OneWay(Heading::Right), Amount(-12), Goal];
/// let result = Level::map("market", Moves::FourWay, [row]).solve()?;
/// assert_eq!((result.required, result.moves.as_deref()), (Some(3), Some("RRB1B1RRR")));
/// # Ok::<(), calibra::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Offer {
    ware: Ware,
    /// Colours, each with its price as it is written.
    cost: Vec<(String, String)>,
    max: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Ware {
    Heal(i64),
    Gain(String, i64),
    Keys(String, u32),
}

impl Offer {
    /// An offer of so much health. Like the others, it needs a [`Self::cost`].
    pub fn heal(amount: i64) -> Self {
        Self::of(Ware::Heal(amount))
    }

    /// An offer that adds to one of the hero's stats.
    pub fn gain(stat: &str, amount: i64) -> Self {
        Self::of(Ware::Gain(stat.to_owned(), amount))
    }

    /// An offer of so many keys.
    pub fn keys(colour: &str, count: u32) -> Self {
        Self::of(Ware::Keys(colour.to_owned(), count))
    }

    /// Sets its price in one colour of key: a number, or a formula of `bought`.
    pub fn cost(mut self, colour: &str, price: impl std::fmt::Display) -> Self {
        self.cost.retain(|(known, _)| known != colour);
        self.cost.push((colour.to_owned(), price.to_string()));
        self
    }

    /// Sets the most times that it can be bought.
    pub fn max(self, times: u32) -> Self {
        Self { max: Some(times), ..self }
    }

    fn of(ware: Ware) -> Self {
        Self { ware, cost: Vec::new(), max: None }
    }

    fn to_node(&self) -> Node {
        let cost = table(self.cost.iter().map(|(colour, price)| (colour.as_str(), price.as_str().into())));
        let mut keys = vec![("cost", cost)];
        match &self.ware {
            Ware::Heal(amount) => keys.push(("heal", (*amount).into())),
            Ware::Gain(stat, amount) => keys.push(("gain", table([(stat.as_str(), (*amount).into())]))),
            Ware::Keys(colour, count) => {
                keys.extend([("key", colour.as_str().into()), ("count", i64::from(*count).into())]);
            }
        }
        keys.extend(self.max.map(|max| ("max", i64::from(max).into())));
        table(keys)
    }
}

fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    Node::new(Value::Table(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()))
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
        let named = |key: &str, name: &str| (format!("<{name} {key}>"), table([(key, name.into())]));
        let counted = |key: &str, colour: &str, count: u32| {
            (format!("<{colour} {key} × {count}>"), table([(key, colour.into()), ("count", i64::from(count).into())]))
        };
        let (symbol, meaning) = match &self {
            Self::Floor => return 0.into(),
            Self::Amount(amount) => return (*amount).into(),
            Self::Wall => word("wall"),
            Self::Start => word("start"),
            Self::Goal => word("goal"),
            Self::Thing(name) => named("thing", name),
            Self::Key(colour) => named("key", colour),
            Self::Door(colour) => named("door", colour),
            Self::Keys(colour, count) => counted("key", colour, *count),
            Self::DoorTaking(colour, count) => counted("door", colour, *count),
            Self::OneWay(Heading::Up) => named("one_way", "up"),
            Self::OneWay(Heading::Down) => named("one_way", "down"),
            Self::OneWay(Heading::Left) => named("one_way", "left"),
            Self::OneWay(Heading::Right) => named("one_way", "right"),
            Self::Portal(name) => named("portal", name),
            Self::PortalExit(name) => {
                let keys = [("portal", name.as_str().into()), ("exit_only", Node::new(Value::Flag(true)))];
                (format!("<{name} exit>"), table(keys))
            }
            Self::Shop(offers) => {
                (format!("<shop {}>", legend.len()), table([("shop", offers.iter().map(Offer::to_node).collect())]))
            }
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
