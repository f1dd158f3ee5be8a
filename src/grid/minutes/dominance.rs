//! Dropping a position when another with the same fleet is sure to do as well.
//!
//! Running is forced, so a larger stock is not always better: it can set off a unit that starves a better one. But
//! take two positions that differ only in [harmless](crate::grid::structure::harmless) resources, one with at least as
//! much of each. Under the same activations the richer can pay for whatever the poorer can, and ends with no less.

use super::layer::Group;
use crate::grid::model::Model;
use crate::support::pruning::fired;

/// A node is compared with only so many of the nearest others, which keeps a large group from taking quadratic time.
const NEIGHBOURS: usize = 128;

/// The nodes of a group that no other is found to dominate.
pub fn undominated(model: &Model, group: &Group) -> Group {
    if group.nodes.len() == 1 {
        return group.clone();
    }
    let stocks = |node: usize| &group.stocks[node * model.resources()..][..model.resources()];
    let packing = Packing::new(model, &group.stocks);
    let mut order: Vec<(u64, usize)> = (0..group.nodes.len()).map(|node| (packing.key(stocks(node)), node)).collect();
    // A node comes after all that could dominate it, and close to the most alike.
    order.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| stocks(b.1).cmp(stocks(a.1))));
    let mut kept: Vec<(u64, usize)> = Vec::with_capacity(order.len());
    for (key, node) in order {
        let mut alike = kept.iter().rev().take(NEIGHBOURS).take_while(|&&(other, _)| packing.agree(other, key));
        let is_dominated = alike.any(|&(other_key, other)| {
            packing.at_least(other_key, key) && dominates(model, stocks(other), stocks(node))
        });
        if is_dominated {
            fired("minutes: another position is as good");
        } else {
            kept.push((key, node));
        }
    }
    let mut survivors = Group { fleet: group.fleet.clone(), ..Group::default() };
    survivors.nodes = kept.iter().map(|&(_, node)| group.nodes[node]).collect();
    survivors.stocks.reserve_exact(kept.len() * model.resources());
    for &(_, node) in &kept {
        survivors.stocks.extend_from_slice(stocks(node));
    }
    survivors
}

/// Whether `richer` has no less of each harmless resource, and the same of the others.
#[inline]
fn dominates(model: &Model, richer: &[i64], poorer: &[i64]) -> bool {
    let mut pairs = richer.iter().zip(poorer).zip(&model.harmless);
    pairs.all(|((more, less), &harmless)| more == less || (more > less && harmless))
}

/// A group's stocks squeezed into 64 bits each, so that one subtraction compares them all. Where they do not
/// fit, low digits are cut off. Either way the keys only find candidates, which are then compared in full.
struct Packing {
    fields: Vec<Field>,
    /// A spare bit above each field, which a subtraction clears if it has to borrow.
    guards: u64,
    /// The bits of the fields that must be equal. They are the highest, so that sorting brings equals together.
    must_agree: u64,
}

/// The place of one resource in a key.
struct Field {
    resource: usize,
    /// The field holds what a stock has above the group's least.
    least: i64,
    /// The number of low bits that are cut off.
    cut: u32,
    shift: u32,
}

impl Packing {
    fn new(model: &Model, stocks: &[i64]) -> Self {
        let resources = model.resources();
        let mut packing = Self { fields: Vec::with_capacity(resources), guards: 0, must_agree: 0 };
        let mut shift = 0;
        let mut unplaced = resources as u32;
        for is_harmless in [true, false] {
            for resource in (0..resources).rev().filter(|&resource| model.harmless[resource] == is_harmless) {
                let (least, most) = range(stocks.chunks_exact(resources).map(|stocks| stocks[resource]));
                let needed = i64::BITS - (most - least).leading_zeros();
                let bits = needed.min((u64::BITS - shift) / unplaced - 1);
                unplaced -= 1;
                if bits == 0 {
                    continue;
                }
                packing.fields.push(Field { resource, least, cut: needed - bits, shift });
                packing.guards |= 1 << (shift + bits);
                if !is_harmless {
                    packing.must_agree |= ((1 << bits) - 1) << shift;
                }
                shift += bits + 1;
            }
        }
        packing
    }

    fn key(&self, stocks: &[i64]) -> u64 {
        let bits = |field: &Field| ((stocks[field.resource] - field.least) as u64 >> field.cut) << field.shift;
        self.fields.iter().map(bits).sum()
    }

    fn agree(&self, key: u64, other: u64) -> bool {
        (key ^ other) & self.must_agree == 0
    }

    /// Whether every field of `key` is at least that of `other`.
    fn at_least(&self, key: u64, other: u64) -> bool {
        ((key | self.guards) - other) & self.guards == self.guards
    }
}

/// The least and the most of some stocks.
fn range(stocks: impl Iterator<Item = i64>) -> (i64, i64) {
    stocks.fold((i64::MAX, 0), |(least, most), stock| (least.min(stock), most.max(stock)))
}
