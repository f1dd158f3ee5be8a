//! A validated grid level. Resources and components are named by their index.

/// The components activated in each minute, from minute 1.
pub type Schedule = Vec<Vec<usize>>;

/// An economy and the resource to make with it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub resources: Vec<Resource>,
    /// In file order, which is the order in which they run.
    pub components: Vec<Component>,
    pub maximize: usize,
    pub activations_per_minute: u32,
}

/// Something that is stocked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub name: String,
    /// At most `cap`.
    pub start: i64,
    pub cap: Option<i64>,
}

/// A type of unit. `cost`, `consumes` and `produces` hold one amount for each resource.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    pub name: String,
    pub cost: Vec<i64>,
    pub consumes: Vec<i64>,
    pub produces: Vec<i64>,
    /// Units that run from minute 1; at most `max`.
    pub start: i64,
    /// The most units, active and waiting together.
    pub max: Option<i64>,
    pub delay: u32,
    pub requires: Vec<usize>,
}

impl Grid {
    /// Whether no unit uses up the goal by running, so that a longer horizon never makes less.
    pub(super) fn goal_keeps(&self) -> bool {
        self.components.iter().all(|component| component.consumes[self.maximize] <= component.produces[self.maximize])
    }
}
