//! A dungeon's own keys, applied to a map.

use super::cache::Plan;
use super::map::{Form, Mark};
use super::spec::{Coordinate, DungeonSpec, MovesSpec};
use crate::dungeon::{Cell, Dungeon, Map, MaxHealth, Moves};
use crate::error::{Error, Result};
use crate::hero::Scaling;
use crate::level::{Level, Puzzle};
use crate::limits;
use crate::load::common::{check_total, expect};
use crate::load::toml::Site;
use crate::load::toml::forms::Pair;
use crate::words::{list, plain_key, quote};

/// What a level says that holds for each of its maps.
pub struct Settings<'a> {
    site: Site<'a>,
    spec: &'a DungeonSpec,
    form: Form,
    moves: Moves,
    max_health: MaxHealth,
    scaling: Scaling,
}

impl<'a> Settings<'a> {
    pub fn new(site: Site<'a>, spec: &'a DungeonSpec, form: Form, scaling: Scaling) -> Result<Self> {
        let moves = match spec.moves {
            Some(MovesSpec::FourWay) => Moves::FourWay,
            Some(MovesSpec::RightDown) => Moves::RightDown,
            None if form.has_defaults() => Moves::RightDown,
            None => {
                let error = Self::map_site(site).error("a picture or an editor's map must say how the hero moves");
                return Err(error.fix("add moves = \"four-way\" or moves = \"right-down\""));
            }
        };
        for (key, is_given, owners, name) in [
            ("map_level", spec.map_level.is_some(), &[Form::Ldtk][..], "an LDtk project"),
            ("map_labels", spec.map_labels.is_some(), &[Form::Sheet], "a sheet"),
            ("map_stack", spec.map_stack == Some(true), &[Form::Tiled, Form::Ldtk], "a Tiled or LDtk map"),
        ] {
            if is_given && !owners.contains(&form) {
                return Err(site.get(key).key_error(format!("`{key}` is only for {name}")).fix("remove it"));
            }
        }
        Ok(Self { site, spec, form, moves, max_health: max_health(site, spec)?, scaling })
    }

    fn map_site(site: Site<'_>) -> Site<'_> {
        site.get(if site.node.get("map").is_some() { "map" } else { "map_file" })
    }

    fn map_error(&self, cause: String) -> Error {
        let error = Self::map_site(self.site).error(cause);
        match &self.spec.map_file {
            Some(file) => error.about(file),
            None => error,
        }
    }

    pub fn level(&self, plan: &Plan) -> Result<Level> {
        let map = &plan.map;
        let dungeon = Dungeon {
            map: map.clone(),
            start: self.end("start", self.spec.start, &plan.starts, 0, map)?,
            goal: self.end("goal", self.spec.goal, &plan.goals, map.cells.len() - 1, map)?,
            moves: self.moves,
            max_health: self.max_health,
            scaling: self.scaling,
        };
        let is_lock = |cell: &usize| map.contents(*cell).any(|content| map.is_lock(content));
        let cells = || 0..map.cells.len();
        if self.moves == Moves::RightDown
            && !map.features.is_empty()
            && let Some(cell) = cells().find(is_lock)
        {
            let error =
                self.map_error(format!("cell {:?} is a key or a door, which needs four-way moves", map.position(cell)));
            return Err(error.fix("set moves = \"four-way\""));
        }
        // Bare amounts as they are written cannot add up past the limit.
        if !map.features.is_empty() || dungeon.scaling != Scaling::NONE {
            let changes = cells().flat_map(|cell| map.contents(cell)).map(|content| dungeon.change_of(content));
            check_total(changes).map_err(|error| self.site.blame(error))?;
        }
        let expect = expect(self.site, self.spec.expect.as_ref())?;
        Ok(Level { puzzle: Puzzle::Dungeon(dungeon), grant: self.spec.health.map(|grant| grant.0), expect })
    }

    /// The start or the goal: from its key, or else its mark, or else its corner.
    fn end(
        &self,
        key: &str,
        given: Option<Pair<Coordinate>>,
        marks: &[Mark],
        corner: usize,
        map: &Map,
    ) -> Result<usize> {
        let describe = |mark: &Mark| format!("{} at {:?}", quote(&mark.name), map.position(mark.cell));
        let move_it = format!("move it onto the floor, or choose a cell with {key} = [row, column]");
        let (cell, name) = match (given, marks) {
            (Some(Pair(row, column)), _) => return self.chosen_end(key, [row.0 as usize, column.0 as usize], map),
            (None, []) if self.form.has_defaults() => (corner, format!("the corner {:?}", map.position(corner))),
            (None, []) => {
                let error = self.map_error(format!("the map has no {key}"));
                return Err(
                    error.fix(format!("mark one (a legend entry can be \"{key}\"), or add {key} = [row, column]"))
                );
            }
            (None, [first, rest @ ..]) if rest.iter().all(|mark| mark.cell == first.cell) => {
                (first.cell, describe(first))
            }
            (None, _) => {
                let error =
                    self.map_error(format!("the map has more than one {key}: {}", list(marks.iter().map(describe))));
                return Err(error.fix(format!("keep one, or choose with {key} = [row, column]")));
            }
        };
        if map.cell(cell) == Cell::Wall {
            return Err(self.map_error(format!("the {key}, {name}, is in a wall")).fix(move_it));
        }
        Ok(cell)
    }

    fn chosen_end(&self, key: &str, [row, column]: [usize; 2], map: &Map) -> Result<usize> {
        let error = |why: &str| self.site.get(key).error(format!("the {key}, [{row}, {column}], is {why}"));
        if row >= map.rows() || column >= map.columns {
            let last = map.position(map.cells.len() - 1);
            return Err(error("outside the map").fix(format!("cells are [row, column], from [0, 0] to {last:?}")));
        }
        let cell = row * map.columns + column;
        if map.cell(cell) == Cell::Wall {
            return Err(error("in a wall").fix("choose another cell; they are [row, column], from 0"));
        }
        Ok(cell)
    }
}

fn max_health(site: Site<'_>, spec: &DungeonSpec) -> Result<MaxHealth> {
    let Some(word) = &spec.max_health else { return Ok(MaxHealth::Unlimited) };
    match (word.number(), spec.health) {
        (Some(cap @ 1..), Some(health)) if health.0 > cap => Err(site
            .get("health")
            .error(format!("`health` is {}, above the `max_health` of {cap}", health.0))
            .fix("lower `health` or raise `max_health`")),
        (Some(cap @ 1..=limits::GRANT), _) => Ok(MaxHealth::Fixed(cap)),
        (None, _) if plain_key(&word.to_string()) == "start" => Ok(MaxHealth::Start),
        _ => Err(site
            .get("max_health")
            .error(format!("`max_health` cannot be {}", quote(&word.to_string())))
            .fix(format!("write \"start\", or a whole number from 1 up to the limit of {}", limits::GRANT))),
    }
}
