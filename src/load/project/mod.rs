//! The project file, `calibra.toml`.

pub mod baseline;
pub mod spec;
mod table;
mod things;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use self::spec::{CurveSpec, Percent, ProjectSpec};
use super::combat::{Combat, Fights, Heroes, hero};
use super::common::confidence;
use super::common::profile::Profile;
use super::common::things::Shared;
use super::common::{self, chance_above_one, named_path};
use super::dungeon::spec::LegendSpec;
use super::toml::forms::Number;
use super::toml::{Node, Site, Source, parse};
use crate::error::{Error, Result};
use crate::fraction::{Fraction, decimal};
use crate::hero::Scaling;
use crate::lint::{Lint, Policy};
use crate::paths::absolute;

pub const PROJECT_FILE: &str = "calibra.toml";

/// What the levels of a project share.
#[derive(Debug)]
pub struct Project {
    /// The absolute folder that the names of level files are relative to.
    pub root: PathBuf,
    pub levels: Vec<PathBuf>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library is told where to write"))]
    pub reports: PathBuf,
    pub things: Arc<Shared>,
    pub modes: IndexMap<String, Mode>,
    pub combat: Option<Arc<Combat>>,
    pub heroes: Heroes,
    pub fights: Fights,
    pub curve: Option<Curve>,
    pub policy: Policy,
    /// Those of the project file and its tables, with a `bad_row` for every row that cannot be read.
    pub lints: Vec<Error>,
    /// The project file and its tables.
    pub inputs: Vec<PathBuf>,
    file: Option<ProjectFile>,
}

/// The legend is kept as written, since its entries may name things that each level describes for itself.
#[derive(Debug)]
struct ProjectFile {
    source: Source,
    root: Node,
    legend: LegendSpec,
    confidence: Option<f64>,
}

/// A mode's percentages.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub scaling: Scaling,
    /// Of the hit points of enemies that fight.
    pub hp: u32,
}

/// What is intended from the first level to the last. At least one of the lists has points.
#[derive(Debug)]
pub struct Curve {
    pub difficulty: Vec<Fraction>,
    pub win_chance: Vec<Fraction>,
    pub tolerance: Fraction,
}

impl Project {
    /// The project of levels that have no project file.
    pub fn bare() -> Self {
        Self {
            root: absolute(Path::new("")),
            levels: vec!["levels".into()],
            reports: "reports".into(),
            things: Arc::default(),
            modes: IndexMap::new(),
            combat: None,
            heroes: Heroes::new(),
            fights: Fights::default(),
            curve: None,
            policy: Policy::default(),
            lints: Vec::new(),
            inputs: Vec::new(),
            file: None,
        }
    }

