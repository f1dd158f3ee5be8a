//! Reads a battle's table into a [`Battle`].
//!
//! The `rulebook` merges all that the project and the level say. The `party` and the `encounters` then bring `fighters`
//! into play, and those bring their `actions`. Last, `readings` finds what formulas can read of whom, and `stats` gives
//! them that.

mod actions;
mod assets;
mod cells;
mod conditions;
mod customs;
mod encounters;
mod entry;
mod fighters;
mod lints;
mod party;
mod readings;
mod rulebook;
mod rules;
pub mod spec;
mod stats;
mod suspects;

use self::actions::Repertoire;
pub use self::assets::Asset;
use self::encounters::EncounterReader;
use self::entry::{Entry, Name};
use self::fighters::{Cast, Member};
use self::readings::Readings;
use self::rulebook::Rulebook;
use self::rules::Sight;
use self::spec::BattleSpec;
use self::stats::StatReader;
use super::combat::{BattleNames, Combat, Heroes, hero};
use super::common::spec::OrderSpec;
use super::common::things::Vocabulary;
use super::common::{Asked, expect};
use super::toml::Site;
use crate::battle::level::{Battle, FighterId, Order, RankedStats, Sampling, Supply};
use crate::level::{Level, Puzzle};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// What a battle takes from its project, its mode and its row.
pub struct Context<'a> {
    /// The project's file.
    pub project: Option<Site<'a>>,
    pub heroes: &'a Heroes,
    /// The project's party to play it with, unless it has its own.
    pub party: Option<&'a str>,
    pub combat: Option<&'a Combat>,
    pub names: &'a BattleNames,
    pub confidence: Option<(Site<'a>, f64)>,
    pub rank: usize,
    /// The mode's percentage for the enemies' hit points.
    pub enemy_hp: u32,
    pub budget: &'a Budget<'a>,
}

pub fn level(
    site: Site<'_>,
    vocabulary: Vocabulary,
    context: &Context<'_>,
    warnings: &mut Vec<Error>,
) -> Result<Level> {
    let spec: BattleSpec = site.read()?;
    let vocabulary = vocabulary.with(site, &spec.things)?;
    let book = Rulebook::new(context.project, site, context.names)?;
    let mut repertoire = Repertoire::new(&book);
    let mut cast = Cast::default();

    let party = heroes(site, context, &mut cast, &mut repertoire)?;
    let mut reader = EncounterReader { vocabulary: &vocabulary, cast: &mut cast, repertoire: &mut repertoire };
    let encounters = reader.all(site.get("encounters"), &spec.encounters)?;
    let order = order(&mut repertoire)?;
    let threat = repertoire.rules.optional("threat", book.combat.get("threat"), Sight::Pair)?;
    let customs = customs::read(&mut repertoire)?;
    if customs.counter.is_some() || repertoire.forces_attacks() {
        cast.add_basic_attacks(&mut repertoire)?;
    }
    repertoire.close()?;
    repertoire.check_stats(&book.action_defaults)?;
    check_own(site, &book)?;

    let Repertoire { rules, mut actions, action_stats, conditions, links, pools, supplies, .. } = repertoire;
    if matches!(order, Order::Commands { .. }) {
        for action in &mut actions {
            action.is_quick = false;
        }
    }
    let mut battle = Battle {
        party,
        encounters,
        fighters: cast.members.iter().map(|member| member.fighter.clone()).collect(),
        actions,
        conditions: conditions::linked(&conditions, &links)?,
        pools: pools.into_iter().collect(),
        supplies: supplies.into_iter().map(|name| Supply { count: book.supplies[&name], name }).collect(),
        rules: rules.list.clone(),
        order,
        threat,
        customs: Box::new(customs),
        action_defaults: RankedStats::default(),
        scaling: vocabulary.scaling,
        enemy_hp: context.enemy_hp,
        rank: context.rank,
        top_rank: None,
        confidence: Asked::new(site, spec.confidence, context.confidence, true)?.confidence,
        sampling: Sampling::default(),
    };
    let readings = Readings::of(&battle);
    StatReader::new(&book, &rules, context.rank).fill(&mut battle, &readings, &cast.members, &action_stats)?;
    check_keys(&battle, &cast.members, &vocabulary, context)?;

    warnings.extend(suspects::find(&battle, &readings, &rules, &book, context.budget));
    warnings.extend(lints::idle(&battle, &cast.members));
    warnings.extend(lints::unused(site, &book, &battle));
    warnings.extend(lints::mistyped_pools(&book, &battle));
    if vocabulary.without.is_some()
        && let Some(asset) = Asset::all_of(&battle).into_iter().find(|asset| vocabulary.lacks(&asset.name(&battle)))
    {
        asset.remove_from(&mut battle);
    }
    let grant = battle.top_rank.map(|_| battle.rank as i64);
    Ok(Level { puzzle: Puzzle::Battle(battle), grant, expect: expect(site, spec.expect.as_ref())? })
}

fn heroes(
    level: Site<'_>,
    context: &Context<'_>,
    cast: &mut Cast,
    repertoire: &mut Repertoire<'_>,
) -> Result<Vec<FighterId>> {
    let mut party = Vec::new();
    for name in party::members(level, context.project, context.heroes, context.party)? {
        let profile = hero(level, context.heroes, &name.text)?;
        party.push(cast.add(&name, &profile, true, repertoire)?);
    }
    Ok(party)
}

fn order(repertoire: &mut Repertoire<'_>) -> Result<Order> {
    let combat = &repertoire.book.combat;
    let rules = &mut repertoire.rules;
    let order = combat.get("order").map_or(Ok(OrderSpec::Sides), Entry::read)?;
    let mut initiative = || rules.optional("initiative", combat.get("initiative"), Sight::Own);
    Ok(match order {
        OrderSpec::Initiative => Order::Initiative { initiative: initiative()? },
        OrderSpec::Commands => Order::Commands { initiative: initiative()? },
        OrderSpec::Sides => Order::Sides { first: rules.optional("first", combat.get("first"), Sight::Pair)? },
    })
}

/// Refuses the mistakes in the level's own actions and conditions, also in those that do not come into play.
fn check_own(level: Site<'_>, book: &Rulebook<'_>) -> Result<()> {
    let named = |table| {
        let entries = level.node.entries_of(table).iter();
        entries.map(|(name, node)| Name { text: name.clone(), place: Entry::from(Site { node, ..level }).key_place() })
    };
    for name in named("actions") {
        Repertoire::new(book).action(&name)?;
    }
    for name in named("conditions") {
        Repertoire::new(book).condition(&name)?;
    }
    Ok(())
}

/// Refuses a key that means nothing, of the fighters in play and of the level's own.
fn check_keys(battle: &Battle, members: &[Member], vocabulary: &Vocabulary, context: &Context<'_>) -> Result<()> {
    // The formulas in tables are known only once their rows have come into play.
    let mut names = context.names.clone();
    names.stats.extend(battle.rules.iter().flat_map(|rule| &rule.formula.mentions).map(|mention| mention.stat.clone()));
    for fighter in members.iter().map(|member| &member.profile).chain(vocabulary.own_fighters()) {
        Combat::check_keys(context.combat, &names, fighter)?;
    }
    Ok(())
}
