//! Reading a `[[component]]` as a [`Component`].

use std::sync::Arc;

use super::amounts::{AmountTable, ComponentAmounts, FormulaTable, entries};
use super::spec::GridSpec;
use crate::grid::{Boost, Boosted, Component, Formulas, Resource, narrow, rising_costs};
use crate::load::toml::forms::{OneOrMany, Whole};
use crate::load::toml::{Site, Value};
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
            dearer_costs: Arc::default(),
            cost_formulas: self.formulas("cost", index, &tables.cost_formulas)?,
            consumes: self.amounts(&tables.consumes),
            produces: self.amounts(&tables.produces),
            product_formulas: self.formulas("produces", index, &tables.product_formulas)?,
            grants: self.amounts(&tables.grants),
            raises_cap: self.amounts(&tables.raises_cap),
            boosts: self.boosts(site, tables, max.unwrap_or(0))?,
            start,
            max,
            delay: written.delay.map_or(0, |delay| delay.0 as u32),
            requires: self.requires(site)?,
        };
        match written.cost_growth {
            Some(_) if !component.cost_formulas.is_empty() => {
                let error = site.get("cost_growth").key_error("a `cost` that is a formula cannot have a `cost_growth`");
                Err(error.fix("put the growth in the formula, as in \"15 * 1.15 ^ bought\""))
            }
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

    /// The formulas under a `key` of the component at `index`. Each must have a value for its first unit.
    fn formulas(&self, key: &'static str, index: usize, table: &FormulaTable<'_>) -> Result<Formulas> {
        let active: Vec<i64> = self.spec.component.iter().map(|it| it.start.map_or(0, |start| start.0)).collect();
        let mut formulas = Formulas::new();
        for (resource, Resource { name, .. }) in self.resources.iter().enumerate() {
            let Some(written) = table.get(name.as_str()) else { continue };
            let formula = written.read(key, &self.spec.component)?;
            // Other units may have to be bought first, so a formula that counts any may never meet these numbers.
            let is_sure_to_be_asked = formula.components().next().is_none() || (key == "produces" && active[index] > 0);
            if is_sure_to_be_asked {
                formula.value(&active, 0).map_err(|fault| written.locate(fault))?;
            }
            formulas.push((resource, formula));
        }
        Ok(formulas)
    }

    fn boosts(&self, site: Site<'_>, tables: &ComponentAmounts<'_>, max: i64) -> Result<Vec<Boost>> {
        let mut boosts = Vec::new();
        for ((name, entry), &factor) in entries(site, "boosts").zip(tables.boosts.values()) {
            if !factor.is_integer() && max > limits::DECIMAL_BOOSTERS {
                let limit = limits::DECIMAL_BOOSTERS;
                let cause = format!("the `max` of a component whose boost has decimals is past the limit of {limit}");
                return Err(site.get("max").error(cause).fix("lower it"));
            }
            boosts.push(Boost { target: self.boosted(entry, name)?, factor });
        }
        Ok(boosts)
    }

    /// The component with a name, or else the resource. It is mentioned at `site`.
    fn boosted(&self, site: Site<'_>, name: &str) -> Result<Boosted> {
        let components = self.spec.component.iter().map(|component| component.name.as_str());
        let resources = self.resources.iter().map(|resource| resource.name.as_str());
        if let Some(index) = components.clone().position(|known| known == name) {
            return Ok(Boosted::Component(index));
        }
        if let Some(index) = resources.clone().position(|known| known == name) {
            return Ok(Boosted::Resource(index));
        }
        let error = site.error(format!("there is no component called {}, and no such resource", quote(name)));
        Err(error.or_fix(suggest(name, components.chain(resources))))
    }

    fn requires(&self, component: Site<'_>) -> Result<Vec<(usize, i64)>> {
        let mut requires = Vec::new();
        let Some(site) = component.find("requires") else { return Ok(requires) };
        if !matches!(site.node.value, Value::Table(_)) {
            for (place, name) in site.read::<OneOrMany<String>>()?.0.iter().enumerate() {
                requires.push((self.find(site.item(place), name)?, 1));
            }
            return Ok(requires);
        }
        for (name, entry) in entries(component, "requires") {
            let other = self.find(entry, name)?;
            let Whole(units) = entry.read::<Whole<0, { limits::AMOUNT }>>()?;
            if units > 0 {
                requires.push((other, units));
            }
        }
        Ok(requires)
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
        let listed = if grows { units.max(1) } else { 1 };
        let first_cost = component.cost.clone();
        let growth = decimal(growth);
        let mut all_costs = rising_costs(&first_cost, &growth, self.resources).take(listed).peekable();
        let mut costs = Vec::new();
        while let Some(cost) = all_costs.peek().and_then(narrow)
            && costs.len() <= limits::RISING_COSTS + 1
        {
            costs.push(cost);
            all_costs.next();
        }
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
            component.dearer_costs = all_costs.collect();
        }
        Ok(component)
    }
}
