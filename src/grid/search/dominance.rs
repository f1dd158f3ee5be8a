//! Letting one node stand in for others with the same fleet and no more of anything.
//!
//! Running is forced, so a larger stock is not always better: it can set off a unit that starves a better one. It is
//! only sure to be as good in a resource that nothing consumes, since the same units then run.

use std::cmp::Ordering;

use super::layer::Group;
use crate::grid::model::Model;

/// How many of the nearest nodes are tried as stand-ins, which keeps a large group from taking quadratic time.
const NEIGHBOURS: usize = 256;

/// What becomes of a node when another has at least as much of everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dominance {
    /// The other's span is widened to take it in. No play is lost, but the span may gain positions that no play
    /// reaches, so a result has to be confirmed by a replay.
    Spanned,
    /// It is dropped only if the two agree on every resource that is consumed.
    Strict,
}

/// The nodes of a group that no other stands in for.
pub fn thin(model: &Model, rule: Dominance, brood: &Group) -> Group {
    let Group { fleet, nodes, spans, .. } = brood;
    if nodes.len() == 1 {
        return brood.clone();
    }
    let resources = model.resources();
    let span = |node: usize| &spans[node * 2 * resources..][..2 * resources];
    let must_agree = |resource: usize| rule == Dominance::Strict && model.consumed[resource];
    let packing = Packing::new(resources, spans, must_agree);
    // A node comes after all that could stand in for it, and close to the most alike.
    let mut order: Vec<(u64, usize)> = (0..nodes.len()).map(|node| (packing.key(span(node)), node)).collect();
    order.sort_by(|a, b| {
        b.0.cmp(&a.0).then_with(|| if packing.exact { Ordering::Equal } else { span(b.1).cmp(span(a.1)) })
    });
    let mut group = Group {
        fleet: fleet.clone(),
        nodes: Vec::with_capacity(nodes.len()),
        spans: Vec::with_capacity(spans.len()),
        handicap: 0.0,
    };
    let mut keys = Vec::with_capacity(nodes.len());
    for (key, node) in order {
        let span = span(node);
        let covers = |kept: usize| {
            let mut stocks = group.spans[kept * span.len()..].iter().zip(&span[..resources]).enumerate();
            stocks.all(|(resource, (more, less))| more == less || (more > less && !must_agree(resource)))
        };
        if let Some(kept) = packing.find(&keys, key, covers) {
            let lows = &mut group.spans[kept * span.len() + resources..];
            for (resource, (low, &other)) in lows.iter_mut().zip(&span[resources..]).enumerate() {
                if model.consumed[resource] {
                    *low = other.min(*low);
                }
            }
        } else {
            keys.push(key);
            group.nodes.push(nodes[node]);
            group.spans.extend_from_slice(span);
        }
    }
    group.shrink();
    group
}

/// A group's highest stocks squeezed into 64 bits each, so that one subtraction compares them all. Where they do not
/// fit, low digits are cut off. Either way the keys only find candidates, which are then compared in full.
struct Packing {
    fields: Vec<Field>,
    /// A spare bit above each field, which a subtraction clears if it has to borrow.
    guards: u64,
    /// The fields that must be equal. They are the highest, so that sorting brings equals together.
    agreed: u64,
    exact: bool,
}

struct Field {
    resource: usize,
    least: i64,
    cut: u32,
    shift: u32,
}

impl Packing {
    fn new(resources: usize, spans: &[i64], must_agree: impl Fn(usize) -> bool) -> Self {
        let mut packing = Self { fields: Vec::with_capacity(resources), guards: 0, agreed: 0, exact: true };
        let (mut shift, mut unplaced) = (0, resources as u32);
        for agreed in [false, true] {
            for resource in (0..resources).rev().filter(|&resource| must_agree(resource) == agreed) {
                let stocks = spans.chunks_exact(2 * resources).map(|span| span[resource]);
                let (least, most) =
                    stocks.fold((i64::MAX, 0), |(least, most), stock| (least.min(stock), most.max(stock)));
                let needed = i64::BITS - (most - least).leading_zeros();
                let bits = needed.min((u64::BITS - shift) / unplaced - 1);
                unplaced -= 1;
                packing.exact &= bits == needed;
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

    /// The last of the nearest `keys` that may cover `key` and that `confirm` accepts.
    fn find(&self, keys: &[u64], key: u64, confirm: impl Fn(usize) -> bool) -> Option<usize> {
        let misses = |other: u64| (!((other | self.guards) - key) & self.guards) | ((other ^ key) & self.agreed);
        let mut end = keys.len();
        for chunk in keys.rchunks(16).take(NEIGHBOURS / 16) {
            let start = end - chunk.len();
            // One test of the whole chunk, without branches, clears most of them.
            if chunk.iter().fold(0, |hits, &other| hits | misses(other).wrapping_sub(1) & !misses(other)) >> 63 != 0 {
                let found = (start..end).rev().find(|&index| misses(keys[index]) == 0 && confirm(index));
                if found.is_some() {
                    return found;
                }
            }
            end = start;
        }
        None
    }
}