    /// Reads a project file, adding it and its `things_file` to `inputs`.
    pub fn read(path: &Path, inputs: &mut Vec<PathBuf>) -> Result<Self> {
        let earlier = inputs.len();
        inputs.push(path.to_owned());
        let source = Source::read(path)?;
        let root = parse(&source)?;
        let site = Site { source: &source, node: &root };
        let spec: ProjectSpec = site.read()?;
        let keys = table::Keys { files: "things_file", columns: "things_columns" };
        let files = spec.things_file.as_ref().map_or(&[][..], |files| &files.0);
        let own = common::things::things(site, &spec.things, &Shared::new())?;
        let combat = Combat::read(site, None)?;
        let mut records = table::read(site, &keys, files, &spec.things_columns, inputs)?;
        records.retain(|record| !own.contains_key(&record.name));
        let (mut things, mut lints) = things::from_records(&records, combat.as_deref());
        things.extend(own);
        let heroes = heroes(site, &spec, inputs)?;
        let tolerance = spec.curve.as_ref().and_then(|curve| wide_tolerance(curve.tolerance?.0));
        lints.extend(tolerance.map(|lint| site.get("curve").get("tolerance").blame(lint)));
        let mut modes = IndexMap::new();
        for (name, mode) in spec.modes {
            check_mode_name(site.get("modes").get(&name), &name)?;
            let percent = |given: Option<Percent>| given.map_or(100, |percent| percent.0 as u32);
            modes.insert(
                name,
                Mode {
                    scaling: Scaling { damage: percent(mode.damage), heal: percent(mode.heal) },
                    hp: percent(mode.hp),
                },
            );
        }
        let levels = spec.levels.map_or_else(|| vec!["levels".to_owned()], |levels| levels.0);
        let level_path = |(index, path): (usize, &String)| named_path(site.get("levels").item(index), path);
        Ok(Self {
            root: absolute(path.parent().unwrap_or(path)),
            levels: levels.iter().enumerate().map(level_path).collect(),
            reports: named_path(site.get("reports"), spec.reports.as_deref().unwrap_or("reports")),
            things: Arc::new(things),
            policy: common::policy(site, Policy::default())?,
            lints,
            modes,
            combat,
            heroes,
            fights: Fights::default(),
            curve: spec.curve.map(|written| curve(site.get("curve"), written)).transpose()?,
            inputs: inputs[earlier..].to_vec(),
            file: Some(ProjectFile {
                confidence: confidence(site, spec.confidence)?,
                source,
                root,
                legend: spec.legend,
            }),
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.source.path.as_path())
    }

    pub(super) fn legend(&self) -> Option<(Site<'_>, &LegendSpec)> {
        self.file.as_ref().map(|file| (Site { source: &file.source, node: &file.root }, &file.legend))
    }

    pub(super) fn confidence(&self) -> Option<(Site<'_>, f64)> {
        self.file.as_ref().and_then(|file| Some((Site { source: &file.source, node: &file.root }, file.confidence?)))
    }

    pub(super) fn legend_entries(&self) -> &[(String, Node)] {
        self.file.as_ref().and_then(|file| file.root.get("legend")).map_or(&[], Node::entries)
    }
}

/// The rows of `heroes_file`, with `[heroes]` over them.
fn heroes(site: Site<'_>, spec: &ProjectSpec, inputs: &mut Vec<PathBuf>) -> Result<Heroes> {
    let keys = table::Keys { files: "heroes_file", columns: "heroes_columns" };
    let files = spec.heroes_file.as_ref().map_or(&[][..], |files| &files.0);
    let mut heroes = Heroes::new();
    for record in table::read(site, &keys, files, &spec.heroes_columns, inputs)? {
        // Every level with a fight uses every hero.
        record.fault.clone().map_or(Ok(()), |fault| Err(record.blame(fault)))?;
        heroes.insert(record.name.clone(), Profile::from_record(&record).into());
    }
    for name in spec.heroes.keys() {
        heroes.insert(name.clone(), hero(site, &heroes, name)?);
    }
    Ok(heroes)
}

/// The lint for a tolerance that was probably meant as a percentage.
pub fn wide_tolerance(tolerance: f64) -> Option<Error> {
    let cause = format!("a tolerance of {tolerance} is {}%, which lets nearly anything pass", tolerance * 100.0);
    (tolerance >= 1.0).then(|| Error::invalid(cause).fix("write 5% as 0.05").linted(Lint::WideTolerance))
}

pub(super) fn check_mode_name(site: Site<'_>, name: &str) -> Result<()> {
    if name == "all" || name.trim().is_empty() {
        return Err(site.key_error(format!("a mode cannot be called `{name}`")).fix("give it another name"));
    }
    Ok(())
}

fn curve(site: Site<'_>, written: CurveSpec) -> Result<Curve> {
    if written.win_chance.iter().flatten().any(|point| point.0 > 1.0) {
        return Err(chance_above_one(site.get("win_chance")));
    }
    let points = |list: Option<Vec<Number>>| list.into_iter().flatten().map(|point| decimal(point.0)).collect();
    let tolerance = decimal(written.tolerance.map_or(0.1, |tolerance| tolerance.0));
    let curve = Curve { difficulty: points(written.difficulty), win_chance: points(written.win_chance), tolerance };
    if curve.difficulty.is_empty() && curve.win_chance.is_empty() {
        return Err(site.error("the curve has no points").fix("add some, such as difficulty = [0.4, 0.9]"));
    }
    Ok(curve)
}
