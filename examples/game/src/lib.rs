//! Game code that knows, at compile time, what its levels ask of the player.

include!(concat!(env!("OUT_DIR"), "/levels.rs"));

/// The tip shown at the crypt's door.
pub fn crypt_tip(health: i64) -> &'static str {
    if health < CRYPT_REQUIRED { "Rest first: no path through is survivable." } else { "There is a way through." }
}

#[test]
fn the_constants_are_the_computed_numbers() {
    assert_eq!((ROAD_REQUIRED, CRYPT_REQUIRED), (20, 7));
    assert_eq!((LEVEL_01_MEADOW_REQUIRED, MINE_MOST_IN_3, MINE_MOST_IN_6), (5, 3, 9));
    assert_ne!(crypt_tip(6), crypt_tip(7));
}
