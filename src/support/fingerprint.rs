//! A stand-in for a value, to tell whether it has been met before.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Wide enough that two values never share one by chance.
pub fn fingerprint(value: &impl Hash) -> u128 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let half = hasher.finish();
    hasher.write_u8(0);
    u128::from(half) << 64 | u128::from(hasher.finish())
}
