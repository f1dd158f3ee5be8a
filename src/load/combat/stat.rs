//! Hit points and stats, as people write them.

use crate::formula::{Dice, Rational, Stat, decimal};
use crate::hero::turn::percent_of;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{is_minus, quote};
use crate::text::numbers::{dice, fraction, percentage, whole};

/// Reads an enemy's hit points. They must be within the limit both as they are and at a mode's `percent`.
pub fn hit_points(text: &str, percent: u32) -> Result<Dice> {
    let dice = dice(text)?;
    let (lowest, highest) = dice.sums();
    if highest < 1 || highest.max(percent_of(highest, percent)) > limits::HP || lowest < -limits::HP {
        let cause = format!("hit points go from 1 up to the limit of {}", limits::HP);
        return Err(Error::invalid(cause).fix("use a number in that range"));
    }
    Ok(dice)
}

/// Reads a stat. It is dice, `true` or `false`, or a number, which may be below 0, have decimals, or be
/// written as `85%` or `3/4`.
pub fn stat(text: &str) -> Result<Stat> {
    let text = text.trim();
    let Some(number) = number(text)? else { return dice(text).map(Stat::Dice) };
    if number.to_integer().abs() > limits::AMOUNT.into() {
        let cause = format!("{} is past the limit of ±{}", quote(text), limits::AMOUNT);
        return Err(Error::invalid(cause).fix("use a smaller one"));
    }
    Ok(Stat::Number(number))
}

/// `None` if `text` is no number, and an error if it could be either of two.
fn number(text: &str) -> Result<Option<Rational>> {
    if let Some(number) = whole(text) {
        return Ok(Some(i128::from(number).into()));
    }
    if let Some((above, below)) = fraction(text) {
        return Ok(Some(Rational::new(above.into(), below.into())));
    }
    if let Some(percent) = percentage(text) {
        return Ok(number(percent)?.map(|percent| percent / 100));
    }
    if text.eq_ignore_ascii_case("false") {
        return Ok(Some(Rational::ZERO));
    }
    if text.eq_ignore_ascii_case("true") {
        return Ok(Some(Rational::ONE));
    }
    let (sign, unsigned) = match text.strip_prefix(is_minus) {
        Some(unsigned) => (-1, unsigned),
        None => (1, text.trim_start_matches('+')),
    };
    if let Some((units, places)) = unsigned.split_once(['.', ','])
        && let Some(number) = decimal(&format!("{units}.{places}"))
    {
        let may_be_thousands = places.len() == 3 && units != "0" && (places.ends_with('0') || unsigned.contains(','));
        if may_be_thousands {
            let error = Error::invalid(format!("{} is a different number in different countries", quote(text)));
            return Err(error.fix("write it without a separator for thousands, and without zeros at the end"));
        }
        return Ok(Some(number * sign));
    }
    // This reads a spreadsheet's `1.25E+00`, and JSON's `5e-2`.
    let Ok(scientific) = text.parse::<f64>() else { return Ok(None) };
    Ok(decimal(&scientific.abs().to_string()).map(|number| number * sign))
}
