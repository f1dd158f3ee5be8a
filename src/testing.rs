//! What the property tests share.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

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
