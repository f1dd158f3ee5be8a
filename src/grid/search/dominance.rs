//! Letting one node stand in for others with the same fleet and no more of anything.
//!
//! Running is forced, so a larger stock is not always better: it can set off a unit that starves a better one. It is
//! only sure to be as good in a resource that nothing consumes, since the same units then run.

use super::layer::{Group, Node};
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
pub fn thin(model: &Model, rule: Dominance, fleet: &[i64], nodes: &[Node], spans: &[i64]) -> Group {
    let resources = model.resources();
    let width = 2 * resources;
    let mut order: Vec<usize> = (0..nodes.len()).collect();
    let high = |node: usize| &spans[node * width..][..resources];
    let consumed = |stocks| consumed_stocks(model, stocks);
    // A node comes after all that could stand in for it, and close to the most alike.
    if rule == Dominance::Strict {
        order.sort_by(|&a, &b| consumed(high(b)).cmp(consumed(high(a))).then_with(|| high(b).cmp(high(a))));
    } else {
        order.sort_by(|&a, &b| high(b).cmp(high(a)));
    }
    let mut group = Group { fleet: fleet.to_vec(), ..Group::default() };
    let mut alike_from = 0;
    for (rank, &node) in order.iter().enumerate() {
        if rule == Dominance::Strict && rank > 0 && consumed(high(order[rank - 1])).ne(consumed(high(node))) {
            alike_from = group.spans.len();
        }
        let span = &spans[node * width..][..width];
        let mut kept = group.spans[alike_from..].rchunks_exact_mut(width).take(NEIGHBOURS);
        match kept.find(|kept| kept.iter().zip(high(node)).all(|(more, less)| more >= less)) {
            Some(kept) if rule == Dominance::Spanned => {
                for (low, &other) in kept[resources..].iter_mut().zip(&span[resources..]) {
                    *low = other.min(*low);
                }
            }
            Some(_) => {}
            None => {
                group.nodes.push(nodes[node]);
                group.spans.extend_from_slice(span);
            }
        }
    }
    group
}

fn consumed_stocks<'a>(model: &'a Model, stocks: &'a [i64]) -> impl Iterator<Item = i64> {
    stocks.iter().zip(&model.consumed).filter(|(_, consumed)| **consumed).map(|(stock, _)| *stock)
}
