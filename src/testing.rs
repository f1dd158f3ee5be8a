//! What the property tests share.

use proptest::test_runner::{Config, RngSeed};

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
