//! Every order in which rolls of initiative can put some units, with its chance.

use std::cmp::Reverse;

use crate::battle::rulebook::{Table, TableId, Tables};
use crate::battle::state::UnitId;

/// That is all the orders of seven units.
const MOST_ORDERS: usize = 5040;
/// Rough nanoseconds for one listing, which no time limit can interrupt.
const MOST_WORK: usize = 200_000_000;

pub struct Order {
    /// The first to act comes first.
    pub units: Vec<UnitId>,
    pub chance: f64,
}

/// A roll and who made it. The greater acts first.
type Initiative = (i64, Reverse<UnitId>);

/// Gives nothing if there are too many. It adds the rough nanoseconds that it takes to `work`.
pub fn orders(rolls: &[(UnitId, TableId)], tables: &Tables, work: &mut usize) -> Option<Vec<Order>> {
    let rolls: Vec<(UnitId, &Table)> = rolls.iter().map(|&(unit, table)| (unit, &tables[table])).collect();
    let mut listing = Listing { start: Vec::new(), orders: Vec::new(), work };
    listing.extend(&[((i64::MAX, Reverse(0)), 1.0)], &rolls);
    (!listing.is_too_large()).then_some(listing.orders)
}

struct Listing<'a> {
    /// The units that have been placed.
    start: Vec<UnitId>,
    orders: Vec<Order>,
    work: &'a mut usize,
}

impl Listing<'_> {
    fn is_too_large(&self) -> bool {
        self.orders.len() > MOST_ORDERS || *self.work > MOST_WORK
    }

    /// `last` has each roll of the unit that was placed last, the highest first, with the chance that it is rolled and
    /// that the start is in order.
    fn extend(&mut self, last: &[(Initiative, f64)], rest: &[(UnitId, &Table)]) {
        if rest.is_empty() {
            let chance = last.iter().map(|(_, chance)| chance).sum();
            self.orders.push(Order { units: self.start.clone(), chance });
        }
        for (place, &(unit, table)) in rest.iter().enumerate() {
            if self.is_too_large() {
                return;
            }
            let mut others = rest.to_vec();
            others.remove(place);
            let to_beat = others.iter().map(|&(other, table)| (table.least(), Reverse(other))).max();
            let next = rolls_between(last, to_beat, unit, table);
            *self.work += 100 + 5 * (last.len() + table.values.len());
            if !next.is_empty() {
                self.start.push(unit);
                self.extend(&next, &others);
                self.start.pop();
            }
        }
    }
}

/// The rolls of a unit that can come after the `last` and that are above `to_beat`, in the form of `last`.
fn rolls_between(
    last: &[(Initiative, f64)],
    to_beat: Option<Initiative>,
    unit: UnitId,
    table: &Table,
) -> Vec<(Initiative, f64)> {
    let mut rolls = Vec::new();
    let mut higher = 0;
    let mut chance_of_higher = 0.0;
    for (&value, &chance) in table.values.iter().zip(&table.chances).rev() {
        let initiative = (value, Reverse(unit));
        while higher < last.len() && last[higher].0 > initiative {
            chance_of_higher += last[higher].1;
            higher += 1;
        }
        if higher > 0 && Some(initiative) > to_beat {
            rolls.push((initiative, chance * chance_of_higher));
        }
    }
    rolls
}
