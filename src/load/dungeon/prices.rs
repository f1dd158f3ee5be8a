//! Works out each shop's prices, as far as any hero could pay them.
//!
//! That takes the most keys of each colour that a hero can ever get: those at the start, on the map and in drops, and
//! those that shops sell. What shops sell depends in turn on what the hero can pay, so the two are worked out by turns
//! until neither grows.

use std::collections::{BTreeMap, BTreeSet};

use crate::dungeon::{Action, Feature, Map, Offer, PriceList, Prices, stock};
use crate::formula::{Dialect, Evaluator, Formula, Rational, Stat, Stats};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::lint::Lint;
use crate::support::words::{did_you_mean, quote};

/// How many keys of each colour there are.
type Supply<'a> = BTreeMap<&'a str, u64>;

/// Turns after which a supply that still grows is taken to have no end.
const MOST_TURNS: usize = 200;

/// A price that no hero can pay.
const OUT_OF_REACH: u32 = u32::MAX;

/// The formula of one price, and its values so far.
pub struct Price {
    formula: Formula,
    /// By the number of earlier purchases.
    amounts: Vec<u32>,
}

impl Price {
    /// Fails if it is no formula of `bought` alone, or gives no price for the first purchase.
    pub fn parse(text: &str) -> Result<Self> {
        let formula = Formula::parse("cost", text, Dialect::Price).map_err(|fault| fault.error)?;
        if formula.rolls_dice().is_some() || formula.roll.is_some() {
            let remedy = "write a whole number, or a formula such as \"20 + 10 * bought\"";
            return Err(Error::invalid("a price cannot have dice").fix(remedy));
        }
        let mut price = Self { formula, amounts: Vec::new() };
        price.at(0)?;
        Ok(price)
    }

    /// The price after so many purchases. A formula that has grown past all keys may then fail as it likes.
    fn at(&mut self, bought: usize) -> Result<u32> {
        while self.amounts.len() <= bought {
            let amount = match self.amounts.last() {
                Some(&last) if self.formula.variables.is_empty() => last,
                Some(&OUT_OF_REACH) => self.work_out(self.amounts.len()).unwrap_or(OUT_OF_REACH),
                _ => self.work_out(self.amounts.len())?,
            };
            self.amounts.push(amount);
        }
        Ok(self.amounts[bought])
    }

    fn work_out(&self, bought: usize) -> Result<u32> {
        let no_stats = Stats::new();
        let variables = Stats::from([("bought".to_owned(), Stat::Number(Rational::from(bought as i128)))]);
        let mut meter = Budget::unlimited().meter();
        let mut evaluator = Evaluator::new(&no_stats, &no_stats, &mut meter).with_variables(&variables);
        let when =
            if self.formula.variables.is_empty() { String::new() } else { format!(" when `bought` is {bought}") };
        let outcomes = evaluator.outcomes(&self.formula, Rational::ZERO);
        let (value, _) = outcomes.map_err(|fault| fault.error.about(format!("the price{when}")))?[0];
        if value.is_integer() && value >= Rational::ONE {
            return Ok(u32::try_from(value.to_integer()).unwrap_or(OUT_OF_REACH));
        }
        let remedy = if value < Rational::ONE { "put it in max(1, …)" } else { "round it, with ceil(…)" };
        let shown = *value.numer() as f64 / *value.denom() as f64;
        let error = Error::invalid(format!("a price is a whole number from 1 up, and this one is {shown}{when}"));
        Err(error.fix(if when.is_empty() { "write such a number" } else { remedy }))
    }
}

