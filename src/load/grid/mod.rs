//! A grid level's table to a [`Grid`].

pub mod spec;

use indexmap::{IndexMap, IndexSet};

use self::spec::{ComponentSpec, GridSpec};
use super::common::spec::Amount;
use super::common::{expect, things};
use super::toml::Site;
use crate::error::{Error, Result};
use crate::grid::{Component, Grid, Resource};
use crate::level::{Level, Puzzle};
use crate::limits;
use crate::lint::Lint;
use crate::words::{quote, suggest};

pub fn level(site: Site<'_>, horizons: Option<&[u32]>, warnings: &mut Vec<Error>) -> Result<Level> {
    let spec: GridSpec = site.read()?;
    things::things(site, &spec.things, &things::Shared::new())?;
    if spec.component.is_empty() {
        return Err(site.get("kind").error("this grid has no components").fix("add a [[component]] with a `name`"));
    }
    check_count(site.get("component").item(limits::GRID_PARTS), spec.component.len(), "components")?;
    let names = resource_names(site, &spec)?;
    check_count(site.get("resources"), names.len(), "resources")?;
    warnings.extend(likely_typos(site, &spec, &names));
    let grid = Grid {
        resources: names.iter().map(|name| resource(site, &spec, name)).collect::<Result<_>>()?,
        components: (0..spec.component.len())
            .map(|index| component(site, &spec, index, &names))
            .collect::<Result<_>>()?,
        maximize: names.get_index_of(spec.maximize.as_str()).expect("it is made or stocked"),
        activations_per_minute: spec.activations_per_minute.map_or(1, |count| count.0 as u32),
    };
    let own = || spec.horizon.iter().flat_map(|list| &list.0).map(|minutes| minutes.0 as u32).collect();
    let mut horizons: Vec<u32> = horizons.map_or_else(own, <[u32]>::to_vec);
    horizons.sort_unstable();
    horizons.dedup();
    if horizons.is_empty() {
        return Err(site.get("horizon").error("this grid has no `horizon`").fix("say how long it lasts: horizon = 30"));
    }
    let expect = expect(site, spec.expect.as_ref())?;
    Ok(Level { puzzle: Puzzle::Grid(grid, horizons), grant: spec.target.map(|target| target.0), expect })
}

fn check_count(site: Site<'_>, count: usize, what: &str) -> Result<()> {
    if count <= limits::GRID_PARTS {
        return Ok(());
    }
    Err(site.error(format!("{count} {what} are past the limit of {}", limits::GRID_PARTS)).fix("merge or remove some"))
}

/// Every resource, once it is sure that all that are wanted can be had.
fn resource_names<'a>(site: Site<'_>, spec: &'a GridSpec) -> Result<IndexSet<&'a str>> {
    let made = || spec.component.iter().flat_map(|component| component.produces.keys());
    let stocked = spec.resources.iter().filter(|(_, stock)| stock.start.is_some_and(|start| start.0 > 0));
    let sourced: IndexSet<&str> = stocked.map(|(name, _)| name).chain(made()).map(String::as_str).collect();
    let unsourced = |name: &str| format!("nothing produces {}, and the level starts with none", quote(name));
    let fix = |error: Error, name: &str| {
        error.fix("produce it, or give it a `start` under [resources]").or_fix(suggest(name, sourced.iter().copied()))
    };
    if !sourced.contains(spec.maximize.as_str()) {
        return Err(fix(site.get("maximize").error(unsourced(&spec.maximize)), &spec.maximize));
    }
    for (index, component) in spec.component.iter().enumerate() {
        for (key, amounts) in [("cost", &component.cost), ("consumes", &component.consumes)] {
            if let Some(name) = amounts.keys().find(|name| !sourced.contains(name.as_str())) {
                return Err(fix(site.get("component").item(index).get(key).get(name).key_error(unsourced(name)), name));
            }
        }
    }
    Ok(spec.resources.keys().chain(made()).map(String::as_str).collect())
}

/// Resources that nothing wants, and that are one letter from another.
fn likely_typos(site: Site<'_>, spec: &GridSpec, names: &IndexSet<&str>) -> Vec<Error> {
    let is_wanted = |name: &str| {
        name == spec.maximize
            || spec.component.iter().any(|unit| unit.cost.contains_key(name) || unit.consumes.contains_key(name))
    };
    let is_slip =
        |a: &str, b: &str| a.len() >= 3 && strsim::damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase()) <= 1;
    let typo = |&name: &&str| {
        let meant = names.iter().find(|other| name.len() < 200 && is_wanted(other) && is_slip(name, other))?;
        let site = match spec.component.iter().position(|component| component.produces.contains_key(name)) {
            Some(index) => site.get("component").item(index).get("produces"),
            None => site.get("resources"),
        };
        Some(
            site.get(name)
                .key_error(format!("nothing uses {}", quote(name)))
                .or_fix(suggest(name, [*meant]))
                .linted(Lint::UnusedName),
        )
    };
    names.iter().filter(|name| !is_wanted(name)).filter_map(typo).collect()
}

fn resource(site: Site<'_>, spec: &GridSpec, name: &str) -> Result<Resource> {
    let stock = spec.resources.get(name);
    let start = stock.and_then(|stock| stock.start).map_or(0, |start| start.0);
    let cap = stock.and_then(|stock| stock.cap).map(|cap| cap.0);
    check_start(site.get("resources").get(name), start, "cap", cap)?;
    Ok(Resource { name: name.to_owned(), start, cap })
}

fn check_start(site: Site<'_>, start: i64, key: &str, most: Option<i64>) -> Result<()> {
    match most {
        Some(most) if start > most => Err(site
            .get("start")
            .error(format!("`start` is {start}, above the `{key}` of {most}"))
            .fix(format!("lower `start` or raise `{key}`"))),
        _ => Ok(()),
    }
}

fn component(level: Site<'_>, spec: &GridSpec, index: usize, resources: &IndexSet<&str>) -> Result<Component> {
    let site = level.get("component").item(index);
    let ComponentSpec { name, cost, consumes, produces, start, max, delay, requires } = &spec.component[index];
    let find = |name: &str| spec.component.iter().position(|component| component.name == name);
    if name.trim().is_empty() {
        return Err(site.get("name").error("this component's name is empty").fix("give it one"));
    }
    if find(name) != Some(index) {
        return Err(site
            .get("name")
            .error(format!("two components are called {}", quote(name)))
            .fix("rename one of them"));
    }
    let (start, max) = (start.map_or(0, |start| start.0), max.map(|max| max.0));
    check_start(site, start, "max", max)?;
    let required = |(at, name): (usize, &String)| {
        find(name).ok_or_else(|| {
            let error = site.get("requires").item(at).error(format!("there is no component called {}", quote(name)));
            error.or_fix(suggest(name, spec.component.iter().map(|component| component.name.as_str())))
        })
    };
    let amounts = |table: &IndexMap<String, Amount>| {
        resources.iter().map(|&resource| table.get(resource).map_or(0, |amount| amount.0)).collect()
    };
    Ok(Component {
        name: name.clone(),
        cost: amounts(cost),
        consumes: amounts(consumes),
        produces: amounts(produces),
        start,
        max,
        delay: delay.map_or(0, |delay| delay.0 as u32),
        requires: requires.iter().flat_map(|list| &list.0).enumerate().map(required).collect::<Result<_>>()?,
    })
}
