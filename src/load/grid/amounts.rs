//! All of a grid's amounts, and the resources that they name.

use indexmap::{IndexMap, IndexSet};

use super::formula::WrittenFormula;
use super::quantity::{WrittenAmount, factor};
use crate::formula::Rational;
use crate::grid::Resource;
use crate::load::toml::Site;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::lint::Lint;
use crate::support::words::{quote, suggest};

/// Amounts by the name of their resource.
pub type AmountTable<'a> = IndexMap<&'a str, WrittenAmount<'a>>;

/// Formulas by the name of their resource.
pub type FormulaTable<'a> = IndexMap<&'a str, WrittenFormula<'a>>;

/// A component's amounts.
pub struct ComponentAmounts<'a> {
    name: &'a str,
    pub cost_formulas: FormulaTable<'a>,
    pub product_formulas: FormulaTable<'a>,
    /// Each factor, by the name of what it boosts.
    pub boosts: IndexMap<&'a str, Rational>,
    pub cost: AmountTable<'a>,
    pub consumes: AmountTable<'a>,
    pub produces: AmountTable<'a>,
    pub grants: AmountTable<'a>,
    pub raises_cap: AmountTable<'a>,
}

/// Every amount of a level as it is written.
pub struct WrittenAmounts<'a> {
    /// The names under `[resources]`, and where each stands.
    listed: IndexMap<&'a str, Site<'a>>,
    starts: AmountTable<'a>,
    caps: AmountTable<'a>,
    pub components: Vec<ComponentAmounts<'a>>,
}

/// The entries of the table under `key`, if there is one.
pub fn entries<'a>(site: Site<'a>, key: &str) -> impl Iterator<Item = (&'a str, Site<'a>)> + use<'a> {
    site.node.entries_of(key).iter().map(move |(name, node)| (name.as_str(), Site { node, ..site }))
}

impl<'a> ComponentAmounts<'a> {
    fn read(component: Site<'a>) -> Result<Self> {
        let (cost, cost_formulas) = read_with_formulas(component, "cost")?;
        let (produces, product_formulas) = read_with_formulas(component, "produces")?;
        let boosts = entries(component, "boosts").map(|(name, site)| Ok((name, factor(site)?)));
        Ok(Self {
            name: component.node.item_name().unwrap_or_default(),
            cost,
            cost_formulas,
            consumes: read_table(component, "consumes")?,
            produces,
            product_formulas,
            grants: read_table(component, "grants")?,
            raises_cap: read_table(component, "raises_cap")?,
            boosts: boosts.collect::<Result<_>>()?,
        })
    }

    /// Each mention of a resource that it produces or grants.
    fn made(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        let formulas = self.product_formulas.iter().map(|(&name, formula)| (name, formula.site));
        mentions(&self.produces).chain(formulas).chain(mentions(&self.grants))
    }

    /// Each mention of a resource that it costs or consumes.
    fn wanted(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        let formulas = self.cost_formulas.iter().map(|(&name, formula)| (name, formula.site));
        mentions(&self.cost).chain(formulas).chain(mentions(&self.consumes))
    }
}

fn mentions<'a>(table: &AmountTable<'a>) -> impl Iterator<Item = (&'a str, Site<'a>)> {
    table.iter().map(|(&name, amount)| (name, amount.site))
}

/// The amounts under a key of a component.
fn read_table<'a>(component: Site<'a>, key: &str) -> Result<AmountTable<'a>> {
    let (amounts, formulas) = read_with_formulas(component, key)?;
    if let Some(formula) = formulas.values().next() {
        let error = formula.site.error(format!("this text is not allowed as an amount in `{key}`"));
        return Err(error.fix("write a number: only `produces` and `cost` take a formula"));
    }
    Ok(amounts)
}

/// The amounts under a key of a component, and apart from them its formulas.
fn read_with_formulas<'a>(component: Site<'a>, key: &str) -> Result<(AmountTable<'a>, FormulaTable<'a>)> {
    let mut amounts = AmountTable::new();
    let mut formulas = FormulaTable::new();
    for (name, site) in entries(component, key) {
        match (WrittenAmount::read(site, limits::QUANTITY), WrittenFormula::at(site)) {
            (Err(_), Some(formula)) => _ = formulas.insert(name, formula),
            (amount, _) => _ = amounts.insert(name, amount?),
        }
    }
    Ok((amounts, formulas))
}

/// The amount under `key` of each listed resource that has one.
fn read_stocks<'a>(listed: &IndexMap<&'a str, Site<'a>>, key: &str, limit: i64) -> Result<AmountTable<'a>> {
    let mut table = AmountTable::new();
    for (&name, resource) in listed {
        if resource.node.get(key).is_some() {
            table.insert(name, WrittenAmount::read(resource.get(key), limit)?);
        }
    }
    Ok(table)
}

/// The error for a resource that is needed and cannot be had. `sourced` are those that can.
fn no_source(make_error: impl FnOnce(String) -> Error, name: &str, sourced: &IndexSet<&str>) -> Error {
    make_error(format!("nothing produces {}, and the level starts with none", quote(name)))
        .fix("produce it, or give it a `start` under [resources]")
        .or_fix(suggest(name, sourced.iter().copied()))
}

/// Whether a name is within one typing error of another.
fn is_misspelling(name: &str, other: &str) -> bool {
    (3..200).contains(&name.len()) && strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase()) <= 1
}

impl<'a> WrittenAmounts<'a> {
    pub fn read(level: Site<'a>, components: usize) -> Result<Self> {
        let listed = entries(level, "resources").collect();
        let starts = read_stocks(&listed, "start", limits::QUANTITY)?;
        let caps = read_stocks(&listed, "cap", limits::GRANT)?;
        let components = (0..components).map(|index| ComponentAmounts::read(level.get("component").item(index)));
        Ok(Self { listed, starts, caps, components: components.collect::<Result<_>>()? })
    }

