//! Reading a `[[component]]` as a [`Component`].

use super::amounts::{AmountTable, ComponentAmounts, entries};
use super::spec::{ComponentSpec, GridSpec};
use crate::grid::{Component, Resource, rising_costs};
use crate::load::toml::Site;
use crate::support::error::Result;
use crate::support::limits;
use crate::support::numbers::decimal;
use crate::support::words::{quote, suggest};

/// Reads components, once the resources are known.
pub struct ComponentReader<'a> {
    pub spec: &'a GridSpec,
    pub resources: &'a [Resource],
    /// No schedule that is played has more activations.
    pub activations: usize,
}

impl ComponentReader<'_> {
    /// The component at `index`, which stands at `site`.
    pub fn read(&self, site: Site<'_>, index: usize, tables: &ComponentAmounts<'_>) -> Result<Component> {
        let written = &self.spec.component[index];
        self.check_name(site, index)?;
        let start = written.start.map_or(0, |start| start.0);
        let max = written.max.map(|max| max.0);
        if let Some(max) = max
            && start > max
        {
            let cause = format!("`start` is {start}, above the `max` of {max}");
            return Err(site.get("start").error(cause).fix("lower `start` or raise `max`"));
        }
        if max.is_none() && !written.boosts.is_empty() {
            let error = site.get("boosts").key_error("a component with `boosts` needs a `max`");
            return Err(error.fix("say how many can be had, such as max = 1"));
        }
        let component = Component {
            name: written.name.clone(),
            cost: self.amounts(&tables.cost),
            rising_costs: None,
            consumes: self.amounts(&tables.consumes),
            produces: self.amounts(&tables.produces),
            grants: self.amounts(&tables.grants),
            raises_cap: self.amounts(&tables.raises_cap),
            boosts: self.boosts(site, written)?,
            start,
            max,
            delay: written.delay.map_or(0, |delay| delay.0 as u32),
            requires: self.requires(site, written)?,
        };
        match written.cost_growth {
            Some(growth) => self.with_growth(site.get("cost_growth"), component, growth.0),
            None => Ok(component),
        }
    }

    fn check_name(&self, site: Site<'_>, index: usize) -> Result<()> {
        let name = &self.spec.component[index].name;
        if name.trim().is_empty() {
            return Err(site.get("name").error("this component's name is empty").fix("give it one"));
        }
        if self.find(site, name)? != index {
            let cause = format!("two components are called {}", quote(name));
            return Err(site.get("name").error(cause).fix("rename one of them"));
        }
        Ok(())
    }

    fn boosts(&self, site: Site<'_>, written: &ComponentSpec) -> Result<Vec<(usize, i64)>> {
        let mut boosts = Vec::new();
        for ((name, site), factor) in entries(site, "boosts").zip(written.boosts.values()) {
            boosts.push((self.find(site, name)?, factor.0));
        }
        Ok(boosts)
    }

    fn requires(&self, site: Site<'_>, written: &ComponentSpec) -> Result<Vec<usize>> {
        let names = written.requires.iter().flat_map(|list| &list.0);
        names.enumerate().map(|(place, name)| self.find(site.get("requires").item(place), name)).collect()
    }

    /// The index of the first component with a name, which is mentioned at `site`.
    fn find(&self, site: Site<'_>, name: &str) -> Result<usize> {
        let names = self.spec.component.iter().map(|component| component.name.as_str());
        match names.clone().position(|known| known == name) {
            Some(index) => Ok(index),
            None => {
                Err(site.error(format!("there is no component called {}", quote(name))).or_fix(suggest(name, names)))
            }
        }
    }

    /// A table with one amount for each resource, in that resource's parts.
    fn amounts(&self, table: &AmountTable<'_>) -> Vec<i64> {
        let amount =
            |resource: &Resource| table.get(resource.name.as_str()).map_or(0, |it| it.in_parts(resource.parts));
        self.resources.iter().map(amount).collect()
    }

    /// Lists the costs of a component whose `cost_growth` stands at `site`.
    fn with_growth(&self, site: Site<'_>, mut component: Component, growth: f64) -> Result<Component> {
        if growth < 1.0 {
            let error = site.error(format!("a `cost_growth` of {growth} is below 1"));
            return Err(error.fix("write the factor: 1.15 makes each unit 15% dearer than the last"));
        }
        // One unit past the `max` is listed too, for asking what a higher one would bring.
        let units = component.max.map_or(usize::MAX, |max| (max - component.start) as usize + 1).min(self.activations);
        let grows = growth > 1.0 && component.cost.iter().any(|&amount| amount > 0);
        let listed = if grows { units.clamp(1, limits::RISING_COSTS + 2) } else { 1 };
        let costs: Vec<_> = rising_costs(&component.cost, &decimal(growth), self.resources).take(listed).collect();
        if costs.len() > limits::RISING_COSTS + 1 {
            let cause = format!(
                "the units that could be bought at a growing cost are past the limit of {}",
                limits::RISING_COSTS
            );
            return Err(site.error(cause).fix("give the component a `max`, or a higher `cost_growth`"));
        }
        for &(resource, amount) in &costs[0] {
            component.cost[resource] = amount;
        }
        if grows {
            component.rising_costs = Some(costs.into());
        }
        Ok(component)
    }
}
