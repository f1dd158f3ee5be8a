//! The search for the least grant whose win chance reaches a confidence.
//!
//! A larger grant never hurts, so each chance that is worked out narrows the range. The next grant to try comes from
//! the secant method: it is where the line through the last two chances reaches the confidence. The line is drawn on a
//! scale on which the chance of a sum of dice is nearly straight. Where that does not help, the range is halved.

use std::hash::{Hash, Hasher};

/// After so many tries, the search only halves its range.
const SECANT_STEPS: usize = 8;
/// A chance this close to 0 or 1 is too flat to draw a line through.
const FLAT: f64 = 1e-11;

/// The win chance that the required grant must secure. A confidence of 1 asks for a win under the worst dice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence(pub f64);

impl Hash for Confidence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// Whether `chance` is at least `confidence`, but for rounding in its last digits.
pub fn reaches(chance: f64, confidence: f64) -> bool {
    chance >= confidence * (1.0 - 1e-12)
}

/// The least grant above `lost` whose chance reaches `confidence`.
///
/// `certain` is a grant that is known to be enough, if there is one. `guess` is the first to try. `chance` gives `None`
/// for a grant that is too large to work out, and so does the search if the answer lies among those.
/// An error from `chance` ends the search.
pub fn try_least_grant<E>(
    confidence: f64,
    lost: i64,
    certain: Option<i64>,
    guess: i64,
    mut chance: impl FnMut(i64) -> Result<Option<f64>, E>,
) -> Result<Option<i64>, E> {
    let mut search =
        Bracket { confidence, lost, won: certain.unwrap_or(i64::MAX), too_large: i64::MAX, previous: None };
    let mut grant = guess;
    let mut tries = 0;
    while search.end() - search.lost > 1 {
        grant = grant.clamp(search.lost + 1, search.end() - 1);
        if let Some(found) = chance(grant)? {
            grant = search.narrow(grant, found, tries);
        } else {
            search.too_large = grant;
            // The chances just below the limit on size are the slowest of all, so the search does not close in on it.
            if grant - search.lost < grant / 4 {
                break;
            }
            grant = search.lost.midpoint(grant);
        }
        tries += 1;
    }
    Ok((search.won - search.lost <= 1).then_some(search.won))
}

/// What the search knows so far.
struct Bracket {
    confidence: f64,
    /// The greatest grant that is not enough.
    lost: i64,
    /// The least grant that is enough.
    won: i64,
    /// The least grant whose chance is too large to work out.
    too_large: i64,
    /// The last grant whose chance was not flat, with that chance straightened.
    previous: Option<(f64, f64)>,
}

impl Bracket {
    /// Only grants below this are worth trying.
    fn end(&self) -> i64 {
        self.won.min(self.too_large)
    }

    /// Takes in the `chance` with `grant`, which was found after so many `tries`. Gives the next grant to try.
    fn narrow(&mut self, grant: i64, chance: f64, tries: usize) -> i64 {
        let is_enough = reaches(chance, self.confidence);
        if is_enough {
            self.won = grant;
        } else {
            self.lost = grant;
        }
        if (FLAT..1.0 - FLAT).contains(&chance) {
            let x = grant as f64;
            let y = straightened(chance);
            if let Some((previous_x, previous_y)) = self.previous.replace((x, y)) {
                let aim = x + (straightened(self.confidence) - y) * (x - previous_x) / (y - previous_y);
                if aim.is_finite() && tries < SECANT_STEPS {
                    return (aim.ceil() as i64).min(grant * 2);
                }
            }
            // A line needs a second point nearby.
            if tries == 0 {
                let step = grant / 8 + 1;
                return if is_enough { grant - step } else { grant + step };
            }
        }
        // Large grants are slow to try, so the next is at most twice one that is not enough.
        self.lost.midpoint(self.end()).min(self.lost.saturating_mul(2))
    }
}

/// Roughly the normal distribution's quantile, up to a factor.
fn straightened(chance: f64) -> f64 {
    (-(1.0 - chance).ln()).sqrt() - (-chance.ln()).sqrt()
}