    /// Each mention of a resource that a component produces or grants.
    fn made(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        self.components.iter().flat_map(ComponentAmounts::made)
    }

    /// Each mention of a resource that a component costs or consumes.
    fn wanted(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        self.components.iter().flat_map(ComponentAmounts::wanted)
    }

    /// Each mention of a resource whose cap a component raises.
    fn raised(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        self.components.iter().flat_map(|tables| &tables.raises_cap).map(|(&name, amount)| (name, amount.site))
    }

    /// The name of every resource. It is an error if the goal, or anything that is wanted, cannot be had.
    pub fn names(&self, level: Site<'_>, goal: &str) -> Result<IndexSet<&'a str>> {
        let made = || self.made().map(|(name, _)| name);
        let stocked = self.starts.iter().filter(|(_, start)| start.thousandths > 0);
        let sourced: IndexSet<&str> = stocked.map(|(&name, _)| name).chain(made()).collect();
        if !sourced.contains(goal) {
            return Err(no_source(|cause| level.get("maximize").error(cause), goal, &sourced));
        }
        if let Some((name, site)) = self.wanted().find(|(name, _)| !sourced.contains(name)) {
            return Err(no_source(|cause| site.key_error(cause), name, &sourced));
        }
        let names: IndexSet<&str> = self.listed.keys().copied().chain(made()).collect();
        if let Some((name, site)) = self.raised().find(|(name, _)| !names.contains(name)) {
            let error = site.key_error(format!("there is no resource called {}", quote(name)));
            return Err(error.or_fix(suggest(name, names.iter().copied())));
        }
        Ok(names)
    }

    /// Warnings of resources that seem to go unused by mistake, and of caps that are raised but not set.
    pub fn lints(&self, goal: &str, names: &IndexSet<&'a str>) -> Vec<Error> {
        let wanted: IndexSet<&str> = self.wanted().map(|(name, _)| name).chain([goal]).collect();
        let unused = names.iter().filter(|name| !wanted.contains(*name));
        let mut lints: Vec<Error> = unused.filter_map(|name| self.lint_unused(name, goal, &wanted)).collect();
        for (name, site) in self.raised().filter(|(name, _)| !self.caps.contains_key(name)) {
            let error = site.key_error(format!("{} has no cap to raise", quote(name)));
            lints.push(error.fix("give it a `cap` under [resources]").linted(Lint::UnusedName));
        }
        lints
    }

    /// A warning of a resource that is not `wanted`, if it looks misspelt or a component makes nothing better.
    fn lint_unused(&self, name: &str, goal: &str, wanted: &IndexSet<&str>) -> Option<Error> {
        let cause = format!("nothing uses {}", quote(name));
        if let Some(&meant) = wanted.iter().find(|other| is_misspelling(name, other)) {
            let site = match self.made().find(|&(made, _)| made == name) {
                Some((_, site)) => site,
                None => self.listed[name],
            };
            return Some(site.key_error(cause).or_fix(suggest(name, [meant])).linted(Lint::UnusedName));
        }
        let site = self.made_in_vain(name, wanted)?;
        let remedy = format!("let something cost or consume it, or make {} instead", quote(goal));
        Some(site.key_error(cause).fix(remedy).linted(Lint::UnusedOutput))
    }

    /// Where a component makes the resource `name` and nothing that is `wanted`. A by-product is no mistake.
    fn made_in_vain(&self, name: &str, wanted: &IndexSet<&str>) -> Option<Site<'a>> {
        let is_useless = |tables: &&ComponentAmounts<'a>| tables.made().all(|(output, _)| !wanted.contains(output));
        let mut outputs = self.components.iter().filter(is_useless).flat_map(ComponentAmounts::made);
        outputs.find(|&(output, _)| output == name).map(|(_, site)| site)
    }

    /// Whether a formula or a boost with decimals can give a resource any number of decimals.
    fn has_computed_amounts(&self, name: &str) -> bool {
        let is_boosted = |target: &str| match self.components.iter().find(|component| component.name == target) {
            Some(component) => component.produces.contains_key(name),
            None => target == name,
        };
        self.components.iter().any(|component| {
            component.cost_formulas.contains_key(name)
                || component.product_formulas.contains_key(name)
                || component.boosts.iter().any(|(target, factor)| !factor.is_integer() && is_boosted(target))
        })
    }

    /// A resource, counted in the largest parts that make all its amounts whole.
    pub fn resource(&self, name: &str) -> Result<Resource> {
        let tables =
            self.components.iter().flat_map(|it| [&it.cost, &it.consumes, &it.produces, &it.grants, &it.raises_cap]);
        let amounts = tables.chain([&self.starts, &self.caps]).filter_map(|table| table.get(name));
        let least_parts = if self.has_computed_amounts(name) { 1000 } else { 1 };
        let parts = amounts.map(|amount| amount.parts()).fold(least_parts, i64::max);
        let cap = self.caps.get(name);
        if let Some(cap) = cap
            && parts > 1
            && cap.thousandths > i128::from(limits::QUANTITY) * 1000
        {
            let cause = format!("the `cap` of a resource with decimals is past the limit of {}", limits::QUANTITY);
            return Err(cap.site.error(cause).fix("lower it, or leave it out"));
        }
        let start = self.starts.get(name).map_or(0, |start| start.in_parts(parts));
        Ok(Resource { name: name.to_owned(), start, cap: cap.map(|cap| cap.in_parts(parts)), parts })
    }

    /// Where a resource's starting stock stands.
    pub fn start_site(&self, name: &str) -> Site<'a> {
        self.starts[name].site
    }
}
