//! Builds small levels and solves them one at a time, as a level generator does. `library.py` times it.

use calibra::Level;

fn main() -> Result<(), calibra::Error> {
    let (mut seed, mut total) = (1_u64, 0);
    let mut amount = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as i64 % 16 - 10
    };
    for index in 0..100_000 {
        let level = if index % 2 == 0 {
            Level::energy("run", 2, [(); 12].map(|()| amount())).set("energy", 20)
        } else {
            Level::dungeon("room", [(); 5].map(|()| [(); 5].map(|()| amount()))).set("health", 20)
        };
        total += level.solve()?.required.unwrap_or(0);
    }
    println!("{total}");
    Ok(())
}