/// The price lists of a map's shops. It also refuses more keys than can be counted.
pub fn price_lists(map: &Map, start_keys: &BTreeMap<String, u32>) -> Result<Prices> {
    // Single keys cannot add up past the limit, and this spares a vast map a look at every cell.
    if !map.has_shops() && !map.features.iter().any(Feature::is_counted) {
        return Ok(Prices::new());
    }
    let counts = map.feature_counts();
    let mut shops = Vec::new();
    for &feature in map.wares.keys().filter(|&&feature| counts[feature] > 0) {
        shops.push((feature, Shop::new(&map.features[feature])?));
    }
    check_currencies(map, &shops)?;
    let mut prices = Prices::new();
    for _ in 0..MOST_TURNS {
        let supply = supply(map, &prices, start_keys)?;
        let mut next = Prices::new();
        for (feature, shop) in &mut shops {
            let lists =
                shop.price_lists(&supply).map_err(|error| error.about(format!("the shop {}", quote(shop.name))));
            next.insert(*feature, lists?);
        }
        if next == prices {
            return Ok(prices);
        }
        prices = next;
    }
    Err(Error::invalid("the shops trade keys for one another without end").fix("give the offers of keys a `max`"))
}

/// Refuses a price in a colour whose key is kept, since that is never spent.
fn check_currencies(map: &Map, shops: &[(usize, Shop<'_>)]) -> Result<()> {
    if shops.is_empty() {
        return Ok(());
    }
    for (feature, _) in map.census() {
        let Action::MasterKey(kept) = &feature.action else { continue };
        if let Some((_, shop)) = shops.iter().find(|(_, shop)| shop.currencies().contains(kept.as_str())) {
            let cause = format!("the shop {} takes {}, which is a key that is kept", quote(shop.name), quote(kept));
            return Err(Error::invalid(cause).fix("remove `keep`, or put a door of that colour before the shop"));
        }
    }
    Ok(())
}

/// A warning for each colour that a shop takes and nothing gives, if it is a slip away from one that something does.
pub fn misspelt_currencies(map: &Map, prices: &Prices, start_keys: &BTreeMap<String, u32>) -> Vec<Error> {
    if prices.is_empty() {
        return Vec::new();
    }
    let supply = supply(map, prices, start_keys).unwrap_or_default();
    let offers = prices.keys().flat_map(|&shop| map.features[shop].offers());
    let taken: BTreeSet<&str> = offers.flat_map(|offer| &offer.cost).map(|(colour, _)| colour.as_str()).collect();
    let mut warnings = Vec::new();
    for colour in taken.into_iter().filter(|colour| !supply.contains_key(colour)) {
        if let Some(remedy) = did_you_mean(colour, supply.keys().copied()) {
            let error = Error::invalid(format!("a shop takes {}, and nothing gives any", quote(colour)));
            warnings.push(error.fix(remedy).linted(Lint::UnusedName));
        }
    }
    warnings
}

fn supply<'a>(map: &'a Map, prices: &Prices, start_keys: &'a BTreeMap<String, u32>) -> Result<Supply<'a>> {
    let mut given: Supply<'a> = start_keys.iter().map(|(colour, &count)| (colour.as_str(), count.into())).collect();
    let mut taken = Supply::new();
    for (feature, times) in stock(map, prices) {
        let in_all = |count: u32| u64::from(count).saturating_mul(times as u64).min(limits::ALL_KEYS + 1);
        match &feature.action {
            Action::Key(colour) => *given.entry(colour).or_default() += in_all(feature.count),
            Action::Door(colour) => *taken.entry(colour).or_default() += in_all(feature.count),
            _ => {}
        }
        for (colour, count) in &feature.drops {
            *given.entry(colour).or_default() += in_all(*count);
        }
    }
    if let Some((colour, _)) = given.iter().chain(&taken).find(|(_, count)| **count > limits::ALL_KEYS) {
        let cause = format!("the keys or doors of {} add up past the limit of {}", quote(colour), limits::ALL_KEYS);
        return Err(Error::invalid(cause).fix("use smaller counts"));
    }
    Ok(given)
}

struct Shop<'a> {
    name: &'a str,
    offers: &'a [Offer],
    /// For each offer, the price in each colour of its cost.
    prices: Vec<Vec<Price>>,
}

impl<'a> Shop<'a> {
    fn new(feature: &'a Feature) -> Result<Self> {
        let offers = feature.offers();
        let parse = |offer: &Offer| offer.cost.iter().map(|(_, text)| Price::parse(text)).collect();
        Ok(Self { name: &feature.name, offers, prices: offers.iter().map(parse).collect::<Result<_>>()? })
    }

    fn currencies(&self) -> BTreeSet<&'a str> {
        self.offers.iter().flat_map(|offer| &offer.cost).map(|(colour, _)| colour.as_str()).collect()
    }

    /// Lists prices for as long as a hero could go on buying who spent all of the `supply` here. Each purchase takes at
    /// least the keys of the cheapest offer, and no offer is bought more often than it could be on its own.
    fn price_lists(&mut self, supply: &Supply<'_>) -> Result<Vec<PriceList>> {
        let mut keys_left: u64 = self.currencies().into_iter().map(|colour| keys_of(supply, colour)).sum();
        let all_stock: Option<u32> = self.offers.iter().map(|offer| offer.max).sum();
        let mut lists = vec![PriceList::default(); self.offers.len()];
        let mut bought = 0_usize;
        while all_stock != Some(bought as u32) {
            let cheapest = self.list_next_prices(&mut lists, supply)?;
            let Some(left) = cheapest.and_then(|keys| keys_left.checked_sub(keys)) else { break };
            keys_left = left;
            bought += 1;
            // Counting takes a pass over all the prices so far, so it is done ever more seldom.
            if bought.is_power_of_two() || bought > limits::PURCHASES {
                self.count_purchases(&mut lists, supply);
                if lists.iter().map(|list| list.most as usize).sum::<usize>() < bought {
                    break;
                }
            }
            if bought > limits::PURCHASES {
                let cause = format!("a hero could buy there past the limit of {} times", limits::PURCHASES);
                return Err(Error::invalid(cause).fix("give its offers a `max`, or raise their prices"));
            }
        }
        self.count_purchases(&mut lists, supply);
        Ok(lists)
    }

    /// Adds each offer's price after one more purchase. Gives the fewest keys that any then takes, if one can be paid.
    fn list_next_prices(&mut self, lists: &mut [PriceList], supply: &Supply<'_>) -> Result<Option<u64>> {
        let mut totals = Vec::new();
        for (index, (offer, list)) in self.offers.iter().zip(lists).enumerate() {
            let bought = list.amounts.len();
            let amounts: Result<Vec<u32>> = self.prices[index].iter_mut().map(|price| price.at(bought)).collect();
            let amounts = amounts.map_err(|error| error.about(format!("offer {}", index + 1)))?;
            let mut costs = offer.cost.iter().zip(&amounts);
            if costs.all(|((colour, _), &amount)| u64::from(amount) <= keys_of(supply, colour)) {
                totals.push(amounts.iter().copied().map(u64::from).sum());
            }
            list.amounts.push(amounts);
        }
        Ok(totals.into_iter().min())
    }

    /// Sets how often each offer can be bought: as often as its lowest prices fit into the supply of each colour.
    fn count_purchases(&self, lists: &mut [PriceList], supply: &Supply<'_>) {
        for (offer, list) in self.offers.iter().zip(lists) {
            list.most = offer.max.unwrap_or(u32::MAX);
            for (place, (colour, _)) in offer.cost.iter().enumerate() {
                let mut amounts: Vec<u64> = list.amounts.iter().map(|amounts| amounts[place].into()).collect();
                amounts.sort_unstable();
                list.most = list.most.min(how_many_fit(&amounts, keys_of(supply, colour)));
            }
        }
    }
}

/// How many of these `prices` can be paid in turn with so many `keys`.
fn how_many_fit(prices: &[u64], mut keys: u64) -> u32 {
    let mut count = 0;
    for &price in prices {
        let Some(left) = keys.checked_sub(price) else { break };
        keys = left;
        count += 1;
    }
    count
}

fn keys_of(supply: &Supply<'_>, colour: &str) -> u64 {
    supply.get(colour).copied().unwrap_or(0)
}
