//! The units of a grid that is built in code.

use crate::load::toml::{Node, Value};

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

    fn with(mut self, steps: &[&str], value: impl Into<Node>) -> Self {
        self.0.set(steps, &value.into()).expect("every step but the last is a table");
        self
    }
}
