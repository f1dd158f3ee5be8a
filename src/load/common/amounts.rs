//! The limits on bare amounts.

use crate::error::{Error, Result};
use crate::limits;

/// A bare number in a list of encounters or in a map.
#[inline]
pub fn amount(number: i64) -> Result<i32> {
    if number.unsigned_abs() <= limits::AMOUNT as u64 {
        return Ok(number as i32);
    }
    Err(Error::invalid(format!("this amount is past the limit of ±{}", limits::AMOUNT)).fix("use a smaller one"))
}

/// Refuses a level whose changes to energy or health could add up to more than a grant can hold.
pub fn check_total(changes: impl Iterator<Item = i64>) -> Result<()> {
    if changes.map(|change| i128::from(change.abs())).sum::<i128>() < limits::GRANT.into() {
        return Ok(());
    }
    Err(Error::invalid(format!("the amounts in this level add up past the limit of {}", limits::GRANT))
        .fix("use smaller ones"))
}
