//! Levels built in code. They become the tree that a file gives, so they pass through the same validation.

use std::sync::Arc;

use super::parts::{Cell, Component, Moves};
use crate::load::level::{Draft, LevelFile};
use crate::load::project::Project;
use crate::load::toml::{Node, Value};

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
    draft: Arc<Draft>,
    /// Where the lines that were set end, and the text of the file begins.
    keys_end: usize,
}

impl Level {
    /// An energy level: `-6` is an enemy that rolls a d6, and `4` a medkit.
    pub fn energy(name: &str, lives: i64, encounters: impl IntoIterator<Item = i64>) -> Self {
        Self::of_kind(name, "energy", [("lives", lives.into()), ("encounters", numbers(encounters))])
    }

    /// A dungeon of rows of fixed amounts, crossed right and down from corner to corner.
    pub fn dungeon(name: &str, rows: impl IntoIterator<Item = impl IntoIterator<Item = i64>>) -> Self {
        Self::of_kind(name, "dungeon", [("map", rows.into_iter().map(numbers).collect())])
    }

    /// A dungeon of rows of cells, which may be walls, things, keys, doors, portals, one-way floor and shops.
    ///
    /// ```
    /// use calibra::Cell::{Amount, Door, Floor, Goal, Key, Start, Wall};
    /// use calibra::{Level, Moves};
    ///
    /// let rows = [[Start, Amount(-3), Key("red".into())], [Floor, Wall, Wall], [Door("red".into()), Amount(-2), Goal]];
    /// assert_eq!(Level::map("vault", Moves::FourWay, rows).solve()?.required, Some(6));
    /// # Ok::<(), calibra::Error>(())
    /// ```
    pub fn map(name: &str, moves: Moves, rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> Self {
        let mut legend = Vec::new();
        let map = rows.into_iter().map(|row| row.into_iter().map(|cell| cell.draw(&mut legend)).collect()).collect();
        let moves = if moves == Moves::FourWay { "four-way" } else { "right-down" };
        Self::of_kind(
            name,
            "dungeon",
            [("moves", moves.into()), ("map", map), ("legend", Node::new(Value::Table(legend)))],
        )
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
        let components = components.into_iter().map(|component| component.0).collect();
        Self::of_kind(
            name,
            "grid",
            [("maximize", maximize.into()), ("horizon", i64::from(horizon).into()), ("component", components)],
        )
    }

    /// A battle of these fights in turn, each against the things that it names. The heroes and the things come from a
    /// [`Project`](crate::Project), or from [`Level::set`].
    ///
    /// ```
    /// use calibra::Level;
    ///
    /// let duel = Level::battle("duel", [["rat"]])
    ///     .set("combat.hit", "'d2 == 1'")
    ///     .set("heroes.cat", "{ hp = 1, damage = 1 }")
    ///     .set("things.rat", "{ hp = 1, damage = 1 }");
    /// let chance = duel.solve()?.win_chance.unwrap();
    /// assert!((chance - 2.0 / 3.0).abs() < 1e-6);
    /// # Ok::<(), calibra::Error>(())
    /// ```
    pub fn battle<'a>(name: &str, fights: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>) -> Self {
        let fight = |names: Node| Node::new(Value::Table(vec![("fight".to_owned(), names)]));
        let encounters = fights.into_iter().map(|names| fight(names.into_iter().map(Node::from).collect())).collect();
        Self::of_kind(name, "battle", [("encounters", encounters)])
    }

    /// The text of a level file, as if it were called `name.toml`.
    pub fn from_toml(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), draft: Arc::new(Draft { built: Vec::new(), text: text.to_owned() }), keys_end: 0 }
    }

    /// Adds the line `key = value`, both as TOML: `set("health", 20)`, `set("resources.ore.start", 5)`,
    /// `set("moves", "'four-way'")`. A key may be given once.
    pub fn set(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        let line = format!("{key} = {value}\n");
        Arc::make_mut(&mut self.draft).text.insert_str(self.keys_end, &line);
        self.keys_end += line.len();
        self
    }

    fn of_kind<const N: usize>(name: &str, kind: &str, keys: [(&str, Node); N]) -> Self {
        let keys = [("kind", kind.into()), ("name", name.into())].into_iter().chain(keys);
        let built = keys.map(|(key, value)| (key.to_owned(), value)).collect();
        Self { name: name.to_owned(), draft: Arc::new(Draft { built, text: String::new() }), keys_end: 0 }
    }

    pub(super) fn file(&self, project: &Arc<Project>) -> LevelFile {
        LevelFile::in_memory(format!("{}.toml", self.name), self.draft.clone(), project.clone())
    }
}

fn numbers(numbers: impl IntoIterator<Item = i64>) -> Node {
    numbers.into_iter().map(Node::from).collect()
}
