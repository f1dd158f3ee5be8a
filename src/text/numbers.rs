//! Numbers as people write them.

use crate::formula::Dice;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::is_minus;

/// A whole number, which may have a `+`, a typeset minus sign, zeros after a decimal point, or a spreadsheet's `E+06`.
///
/// `1.000` is not read: to half the world it is a thousand. A number too large for 64 bits is read as the largest,
/// which is past every limit.
pub fn whole(text: &str) -> Option<i64> {
    let text = text.trim();
    let (sign, unsigned) = match text.strip_prefix(is_minus) {
        Some(unsigned) => (-1, unsigned),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    if let Some((mantissa, exponent)) = unsigned.split_once("E+").or_else(|| unsigned.split_once("e+")) {
        return scientific(mantissa, exponent.parse::<u8>().ok()?.into()).map(|number| sign * number);
    }
    let (digits, zeros) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_whole = !digits.is_empty()
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && zeros.bytes().all(|byte| byte == b'0')
        && (zeros.len() != 3 || digits == "0");
    is_whole.then(|| sign * digits.parse().unwrap_or(i64::MAX))
}

/// `mantissa` × 10 to the `exponent`, if that is whole.
fn scientific(mantissa: &str, exponent: usize) -> Option<i64> {
    let (units, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let places = places.trim_end_matches('0');
    let digits = format!("{units}{places:0<exponent$}");
    let is_whole = !units.is_empty() && places.len() <= exponent && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_whole.then(|| digits.parse().unwrap_or(i64::MAX))
}

/// The units, the point or comma, and the places of a number such as `-1,25`.
pub fn decimal_parts(text: &str) -> Option<(&str, char, &str)> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (units, places) = text.split_once(['.', ','])?;
    let mark = if text.contains(',') { ',' } else { '.' };
    (is_digits(units.trim_start_matches(is_minus)) && is_digits(places)).then_some((units, mark, places))
}

/// Whether the mark in a number such as `1,250` could also stand between thousands.
pub fn may_be_thousands(units: &str, places: &str) -> bool {
    places.len() == 3 && units.trim_start_matches(is_minus) != "0"
}

/// The two numbers of a fraction such as `3/4` or `-1 / 8`.
pub fn fraction(text: &str) -> Option<(i64, i64)> {
    let (above, below) = text.split_once('/')?;
    Some((whole(above)?, whole(below).filter(|&below| below > 0)?))
}

/// The number of a percentage such as `85%`.
pub fn percentage(text: &str) -> Option<&str> {
    let number = text.trim().strip_suffix('%')?.trim_end();
    number.ends_with(|c: char| c.is_ascii_digit()).then_some(number)
}

/// A number that has decimals, as a sheet of decimal commas must have it to be read back.
pub fn with_decimal_comma(text: &str) -> Option<String> {
    let (units, _, places) = decimal_parts(text)?;
    Some(match places.trim_end_matches('0') {
        "" => units.to_owned(),
        places if may_be_thousands(units, places) => format!("{units},{places}0"),
        places => format!("{units},{places}"),
    })
}

/// A bare number in a list of encounters or in a map.
#[inline]
pub fn amount(number: i64) -> Result<i32> {
    if number.unsigned_abs() <= limits::AMOUNT as u64 {
        return Ok(number as i32);
    }
    Err(Error::invalid(format!("this amount is past the limit of ±{}", limits::AMOUNT)).fix("use a smaller one"))
}

/// Dice, or a fixed amount in any spelling of a whole number.
pub fn dice(text: &str) -> Result<Dice> {
    whole(text).map_or_else(|| text.parse(), |number| number.to_string().parse())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_people_write_them() {
        assert_eq!(["+5", "−5", " 5.0 ", "5.00", "007"].map(whole), [5, -5, 5, 5, 7].map(Some));
        assert_eq!(
            ["-2.50E+01", "1e+9", "3E+00", "1.25E+01"].map(whole),
            [Some(-25), Some(1_000_000_000), Some(3), None]
        );
        assert_eq!(["1.000", "1,000", "5.5", "--5", "", "-", "5 5"].map(whole), [None; 7]);
    }
}
