//! The project file, `calibra.toml`.

pub mod baseline;
mod curve;
mod game;
mod headers;
pub mod spec;
mod table;
mod things;
mod values;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

pub use self::curve::{Curve, Points};
use self::game::ProjectGame;
use self::spec::{Percent, ProjectSpec};
use self::table::Sources;
pub use self::values::FAULT;
use super::combat::{BattleNames, Combat, FightCache, Heroes, hero};
use super::common::columns::Columns;
use super::common::confidence;
use super::common::like::Lineage;
use super::common::profile::Profile;
use super::common::record::Record;
use super::common::things::Shared;
use super::common::{self, named_path};
use super::dungeon::spec::LegendSpec;
use super::toml::{Node, Site, Source, parse};
use crate::hero::Scaling;
use crate::support::error::{Error, Result};
use crate::support::lint::{Lint, Policy};
use crate::support::paths::absolute;
use crate::text::disk::{self, Disk};

pub const PROJECT_FILE: &str = "calibra.toml";

const THING_TABLES: table::Keys = table::Keys { files: "things_file", columns: "things_columns" };
const HERO_TABLES: table::Keys = table::Keys { files: "heroes_file", columns: "heroes_columns" };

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
    /// The names of `[parties]`.
    pub parties: Vec<String>,
    pub battle_names: Arc<BattleNames>,
    pub fights: Arc<FightCache>,
    /// By mode.
    pub curves: Vec<(Option<String>, Curve)>,
    pub policy: Policy,
    /// Those of the project file and its tables, with a `bad_row` for every row that cannot be read.
    pub lints: Vec<Error>,
    /// The headers of its tables.
    tables: Vec<Arc<Columns>>,
    /// Every file that was read for it.
    pub inputs: Vec<PathBuf>,
    /// The version of the files that it was read from. Its levels are read from the same.
    pub disk: Disk,
    /// The texts of the project file and its tables.
    sources: Vec<Source>,
    file: Option<ProjectFile>,
    game: Option<ProjectGame>,
}

/// The legend is kept as written, since its entries may name things that each level describes for itself.
#[derive(Debug)]
struct ProjectFile {
    source: Source,
    root: Node,
    legend: LegendSpec,
    confidence: Option<f64>,
}

impl ProjectFile {
    fn site(&self) -> Site<'_> {
        Site { source: &self.source, node: &self.root }
    }
}

/// A mode's percentages.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub scaling: Scaling,
    /// Of the hit points of enemies that fight.
    pub hp: u32,
}

impl Project {
    /// The project of levels that have no project file.
    pub fn bare() -> Self {
        Self::bare_in(Path::new(""))
    }

    pub fn bare_in(folder: &Path) -> Self {
        Self {
            root: absolute(folder),
            levels: vec![folder.join("levels")],
            reports: "reports".into(),
            things: Arc::default(),
            modes: IndexMap::new(),
            combat: None,
            heroes: Heroes::new(),
            parties: Vec::new(),
            battle_names: Arc::default(),
            fights: Arc::default(),
            curves: Vec::new(),
            policy: Policy::default(),
            lints: Vec::new(),
            tables: Vec::new(),
            inputs: Vec::new(),
            disk: Disk::current(),
            sources: Vec::new(),
            file: None,
            game: None,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let (project, accesses) = disk::record(|| Self::read_from(path, Sources::default()));
        Ok(Self { inputs: disk::files(accesses), ..project? })
    }

    /// The project as it would be if there were a file at `path` with this `text`.
    #[cfg(feature = "cli")]
    pub fn from_text(path: &Path, text: &str) -> Result<Self> {
        Self::read_from(path, Sources::new(vec![Source::decode(path, text.as_bytes())?]))
    }

    /// The project as it would be if some of its files held these texts.
    pub fn with(&self, edited: Vec<Source>) -> Result<Self> {
        let sources = Sources::new([edited, self.sources.clone()].concat());
        let project = self.disk.enter(|| Self::read_from(self.path().unwrap_or(&self.root), sources))?;
        Ok(Self { fights: self.fights.clone(), inputs: self.inputs.clone(), ..project })
    }

    /// The same project, sharing the fights that have been worked out with an `other` version of it.
    pub(super) fn sharing_fights(self, other: &Self) -> Self {
        Self { fights: other.fights.clone(), ..self }
    }

    fn read_from(path: &Path, mut sources: Sources) -> Result<Self> {
        let source = sources.read(path, None)?;
        let root = parse(&source)?;
        match ProjectGame::read(Site { source: &source, node: &root }, &mut sources)? {
            Some(game) => Self::of_game(game, sources),
            None => Self::of_tree(source, root, sources),
        }
    }

    fn of_game(game: ProjectGame, sources: Sources) -> Result<Self> {
        let mut project = Self::of_tree(game.source().clone(), game.tables.root.clone(), sources)?;
        game.add_names(Arc::make_mut(&mut project.battle_names));
        Ok(Self { game: Some(game), ..project })
    }

    /// The project whose file is `source`, and has the keys of `root`.
    fn of_tree(source: Source, root: Node, mut sources: Sources) -> Result<Self> {
        let site = Site { source: &source, node: &root };
        let spec: ProjectSpec = site.read()?;
        let combat = Combat::read(site, None)?;

        let mut records =
            table::read(site, &THING_TABLES, spec.things_file.as_ref(), &spec.things_columns, &mut sources)?;
        let replaced = things::replaced_rows(&root);
        records.retain(|record| !replaced.contains(record.name.as_str()));
        let (mut things, mut lints) = things::from_records(&records, combat.as_deref());
        things.extend(common::things::things(site, &spec.things, &things)?);
        let hero_records =
            table::read(site, &HERO_TABLES, spec.heroes_file.as_ref(), &spec.heroes_columns, &mut sources)?;
        let heroes = heroes(site, &spec, &hero_records, &mut lints)?;
        let mut tables: Vec<_> = records.iter().chain(&hero_records).map(|record| record.columns.clone()).collect();
        tables.dedup_by(|a, b| Arc::ptr_eq(a, b));
        if let Some(combat) = &combat {
            // These go first: a row may fail with the same words, and only the first to say them is shown.
            lints.splice(..0, tables.iter().flat_map(|columns| headers::misplaced_columns(columns, combat)));
        }

        let curves = curves(site, &spec, &mut lints)?;
        let modes = modes(site, &spec)?;
        let policy = common::policy(site, Policy::default())?;
        let confidence = confidence(site, spec.confidence)?;
        Ok(Self {
            root: absolute(source.path.parent().unwrap_or(&source.path)),
            levels: level_paths(site, &spec),
            reports: named_path(site.get("reports"), spec.reports.as_deref().unwrap_or("reports")),
            things: Arc::new(things),
            policy,
            lints,
            tables,
            modes,
            combat,
            heroes,
            parties: spec.parties.into_keys().collect(),
            battle_names: Arc::<BattleNames>::default().with(&root),
            fights: Arc::default(),
            curves,
            inputs: Vec::new(),
            disk: Disk::current(),
            sources: sources.into_all(),
            file: Some(ProjectFile { source, root, legend: spec.legend, confidence }),
            game: None,
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.source.path.as_path())
    }

    /// `path` from the root, with links followed as they are in this project's version of the files.
    pub fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.disk.enter(|| disk::real_path(path))
    }

    /// The columns that a level's own `combat` seems to miss, but for those that the project already warns of.
    pub(super) fn misplaced_columns(&self, combat: &Combat) -> Vec<Error> {
        let lints = self.tables.iter().flat_map(|columns| headers::misplaced_columns(columns, combat));
        lints.filter(|lint| !self.lints.contains(lint)).collect()
    }

    /// What the thing with this name is made from.
    pub(super) fn lineage<'a>(&'a self, name: &'a str) -> Lineage<'a> {
        match &self.file {
            Some(file) => Lineage::of(&file.root, name),
            None => Lineage { own: Vec::new(), outer: Some(name) },
        }
    }

    pub fn curve(&self, mode: Option<&str>) -> Option<&Curve> {
        self.curves.iter().find(|(of, _)| of.as_deref() == mode).map(|(_, curve)| curve)
    }

    /// The project file, if there is one.
    pub(super) fn site(&self) -> Option<Site<'_>> {
        self.file.as_ref().map(ProjectFile::site)
    }

