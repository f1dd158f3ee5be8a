//! Any text as a formula gives a result or an error about the input, and never a fault in calibra.

#![no_main]

use calibra::{ErrorKind, Level};

libfuzzer_sys::fuzz_target!(|formula: &str| {
    // The formula is worked out in full, and its value only decides a hit, so that the fight stays small.
    let level = Level::from_toml(
        "duel",
        "kind = 'energy'\nlives = 1\nencounters = ['foe']\nheroes.hero.x = 1.5\nthings.foe = { hp = 2, x = 'd4-2' }
         combat.roll = 'd3'\ncombat.damage = 'max(1, a.x)'",
    );
    if let Err(error) = level.set("combat.hit", format!("'''{formula}'''")).solve() {
        assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
    }
});
