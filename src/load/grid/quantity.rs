//! Amounts of resources, which may have three decimals, read exactly.

use crate::formula::{Rational, decimal};
use crate::load::toml::{Site, Value};
use crate::support::error::Result;
use crate::support::limits;
use crate::support::words::clip;
use crate::text::numbers;

/// An amount, and where it stands.
#[derive(Clone, Copy)]
pub struct WrittenAmount<'a> {
    pub site: Site<'a>,
    pub thousandths: i128,
}

impl<'a> WrittenAmount<'a> {
    /// The amount at `site`, which is at most `limit`.
    pub fn read(site: Site<'a>, limit: i64) -> Result<Self> {
        let (found, thousandths) = match &site.node.value {
            Value::Integer(i64::MAX | i64::MIN) => ("a number this large".to_owned(), None),
            Value::Integer(number) => (format!("the number {number}"), Some(i128::from(*number) * 1000)),
            Value::Float(number) => {
                let digits = digits(site, *number);
                (format!("the number {}", clip(&digits, 40)), thousandths(&digits))
            }
            Value::Text(text) => (format!("the text \"{}\"", clip(text, 40)), quoted(text.trim())),
            _ => ("this".to_owned(), None),
        };
        if let Some(thousandths) = thousandths
            && (0..=i128::from(limit) * 1000).contains(&thousandths)
        {
            return Ok(Self { site, thousandths });
        }
        let remedy = format!("write a number of at least 0, up to the limit of {limit}, with at most three decimals");
        Err(site.error(format!("{found} is not allowed as an amount")).fix(remedy))
    }

    /// Into how many parts a whole one must be cut for this to be a whole number of them.
    pub fn parts(self) -> i64 {
        [1, 10, 100].into_iter().find(|&parts| self.thousandths * i128::from(parts) % 1000 == 0).unwrap_or(1000)
    }

    pub fn in_parts(self, parts: i64) -> i64 {
        (self.thousandths * i128::from(parts) / 1000) as i64
    }
}

/// The factor of a boost, exactly as it is typed.
pub fn factor(site: Site<'_>) -> Result<Rational> {
    let factor = match &site.node.value {
        Value::Integer(number) => Some(i128::from(*number).into()),
        Value::Float(number) => decimal(&number.to_string()),
        Value::Text(text) => quoted(text.trim()).map(|thousandths| Rational::new(thousandths, 1000)),
        _ => None,
    };
    match factor {
        Some(factor) if (Rational::ONE..=i128::from(limits::AMOUNT).into()).contains(&factor) => Ok(factor),
        _ => {
            let remedy = format!("write a factor of at least 1, up to the limit of {}: 1.02 adds 2%", limits::AMOUNT);
            Err(site.error("this is not allowed as a boost").fix(remedy))
        }
    }
}

/// The digits of a double. From 10^12 up a double may lack some of the three decimals, so the file's digits are taken.
fn digits(site: Site<'_>, number: f64) -> String {
    if number >= 1e12
        && let Some(spelling) = site.spelling()
    {
        let digits = spelling.replace(['_', '+'], "");
        if digits.parse() == Ok(number) && !digits.contains(['e', 'E']) {
            return digits;
        }
    }
    // Adding zero turns -0 into 0.
    (number + 0.0).to_string()
}

/// The thousandths in an amount that is written as text. `"1.500"` is refused: to half the world it is fifteen hundred.
fn quoted(text: &str) -> Option<i128> {
    if let Some(whole) = numbers::whole(text) {
        return Some(i128::from(whole) * 1000);
    }
    let may_be_grouped =
        text.split_once('.').is_some_and(|(units, places)| units != "0" && units.len() <= 3 && places.len() == 3);
    if may_be_grouped { None } else { thousandths(text) }
}

/// The thousandths in plain digits with at most three decimals.
fn thousandths(digits: &str) -> Option<i128> {
    let (units, places) = digits.split_once('.').unwrap_or((digits, ""));
    let places = places.trim_end_matches('0');
    let all = format!("{units}{places:0<3}");
    if units.is_empty() || places.len() > 3 || !all.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    all.parse().ok()
}