    pub(super) fn legend(&self) -> Option<(Site<'_>, &LegendSpec)> {
        self.file.as_ref().map(|file| (file.site(), &file.legend))
    }

    pub(super) fn confidence(&self) -> Option<(Site<'_>, f64)> {
        self.file.as_ref().and_then(|file| Some((file.site(), file.confidence?)))
    }

    pub(super) fn legend_entries(&self) -> &[(String, Node)] {
        self.file.as_ref().and_then(|file| file.root.get("legend")).map_or(&[], Node::entries)
    }
}

fn level_paths(site: Site<'_>, spec: &ProjectSpec) -> Vec<PathBuf> {
    let site = site.get("levels");
    let Some(paths) = &spec.levels else { return vec![named_path(site.item(0), "levels")] };
    paths.0.iter().enumerate().map(|(index, path)| named_path(site.item(index), path)).collect()
}

fn modes(site: Site<'_>, spec: &ProjectSpec) -> Result<IndexMap<String, Mode>> {
    let percent = |given: Option<Percent>| given.map_or(100, |percent| percent.0 as u32);
    let mut modes = IndexMap::new();
    for (name, mode) in &spec.modes {
        check_mode_name(site.get("modes").get(name), name)?;
        let scaling = Scaling { damage: percent(mode.damage), heal: percent(mode.heal) };
        modes.insert(name.clone(), Mode { scaling, hp: percent(mode.hp) });
    }
    Ok(modes)
}

/// The project's own curve, and then those of its modes.
fn curves(site: Site<'_>, spec: &ProjectSpec, lints: &mut Vec<Error>) -> Result<Vec<(Option<String>, Curve)>> {
    let mut tables = vec![(None, site, &spec.curve)];
    for (name, mode) in &spec.modes {
        tables.push((Some(name.clone()), site.get("modes").get(name), &mode.curve));
    }
    let mut curves = Vec::new();
    for (mode, table, written) in tables {
        let Some(written) = written else { continue };
        let site = table.get("curve");
        if let Some(lint) = written.tolerance.and_then(|tolerance| wide_tolerance(tolerance.0)) {
            lints.push(site.get("tolerance").blame(lint));
        }
        curves.push((mode, Curve::read(site, written)?));
    }
    Ok(curves)
}

/// The rows of `heroes_file`, with `[heroes]` over them.
fn heroes(site: Site<'_>, spec: &ProjectSpec, records: &[Record], lints: &mut Vec<Error>) -> Result<Heroes> {
    let mut heroes = Heroes::new();
    for record in records {
        match record.fault.clone().map(|fault| record.blame(fault)) {
            // Editors leave rows without a name in their tables, and those are no heroes.
            Some(fault) if record.name.is_empty() => lints.push(fault.linted(Lint::BadRow)),
            // Every level with a fight uses every hero.
            Some(fault) => return Err(fault),
            None => {
                lints.extend(record.doubt.clone().map(|doubt| record.blame(doubt).linted(Lint::BadRow)));
                heroes.insert(record.name.clone(), Profile::from_record(record).into());
            }
        }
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
