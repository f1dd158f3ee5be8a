//! What the property tests share.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use crate::formula::dice::{Dice, Die, Group, Keep};

thread_local! {
    /// The pruning rules that have fired in the case that this thread is running.
    static FIRED: RefCell<BTreeSet<&'static str>> = const { RefCell::new(BTreeSet::new()) };
}

/// A rule must fire in at least one case in so many.
const RAREST: u32 = 100;

/// A seeded run of `cases` cases. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give a longer or a different one.
pub fn seeded(cases: u32) -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if std::env::var_os("PROPTEST_RNG_SEED").is_none() {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// Every instruction set that can be chosen on this processor.
pub fn instruction_sets() -> [pulp::Arch; 2] {
    [pulp::Arch::Scalar, pulp::Arch::new()]
}

pub fn note_fired(rule: &'static str) {
    FIRED.with_borrow_mut(|fired| fired.insert(rule));
}

/// Runs a seeded property test, and prints the share of its cases in which each pruning rule fired. It fails if one of
/// `rules` hardly ever fires, since the test then says nothing about that rule.
pub fn check_pruning<S: Strategy>(cases: u32, rules: &[&str], levels: &S, test: impl Fn(S::Value) -> TestCaseResult) {
    let counts = RefCell::new(BTreeMap::<&str, u32>::new());
    let total = Cell::new(0);
    let result = TestRunner::new(seeded(cases)).run(levels, |level| {
        FIRED.take();
        test(level)?;
        total.set(total.get() + 1);
        for rule in FIRED.take() {
            *counts.borrow_mut().entry(rule).or_default() += 1;
        }
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }
    let counts = counts.into_inner();
    let total = total.get();
    for (rule, count) in &counts {
        println!("{count:>6} of {total}: {rule}");
    }
    for rule in rules {
        let count = counts.get(rule).copied().unwrap_or(0);
        assert!(count * RAREST >= total, "`{rule}` fired in only {count} of {total} cases");
    }
}

/// Small groups of dice, of every sort.
pub fn groups() -> impl Strategy<Value = Group> {
    let plain = (1..=4_u32, (1..=5_u32).prop_map(Die::Plain));
    let exploding = (1..=2_u32, (2..=3_u32).prop_map(Die::Exploding));
    let dice = prop_oneof![3 => plain, 1 => (1..=3_u32, Just(Die::Fudge)), 1 => exploding];
    (dice, 1..=3_u32, any::<bool>(), prop::bool::weighted(0.2)).prop_map(|((count, die), kept, is_high, subtracted)| {
        let some = if is_high { Keep::Highest(kept) } else { Keep::Lowest(kept) };
        Group { count, die, keep: if kept < count { some } else { Keep::All }, subtracted }
    })
}

/// The chance of each sum of `dice`, from a list of all the ways that each group can fall.
pub fn dice_throws(dice: &Dice) -> BTreeMap<i64, f64> {
    let mut sums = BTreeMap::from([(dice.bonus, 1.0)]);
    for group in &dice.groups {
        let values = match group.die {
            Die::Plain(faces) => die_throws(faces, 0),
            Die::Fudge => [-1, 0, 1].map(|face| (face, 1.0 / 3.0)).into(),
            Die::Exploding(faces) => die_throws(faces, 20),
        };
        let mut throws = vec![(Vec::new(), 1.0)];
        for _ in 0..group.count {
            for (throw, chance) in std::mem::take(&mut throws) {
                throws.extend(values.iter().map(|&(value, share)| ([&throw[..], &[value]].concat(), chance * share)));
            }
        }
        let earlier = std::mem::take(&mut sums);
        for (mut throw, chance) in throws {
            throw.sort_unstable();
            let kept: i64 = match group.keep {
                Keep::All => throw.iter().sum(),
                Keep::Highest(kept) => throw.iter().rev().take(kept as usize).sum(),
                Keep::Lowest(kept) => throw.iter().take(kept as usize).sum(),
            };
            for (sum, share) in &earlier {
                *sums.entry(if group.subtracted { sum - kept } else { sum + kept }).or_insert(0.0) += chance * share;
            }
        }
    }
    sums
}

/// The values of a die that is rolled again on its top face, at most `again` times.
fn die_throws(faces: u32, again: u32) -> Vec<(i64, f64)> {
    let share = 1.0 / f64::from(faces);
    let after_top = if again == 0 { vec![(0, 1.0)] } else { die_throws(faces, again - 1) };
    let top = after_top.into_iter().map(|(more, chance)| (i64::from(faces) + more, chance * share));
    (1..faces).map(|face| (face.into(), share)).chain(top).collect()
}
