//! Dropping a position when another with the same fleet is sure to do as well.
//!
//! Running is forced, so a larger stock is not always better: it can set off a unit that starves a better one. But
//! take two positions that differ only in [harmless](crate::grid::structure::harmless) resources, one with at least as
//! much of each. Under the same activations the richer can pay for whatever the poorer can, and ends with no less.

use super::layer::Group;
use crate::grid::model::Model;
use crate::pruning::fired;

/// How many of the nearest nodes are tried as stand-ins, which keeps a large group from taking quadratic time.
const NEIGHBOURS: usize = 128;

/// The nodes of a group that no other stands in for.
pub fn thin(model: &Model, brood: &Group) -> Group {
    if brood.nodes.len() == 1 {
        return brood.clone();
    }
    let stocks = |node: usize| &brood.stocks[node * model.resources()..][..model.resources()];
    let covers = |richer: usize, poorer: usize| {
        let mut pairs = stocks(richer).iter().zip(stocks(poorer)).zip(&model.harmless);
        pairs.all(|((more, less), &harmless)| more == less || (more > less && harmless))
    };
    let packing = Packing::new(model, &brood.stocks);
    let mut order: Vec<(u64, usize)> = (0..brood.nodes.len()).map(|node| (packing.key(stocks(node)), node)).collect();
    // A node comes after all that could stand in for it, and close to the most alike.
    order.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| stocks(b.1).cmp(stocks(a.1))));
    let mut kept: Vec<(u64, usize)> = Vec::with_capacity(order.len());
    for (key, node) in order {
        let mut alike = kept.iter().rev().take(NEIGHBOURS).take_while(|&&(other, _)| packing.agree(other, key));
        if alike.any(|&(other, richer)| packing.at_least(other, key) && covers(richer, node)) {
            fired("minutes: another position is as good");
        } else {
            kept.push((key, node));
        }
    }
    let mut group = Group { fleet: brood.fleet.clone(), ..Group::default() };
    group.nodes = kept.iter().map(|&(_, node)| brood.nodes[node]).collect();
    group.stocks.reserve_exact(kept.len() * model.resources());
    for &(_, node) in &kept {
        group.stocks.extend_from_slice(stocks(node));
    }
    group
}

/// A group's stocks squeezed into 64 bits each, so that one subtraction compares them all. Where they do not
/// fit, low digits are cut off. Either way the keys only find candidates, which are then compared in full.
struct Packing {
    fields: Vec<Field>,
    /// A spare bit above each field, which a subtraction clears if it has to borrow.
    guards: u64,
    /// The fields that must be equal. They are the highest, so that sorting brings equals together.
    agreed: u64,
}

struct Field {
    resource: usize,
    least: i64,
    cut: u32,
    shift: u32,
}

impl Packing {
    fn new(model: &Model, stocks: &[i64]) -> Self {
        let resources = model.resources();
        let mut packing = Self { fields: Vec::with_capacity(resources), guards: 0, agreed: 0 };
        let (mut shift, mut unplaced) = (0, resources as u32);
        for agreed in [false, true] {
            for resource in (0..resources).rev().filter(|&resource| model.harmless[resource] != agreed) {
                let stocks = stocks.chunks_exact(resources).map(|stocks| stocks[resource]);
                let (least, most) =
                    stocks.fold((i64::MAX, 0), |(least, most), stock| (least.min(stock), most.max(stock)));
                let needed = i64::BITS - (most - least).leading_zeros();
                let bits = needed.min((u64::BITS - shift) / unplaced - 1);
                unplaced -= 1;

                if bits > 0 {
                    packing.fields.push(Field { resource, least, cut: needed - bits, shift });
                    packing.guards |= 1 << (shift + bits);
                    packing.agreed |= if agreed { ((1 << bits) - 1) << shift } else { 0 };
                    shift += bits + 1;
                }
            }
        }
        packing
    }

    fn key(&self, stocks: &[i64]) -> u64 {
        let bits = |field: &Field| ((stocks[field.resource] - field.least) as u64 >> field.cut) << field.shift;
        self.fields.iter().map(bits).sum()
    }

    fn agree(&self, key: u64, other: u64) -> bool {
        (key ^ other) & self.agreed == 0
    }

    fn at_least(&self, key: u64, other: u64) -> bool {
        ((key | self.guards) - other) & self.guards == self.guards
    }
}
