//! All of a grid's amounts, and the resources that they name.

use indexmap::{IndexMap, IndexSet};

use super::quantity::WrittenAmount;
use crate::error::{Error, Result};
use crate::grid::Resource;
use crate::limits;
use crate::lint::Lint;
use crate::load::toml::Site;
use crate::words::{quote, suggest};

/// Amounts by the name of their resource.
pub type Table<'a> = IndexMap<&'a str, WrittenAmount<'a>>;

/// A component's amounts.
pub struct Tables<'a> {
    pub cost: Table<'a>,
    pub consumes: Table<'a>,
    pub produces: Table<'a>,
    pub grants: Table<'a>,
    pub raises_cap: Table<'a>,
}

pub struct Amounts<'a> {
    /// The names under `[resources]`, and where each stands.
    listed: IndexMap<&'a str, Site<'a>>,
    starts: Table<'a>,
    caps: Table<'a>,
    pub components: Vec<Tables<'a>>,
}

/// The entries of the table under `key`, if there is one.
pub fn entries<'a>(site: Site<'a>, key: &str) -> impl Iterator<Item = (&'a str, Site<'a>)> + use<'a> {
    site.node.entries_of(key).iter().map(move |(name, node)| (name.as_str(), Site { node, ..site }))
}

impl<'a> Amounts<'a> {
    pub fn read(level: Site<'a>, components: usize) -> Result<Self> {
        let listed: IndexMap<_, _> = entries(level, "resources").collect();
        let stocks = |key: &str, limit| {
            let given = listed.iter().filter(|(_, stock)| stock.node.get(key).is_some());
            given
                .map(|(&name, stock)| Ok((name, WrittenAmount::read(stock.get(key), limit)?)))
                .collect::<Result<Table>>()
        };
        let tables = |index| {
            let table = |key| {
                let amounts = entries(level.get("component").item(index), key);
                amounts
                    .map(|(name, site)| Ok((name, WrittenAmount::read(site, limits::QUANTITY)?)))
                    .collect::<Result<Table>>()
            };
            Ok(Tables {
                cost: table("cost")?,
                consumes: table("consumes")?,
                produces: table("produces")?,
                grants: table("grants")?,
                raises_cap: table("raises_cap")?,
            })
        };
        let (starts, caps) = (stocks("start", limits::QUANTITY)?, stocks("cap", limits::GRANT)?);
        Ok(Self { starts, caps, components: (0..components).map(tables).collect::<Result<_>>()?, listed })
    }

    fn made(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        let made = self.components.iter().flat_map(|tables| tables.produces.iter().chain(&tables.grants));
        made.map(|(&name, amount)| (name, amount.site))
    }

    fn wanted(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        let wanted = self.components.iter().flat_map(|tables| tables.cost.iter().chain(&tables.consumes));
        wanted.map(|(&name, amount)| (name, amount.site))
    }

    fn raised(&self) -> impl Iterator<Item = (&'a str, Site<'a>)> {
        self.components.iter().flat_map(|tables| &tables.raises_cap).map(|(&name, amount)| (name, amount.site))
    }

    /// Every resource, once it is sure that all that are wanted can be had.
    pub fn names(&self, level: Site<'_>, goal: &str) -> Result<IndexSet<&'a str>> {
        let made = || self.made().map(|(name, _)| name);
        let stocked = self.starts.iter().filter(|(_, start)| start.thousandths > 0);
        let sourced: IndexSet<&str> = stocked.map(|(&name, _)| name).chain(made()).collect();
        let unsourced = |name: &str| format!("nothing produces {}, and the level starts with none", quote(name));
        let fix = |error: Error, name: &str| {
            error
                .fix("produce it, or give it a `start` under [resources]")
                .or_fix(suggest(name, sourced.iter().copied()))
        };
        if !sourced.contains(goal) {
            return Err(fix(level.get("maximize").error(unsourced(goal)), goal));
        }
        if let Some((name, site)) = self.wanted().find(|(name, _)| !sourced.contains(name)) {
            return Err(fix(site.key_error(unsourced(name)), name));
        }
        let names: IndexSet<&str> = self.listed.keys().copied().chain(made()).collect();
        match self.raised().find(|(name, _)| !names.contains(name)) {
            Some((name, site)) => {
                let error = site.key_error(format!("there is no resource called {}", quote(name)));
                Err(error.or_fix(suggest(name, names.iter().copied())))
            }
            None => Ok(names),
        }
    }

    /// Resources that nothing wants where that seems to be a mistake, and caps that are raised and not set.
    pub fn lints(&self, goal: &str, names: &IndexSet<&'a str>) -> Vec<Error> {
        let wanted: IndexSet<&str> = self.wanted().map(|(name, _)| name).chain([goal]).collect();
        let is_slip = |a: &str, b: &str| {
            (3..200).contains(&a.len()) && strsim::damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase()) <= 1
        };
        let mut lints = Vec::new();
        for &name in names.iter().filter(|name| !wanted.contains(*name)) {
            let unused = |site: Site<'_>| site.key_error(format!("nothing uses {}", quote(name)));
            if let Some(&meant) = wanted.iter().find(|other| is_slip(name, other)) {
                let made = self.made().find(|&(made, _)| made == name);
                let site = made.map_or_else(|| self.listed[name], |(_, site)| site);
                lints.push(unused(site).or_fix(suggest(name, [meant])).linted(Lint::UnusedName));
            } else if let Some(site) = self.made_in_vain(name, &wanted) {
                let remedy = format!("let something cost or consume it, or make {} instead", quote(goal));
                lints.push(unused(site).fix(remedy).linted(Lint::UnusedOutput));
            }
        }
        for (name, site) in self.raised().filter(|(name, _)| !self.caps.contains_key(name)) {
            let error = site.key_error(format!("{} has no cap to raise", quote(name)));
            lints.push(error.fix("give it a `cap` under [resources]").linted(Lint::UnusedName));
        }
        lints
    }

    /// Where a component makes the resource `name` and nothing that is `wanted`. A by-product is no mistake.
    fn made_in_vain(&self, name: &str, wanted: &IndexSet<&str>) -> Option<Site<'a>> {
        let is_useless = |tables: &&Tables<'a>| {
            tables.produces.keys().chain(tables.grants.keys()).all(|output| !wanted.contains(output))
        };
        let mut useless = self.components.iter().filter(is_useless);
        useless.find_map(|tables| Some(tables.produces.get(name).or(tables.grants.get(name))?.site))
    }

    /// A resource, counted in the largest parts that make all its amounts whole.
    pub fn resource(&self, name: &str) -> Result<Resource> {
        let tables =
            self.components.iter().flat_map(|it| [&it.cost, &it.consumes, &it.produces, &it.grants, &it.raises_cap]);
        let amounts = tables.chain([&self.starts, &self.caps]).filter_map(|table| table.get(name));
        let parts = amounts.map(|amount| amount.parts()).max().unwrap_or(1);
        let cap = self.caps.get(name);
        if let Some(cap) = cap.filter(|cap| parts > 1 && cap.thousandths > i128::from(limits::QUANTITY) * 1000) {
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
