//! Where a dungeon's map comes from: the level's own table, a file, or several floors of either.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::cache::MapCache;
use super::map::{self, Drawing, Form, Legend, Options, Request, Symbols};
use super::plan::Plan;
use super::spec::{DungeonSpec, FloorSpec};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::common::{Loaded, named_file};
use crate::load::toml::Site;
use crate::load::toml::forms::{Matrix, Shorthand, Word};
use crate::words::{list, quote};

/// One without a name; or, from an LDtk project, one for each map.
pub type Plans = Vec<(Option<String>, Result<Arc<Plan>>)>;

pub struct Sources<'a> {
    pub spec: &'a DungeonSpec,
    pub legend: &'a dyn Fn() -> Result<Legend>,
    /// `map_project`.
    pub project: Option<PathBuf>,
    pub cache: &'a MapCache,
    pub loaded: &'a mut Loaded,
    /// Of each map that was read.
    pub forms: Vec<Form>,
    /// The symbols and names in them, and every other key of the legend that matches something there.
    pub names: BTreeSet<String>,
}

impl Sources<'_> {
    pub fn read(&mut self, site: Site<'_>) -> Result<Plans> {
        let DungeonSpec { map, map_file, map_level, floors, .. } = self.spec;
        let Some(floors) = floors else {
            return self.one(site, "dungeon", map.as_ref(), map_file.as_deref(), map_level.as_deref());
        };
        if let Some(key) =
            ["map", "map_file", "map_level", "map_world"].into_iter().find(|key| site.node.get(key).is_some())
        {
            let error = site.get(key).key_error(format!("this dungeon has both `floors` and `{key}`"));
            return Err(error.fix("keep one; each floor names its own map"));
        } else if !(1..=limits::FLOORS).contains(&floors.len()) {
            let cause =
                format!("a dungeon has from 1 floor up to the limit of {}, not {}", limits::FLOORS, floors.len());
            return Err(site.get("floors").error(cause).fix("list its maps, from the lowest up"));
        }
        let floor = |(index, floor)| self.floor(site.get("floors").item(index), floor);
        let plans: Vec<Arc<Plan>> = floors.iter().enumerate().map(floor).collect::<Result<_>>()?;
        let tower = Drawing::tower(plans.iter().map(|plan| (&*plan.map, &plan.marks[..]))).and_then(Plan::new);
        Ok(vec![(None, Ok(Arc::new(tower.map_err(|error| site.get("floors").blame(error))?)))])
    }

    fn floor(&mut self, site: Site<'_>, floor: &Shorthand<FloorSpec>) -> Result<Arc<Plan>> {
        let mut plans = match floor {
            Shorthand::Word(Word::Text(text)) if text.contains('\n') => {
                self.inline(site, &Matrix::Picture(text.to_string()))?
            }
            Shorthand::Word(name) => self.file(site, &name.to_string(), None)?,
            Shorthand::Table(table) => {
                self.one(site, "floor", table.map.as_ref(), table.map_file.as_deref(), table.map_level.as_deref())?
            }
        };
        if plans.len() > 1 {
            let names = list(plans.iter().filter_map(|(name, _)| name.as_deref()).map(quote));
            let error = site.error(format!("a floor is one map, and this project has several: {names}"));
            return Err(error.fix("write { map_file = \"…\", map_level = \"…\" }"));
        }
        plans.swap_remove(0).1
    }

    /// The map of the dungeon or floor at `site`.
    fn one(
        &mut self,
        site: Site<'_>,
        noun: &str,
        map: Option<&Matrix>,
        file: Option<&str>,
        level: Option<&str>,
    ) -> Result<Plans> {
        let plans = match (map, file) {
            (Some(matrix), None) => self.inline(site.get("map"), matrix)?,
            (None, Some(file)) => self.file(site.get("map_file"), file, level)?,
            (None, None) => {
                return Err(site.get("kind").error(format!("this {noun} has no map")).fix("add `map` or `map_file`"));
            }
            (Some(_), Some(_)) => {
                return Err(site
                    .get("map_file")
                    .key_error(format!("this {noun} has both `map` and `map_file`"))
                    .fix("keep one"));
            }
        };
        if level.is_some() && self.forms.last() != Some(&Form::Ldtk) {
            return Err(site.get("map_level").key_error("`map_level` is only for an LDtk project").fix("remove it"));
        }
        Ok(plans)
    }

    fn inline(&mut self, site: Site<'_>, matrix: &Matrix) -> Result<Plans> {
        // Generated levels come by the thousand and hold only numbers, for which no legend is read.
        let is_numbers =
            matches!(matrix, Matrix::Rows(rows) if rows.iter().flatten().all(|cell| matches!(cell, Word::Number(_))));
        let legend = if is_numbers && self.spec.legend.is_empty() { Legend::default() } else { (self.legend)()? };
        let mut symbols = Symbols::new(&legend);
        let (form, drawing) = match matrix {
            Matrix::Picture(text) => (Form::Picture, map::inline_picture(site, text, &mut symbols)?),
            Matrix::Rows(rows) => (Form::Matrix, map::matrix(site, rows, &mut symbols)?),
        };
        self.forms.push(form);
        self.names.append(&mut symbols.into_names());
        Ok(vec![(None, Ok(Arc::new(Plan::new(drawing).map_err(|error| site.blame(error))?)))])
    }

    fn file(&mut self, site: Site<'_>, name: &str, level: Option<&str>) -> Result<Plans> {
        let (spec, path) = (self.spec, named_file(site, name, &mut self.loaded.inputs)?);
        let form = Form::of(&path).map_err(|error| site.blame(error))?;
        let is_world = spec.map_world == Some(true);
        let options =
            Options { stacks: spec.map_stack == Some(true), offsets: spec.map_offsets, project: self.project.clone() };
        let (legend, chosen) = ((self.legend)()?, level.map(String::from));
        let request = Request { path, form, legend, level: chosen, labels: spec.map_labels, options, is_world };
        let read = self.cache.read(request, spec.floors.as_ref().map_or(1, Vec::len));
        self.forms.push(form);
        self.names.extend(read.notes.names.iter().cloned());
        self.loaded.inputs.extend_from_slice(&read.notes.inputs);
        self.loaded.warnings.extend_from_slice(&read.notes.warnings);
        let plan = |(name, plan): &(Option<String>, Result<Arc<Plan>, Error>)| {
            (name.clone().filter(|_| level.is_none()), plan.clone())
        };
        Ok(read.plans.iter().map(plan).collect())
    }
}
