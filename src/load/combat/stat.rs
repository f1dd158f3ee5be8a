//! Stats as people write them.

use crate::error::{Error, Result};
use crate::hero::Distribution;
use crate::hero::formula::{Number, Stat, decimal};
use crate::hero::turn::{Amounts, percent_of};
use crate::limits;
use crate::load::common::things::dice;
use crate::load::text::numbers::whole;
use crate::words::{is_minus, quote};

/// A number, which may be below 0 or have decimals; `true` or `false`; or dice.
pub fn stat(text: &str) -> Result<Stat> {
    let text = text.trim();
    let (sign, unsigned) =
        text.strip_prefix(is_minus).map_or((1, text.trim_start_matches('+')), |unsigned| (-1, unsigned));
    let flag = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
    let number = match (whole(text).or(flag.map(|flag| flag as i64)), unsigned.split_once(['.', ','])) {
        (Some(number), _) => Number::from(i128::from(number)),
        (_, Some((units, places))) if let Some(number) = decimal(&format!("{units}.{places}")) => {
            if places.len() == 3 && units != "0" && (places.ends_with('0') || unsigned.contains(',')) {
                let error = Error::invalid(format!("{} is a different number in different countries", quote(text)));
                return Err(error.fix("write it without a separator for thousands, and without zeros at the end"));
            }
            number * sign
        }
        // A spreadsheet's `1.25E+00`, or JSON's `5e-2`.
        _ if let Some(number) = text.parse::<f64>().ok().and_then(|number| decimal(&number.abs().to_string())) => {
            number * sign
        }
        _ => return dice(text).map(Stat::Dice),
    };
    if number.to_integer().abs() > limits::AMOUNT.into() {
        return Err(Error::invalid(format!("{} is past the limit of ±{}", quote(text), limits::AMOUNT))
            .fix("use a smaller one"));
    }
    Ok(Stat::Number(number))
}

/// An enemy's hit points, at a mode's percentage.
pub fn hit_points(text: &str, percent: u32) -> Result<Amounts> {
    let dice = dice(text)?;
    let (low, high) = dice.sums();
    if high < 1 || high.max(percent_of(high, percent)) > limits::HP || low < -limits::HP {
        return Err(Error::invalid(format!("hit points go from 1 up to the limit of {}", limits::HP))
            .fix("use a number in that range"));
    }
    let sums = Distribution::of(&dice);
    Ok((low..=high).map(|sum| (percent_of(sum.max(1), percent).max(1), sums.chance(sum))).collect())
}
