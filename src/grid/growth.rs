//! Costs that grow by a factor with each unit, in exact fractions.

use num_traits::{One, ToPrimitive};

use super::Resource;
use super::level::{Amounts, Price, sparse};
use crate::support::numbers::{Fraction, fraction};

/// The binary places to which a power is followed. Its exact digits would grow with every unit.
const PLACES: usize = 192;

/// The cost of each unit in turn: `cost` times `growth` to the number of units before it, rounded up to whole ones. The
/// list ends where a stock could not hold the cost. `growth` is at least 1.
pub fn rising_costs(cost: &[i64], growth: &Fraction, resources: &[Resource]) -> impl Iterator<Item = Price> {
    let first_cost = sparse(cost);
    // The power of `growth` lies from `low` to `high`. Both are in fixed point.
    let one = Fraction::one().to_integer() << PLACES;
    let mut low = one.clone();
    let mut high = one.clone();
    (0..).map_while(move |bought| {
        let mut cost = Price::new();
        for &(resource, amount) in &first_cost {
            let parts = resources[resource].parts;
            let mut whole = ((&low * amount + &one * parts - 1) >> PLACES) / parts;
            let whole_at_most = ((&high * amount + &one * parts - 1) >> PLACES) / parts;
            if whole != whole_at_most {
                // The product is whole, or so nearly whole that only the exact power can tell.
                whole = (growth.pow(bought) * fraction(amount, parts)).ceil().to_integer();
            }
            cost.push((resource, i128::from(ToPrimitive::to_i64(&whole)?) * i128::from(parts)));
        }
        low = &low * growth.numer() / growth.denom();
        high = (&high * growth.numer() + growth.denom() - 1) / growth.denom();
        Some(cost)
    })
}

/// A cost in 64 bits, if it fits.
pub fn narrow(cost: &Price) -> Option<Amounts> {
    cost.iter().map(|&(resource, amount)| Some((resource, amount.try_into().ok()?))).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn costs_are_those_of_exact_powers(cost in prop_oneof![1..3000_i64, Just(160_000)], places in 0..4_u32, percent in 100..300_i64) {
            let parts = 10_i64.pow(places);
            let growth = fraction(percent, 100);
            let resources = [Resource { name: String::new(), start: 0, cap: None, parts }];
            let exact = |bought| ((growth.pow(bought) * fraction(cost, parts)).ceil() * fraction(parts, 1)).to_i64();
            let expected: Vec<i64> = (0..70).map_while(exact).collect();
            let found: Vec<i64> = rising_costs(&[cost], &growth, &resources).take(70).map_while(|cost| narrow(&cost)).map(|cost| cost[0].1).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
