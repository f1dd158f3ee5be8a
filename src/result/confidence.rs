//! The least energy or health whose win chance reaches a confidence.
//!
//! More energy never hurts, so each chance that is worked out narrows the range. The next energy to try is where the
//! line through the last two reaches the confidence, on a scale on which the chance of a sum of dice is nearly straight.

use std::hash::{Hash, Hasher};

/// The win chance that what is required must secure. 1 is the worst dice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence(pub f64);

impl Hash for Confidence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// The last digits of a chance are rounding: an even chance is exactly a half.
pub fn reaches(chance: f64, confidence: f64) -> bool {
    chance >= confidence * (1.0 - 1e-12)
}

/// The least energy above `lost` whose chance is at least `confidence`, unless `chance` cannot tell. `guess` is above
/// `lost`, and `certain`, if there is one, is known to do.
pub fn least_grant(
    confidence: f64,
    mut lost: i64,
    certain: Option<i64>,
    guess: i64,
    chance: impl Fn(i64) -> Option<f64>,
) -> Option<i64> {
    let (mut won, mut energy, mut previous) = (certain.unwrap_or(i64::MAX), guess, None);
    // The least energy that is too large to work out.
    let mut too_large = i64::MAX;
    for tried in 0.. {
        let end = won.min(too_large);
        if end - lost <= 1 {
            break;
        }
        energy = energy.clamp(lost + 1, end - 1);
        let Some(found) = chance(energy) else {
            (too_large, energy) = (energy, lost.midpoint(energy));
            // Closing in on the limit would take the longest chances there are.
            if too_large - lost < too_large / 4 {
                break;
            }
            continue;
        };
        *if reaches(found, confidence) { &mut won } else { &mut lost } = energy;
        let here = (1e-11..1.0 - 1e-11).contains(&found).then(|| (energy as f64, straightened(found)));
        let aim = here.zip(previous).map(|((x, y), (before, below)): (_, (f64, f64))| {
            x + (straightened(confidence) - y) * (x - before) / (y - below)
        });
        previous = here.or(previous);
        energy = match aim.filter(|aim| aim.is_finite() && tried < 8) {
            Some(aim) => (aim.ceil() as i64).min(energy * 2),
            None if here.is_some() && tried == 0 => energy + (energy / 8 + 1) * if energy == won { -1 } else { 1 },
            None => lost.midpoint(won.min(too_large)).min(lost.saturating_mul(2)),
        };
    }
    (won - lost <= 1).then_some(won)
}

/// Near the normal distribution's quantile, up to a factor.
fn straightened(chance: f64) -> f64 {
    (-(1.0 - chance).ln()).sqrt() - (-chance.ln()).sqrt()
}
