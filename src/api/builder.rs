//! Levels built in code. They become TOML, so they pass through the same validation as files.

use std::fmt::Write;
use std::path::PathBuf;

use toml::{Table, Value};

/// A level built in code. Mistakes in it show when it is solved, as a row with [`Status::Error`](crate::Status::Error).
///
/// The constructors cover the plain forms, and [`Level::set`] gives any other key of the level format.
///
/// ```
/// use calibra::{Campaign, Level};
///
/// let road = Level::energy("road", 2, [-10, 2, -1, 4, 2]).set("energy", 12).set("expect.difficulty", "[0.5, 1.0]");
/// let crypt = Level::dungeon("crypt", [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]);
/// let report = Campaign::new([road, crypt]).solve()?;
/// assert_eq!(report.rows().map(|row| row.required).collect::<Vec<_>>(), [Some(11), Some(7)]);
/// assert!(report.check().is_empty());
/// # Ok::<(), calibra::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Level {
    name: String,
    /// Lines for the top of the file, and its text.
    keys: String,
    body: String,
}

/// A type of unit, for [`Level::grid`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Component(Table);

impl Level {
    /// An energy level: `-6` is an enemy that rolls a d6, and `4` a medkit.
    pub fn energy(name: &str, lives: i64, encounters: impl IntoIterator<Item = i64>) -> Self {
        Self::of_kind(name, "energy").set("lives", lives).set("encounters", list(encounters))
    }

    /// A dungeon of rows of fixed amounts, crossed right and down from corner to corner.
    pub fn dungeon(name: &str, rows: impl IntoIterator<Item = impl IntoIterator<Item = i64>>) -> Self {
        Self::of_kind(name, "dungeon").set("map", list(rows.into_iter().map(list)))
    }

    /// A production grid that makes the most of `maximize` in `horizon` minutes.
    ///
    /// ```
    /// use calibra::{Campaign, Component, Level};
    ///
    /// let drill = Component::new("drill").start(1).cost("ore", 2).produces("ore", 1);
    /// let report = Campaign::new([Level::grid("mine", "ore", 6, [drill])]).solve()?;
    /// assert_eq!(report.rows().next().unwrap().available, Some(9));
    /// # Ok::<(), calibra::Error>(())
    /// ```
    pub fn grid(name: &str, maximize: &str, horizon: u32, components: impl IntoIterator<Item = Component>) -> Self {
        let components = list(components.into_iter().map(|component| component.0));
        Self::of_kind(name, "grid")
            .set("maximize", Value::from(maximize))
            .set("horizon", horizon)
            .set("component", components)
    }

    /// The text of a level file, as if it were called `name.toml`.
    pub fn from_toml(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), keys: String::new(), body: text.to_owned() }
    }

    /// Adds the line `key = value`, both as TOML: `set("health", 20)`, `set("resources.ore.start", 5)`,
    /// `set("moves", "'four-way'")`. A key may be given once.
    pub fn set(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        _ = writeln!(self.keys, "{key} = {value}");
        self
    }

    fn of_kind(name: &str, kind: &str) -> Self {
        Self::from_toml(name, "").set("kind", Value::from(kind)).set("name", Value::from(name))
    }

    pub(super) fn into_file(self) -> (PathBuf, String) {
        (format!("{}.toml", self.name).into(), self.keys + &self.body)
    }
}

fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::Array(items.into_iter().map(Into::into).collect())
}

impl Component {
    /// A component that is free and does nothing.
    pub fn new(name: &str) -> Self {
        Self(Table::new()).with("name", name)
    }

    /// Sets what activating a unit costs of one resource.
    pub fn cost(self, resource: &str, amount: i64) -> Self {
        self.amount("cost", resource, amount)
    }

    /// Sets what each unit uses up of one resource every minute.
    pub fn consumes(self, resource: &str, amount: i64) -> Self {
        self.amount("consumes", resource, amount)
    }

    /// Sets what each unit makes of one resource every minute.
    pub fn produces(self, resource: &str, amount: i64) -> Self {
        self.amount("produces", resource, amount)
    }

    /// Sets how many units run from the first minute.
    pub fn start(self, units: i64) -> Self {
        self.with("start", units)
    }

    /// Sets the most units, active and waiting together.
    pub fn max(self, units: i64) -> Self {
        self.with("max", units)
    }

    /// Sets the extra minutes before a new unit first runs.
    pub fn delay(self, minutes: u32) -> Self {
        self.with("delay", minutes)
    }

    /// Sets the components that must be active before this one can be activated.
    pub fn requires<'a>(self, components: impl IntoIterator<Item = &'a str>) -> Self {
        self.with("requires", list(components))
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    fn amount(self, key: &str, resource: &str, amount: i64) -> Self {
        let mut amounts = self.0.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
        amounts.insert(resource.to_owned(), amount.into());
        self.with(key, amounts)
    }
}
