//! Reading a grid level's table as a [`Grid`].

mod amounts;
mod component;
mod formula;
mod quantity;
pub mod schedule;
pub mod spec;

use self::amounts::WrittenAmounts;
use self::component::ComponentReader;
use self::spec::GridSpec;
use super::common::known_play::WrittenPlay;
use super::common::{expect, things};
use super::toml::Site;
use crate::grid::{Grid, Resource};
use crate::level::{Level, Puzzle};
use crate::support::error::{Error, Result};
use crate::support::limits;

/// The level at `site`. `horizons`, if given, replace its own.
pub fn level(site: Site<'_>, horizons: Option<&[u32]>, warnings: &mut Vec<Error>) -> Result<Level> {
    let spec: GridSpec = site.read()?;
    things::things(site, &spec.things, &things::Shared::new())?;
    if spec.component.is_empty() {
        return Err(site.get("kind").error("this grid has no components").fix("add a [[component]] with a `name`"));
    }
    let components = site.get("component");
    check_count(components.item(limits::IDLE_COMPONENTS), spec.component.len(), limits::IDLE_COMPONENTS, "components")?;
    let amounts = WrittenAmounts::read(site, spec.component.len())?;
    let names = amounts.names(site, &spec.maximize)?;
    check_count(site.get("resources"), names.len(), limits::GRID_PARTS, "resources")?;
    warnings.extend(amounts.lints(&spec.maximize, &names));
    let own_horizon = spec.horizon.iter().flat_map(|list| &list.0).map(|minutes| minutes.0 as u32).max();
    let horizons = sorted_horizons(site, &spec, horizons)?;
    let longest = horizons[horizons.len() - 1];
    let resources: Vec<Resource> = names.iter().map(|name| amounts.resource(name)).collect::<Result<_>>()?;
    let activations_per_minute = spec.activations_per_minute.map_or(1, |count| count.0 as u32);
    // A bottleneck is confirmed with one more minute, or one more activation in each.
    let activations = (activations_per_minute as usize + 1) * (longest as usize + 1);
    let reader = ComponentReader { spec: &spec, resources: &resources, activations };
    let mut components = Vec::new();
    for (index, tables) in amounts.components.iter().enumerate() {
        components.push(reader.read(site.get("component").item(index), index, tables)?);
        warnings.extend(tables.cost_formulas.values().flat_map(|formula| formula.suspects("cost")));
        warnings.extend(tables.product_formulas.values().flat_map(|formula| formula.suspects("produces")));
    }
    let mut grid = Grid {
        components,
        resources,
        maximize: names.get_index_of(spec.maximize.as_str()).expect("it is made or stocked"),
        activations_per_minute,
        tick: tick(site, &spec)?,
        earned: spec.earned.unwrap_or(false),
        ..Grid::default()
    };
    check_size_with_consumers(site, &grid, longest)?;
    check_starts(&grid, &amounts)?;
    let target = spec.target.map(|target| target.0);
    if let Some(written) = &spec.known_play {
        // The target is meant for the level's own horizon.
        let target = if own_horizon.is_none_or(|own| own <= longest) { target } else { None };
        warnings.extend(schedule::add_known_play(&mut grid, &WrittenPlay::read(site, written)?, longest, target)?);
    }
    let expect = expect(site, spec.expect.as_ref())?;
    Ok(Level { puzzle: Puzzle::Grid(grid, horizons), grant: target, expect })
}

/// `horizons` replace the level's own.
fn sorted_horizons(site: Site<'_>, spec: &GridSpec, horizons: Option<&[u32]>) -> Result<Vec<u32>> {
    let mut horizons: Vec<u32> = match horizons {
        Some(horizons) => horizons.to_vec(),
        None => spec.horizon.iter().flat_map(|list| &list.0).map(|minutes| minutes.0 as u32).collect(),
    };
    horizons.sort_unstable();
    horizons.dedup();
    if horizons.is_empty() {
        return Err(site.get("horizon").error("this grid has no `horizon`").fix("say how long it lasts: horizon = 30"));
    }
    if horizons.iter().copied().map(u64::from).sum::<u64>() > limits::ALL_HORIZONS {
        let cause = format!("the horizons together are past the limit of {}", limits::ALL_HORIZONS);
        return Err(site.get("horizon").error(cause).fix("ask for fewer of them"));
    }
    Ok(horizons)
}

fn tick(site: Site<'_>, spec: &GridSpec) -> Result<String> {
    let tick = spec.tick.as_deref().map_or("minute", str::trim);
    if !tick.starts_with(char::is_alphabetic) || tick.chars().count() > limits::TICK {
        let cause = format!("`tick` is the name of a step, in up to {} characters", limits::TICK);
        return Err(site.get("tick").error(cause).fix("write a word such as \"second\" or \"turn\""));
    }
    Ok(tick.to_owned())
}

fn check_count(site: Site<'_>, count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(site.error(format!("{count} {what} are past the limit of {limit}")).fix("merge or remove some"))
}

/// A level in which something is consumed is played minute by minute, so its limits are lower.
fn check_size_with_consumers(site: Site<'_>, grid: &Grid, horizon: u32) -> Result<()> {
    if !grid.has_consumers() {
        return Ok(());
    }
    let where_consumed = "for a level in which something `consumes`";
    let count = grid.components.len();
    if count > limits::GRID_PARTS {
        let cause = format!("{count} components are past the limit of {} {where_consumed}", limits::GRID_PARTS);
        return Err(site.get("component").item(limits::GRID_PARTS).error(cause).fix("merge or remove some"));
    }
    if horizon > limits::HORIZON {
        let cause = format!("a horizon of {horizon} is past the limit of {} {where_consumed}", limits::HORIZON);
        return Err(site.get("horizon").error(cause).fix("shorten it, or let each step stand for more time"));
    }
    Ok(())
}

/// No stock may start above the cap that the starting units give it.
fn check_starts(grid: &Grid, amounts: &WrittenAmounts<'_>) -> Result<()> {
    for (index, resource) in grid.resources.iter().enumerate() {
        let raises =
            grid.components.iter().map(|component| component.raises_cap[index].saturating_mul(component.start));
        let cap = raises.fold(resource.cap.unwrap_or(i64::MAX), i64::saturating_add);
        if resource.start > cap {
            let cause =
                format!("`start` is {}, above the `cap` of {}", resource.show(resource.start), resource.show(cap));
            return Err(amounts.start_site(&resource.name).error(cause).fix("lower `start` or raise `cap`"));
        }
    }
    Ok(())
}
