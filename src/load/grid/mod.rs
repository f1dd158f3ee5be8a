//! Reading a grid level's table as a [`Grid`].

mod amounts;
mod component;
mod quantity;
pub mod spec;

use self::amounts::WrittenAmounts;
use self::component::ComponentReader;
use self::spec::GridSpec;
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
    check_count(site.get("component").item(limits::GRID_PARTS), spec.component.len(), "components")?;
    let amounts = WrittenAmounts::read(site, spec.component.len())?;
    let names = amounts.names(site, &spec.maximize)?;
    check_count(site.get("resources"), names.len(), "resources")?;
    warnings.extend(amounts.lints(&spec.maximize, &names));
    let horizons = sorted_horizons(site, &spec, horizons)?;
    let resources: Vec<Resource> = names.iter().map(|name| amounts.resource(name)).collect::<Result<_>>()?;
    let activations_per_minute = spec.activations_per_minute.map_or(1, |count| count.0 as u32);
    // A bottleneck is confirmed with one more minute, or one more activation in each.
    let activations = (activations_per_minute as usize + 1) * (horizons[horizons.len() - 1] as usize + 1);
    let reader = ComponentReader { spec: &spec, resources: &resources, activations };
    let mut components = Vec::new();
    for (index, tables) in amounts.components.iter().enumerate() {
        components.push(reader.read(site.get("component").item(index), index, tables)?);
    }
    let grid = Grid {
        components,
        resources,
        maximize: names.get_index_of(spec.maximize.as_str()).expect("it is made or stocked"),
        activations_per_minute,
        tick: tick(site, &spec)?,
    };
    check_starts(&grid, &amounts)?;
    let expect = expect(site, spec.expect.as_ref())?;
    Ok(Level { puzzle: Puzzle::Grid(grid, horizons), grant: spec.target.map(|target| target.0), expect })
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

fn check_count(site: Site<'_>, count: usize, what: &str) -> Result<()> {
    if count <= limits::GRID_PARTS {
        return Ok(());
    }
    Err(site.error(format!("{count} {what} are past the limit of {}", limits::GRID_PARTS)).fix("merge or remove some"))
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
