//! The range of a slider. It moves a number, or the last number of some dice: the 8 of `d8`, or the 3 of `2d6+3`.

use crate::formula::Dice;

/// A slider has fewer steps than this.
const MOST_STEPS: i64 = 400;
/// A number with more digits than this is only typed.
const MOST_DIGITS: usize = 15;

/// Its numbers are counted in the last decimal place, so 1.15 is 115.
#[derive(Debug, PartialEq, Eq)]
pub struct Scale {
    /// The text on each side of the number.
    pub before: String,
    pub after: String,
    decimals: usize,
    pub position: i64,
    pub low: i64,
    pub high: i64,
    pub step: i64,
}

impl Scale {
    /// The scale for a value that is `saved` in its file, and `typed` on the page. It stays as it is while the slider is
    /// dragged, and widens only for a value that is typed beyond its ends.
    pub fn new(saved: &str, typed: &str) -> Option<Self> {
        let Some(around_typed) = Self::around(typed) else { return Self::around(saved) };
        if let Some(mut scale) = Self::around(saved)
            && let Some(position) = scale.position_of(&around_typed)
            && (scale.low..=scale.high).contains(&position)
        {
            scale.position = position;
            return Some(scale);
        }
        Some(around_typed)
    }

    /// Where the number of the `other` scale lies on this one, if it is written alike.
    fn position_of(&self, other: &Self) -> Option<i64> {
        let missing_decimals = self.decimals.checked_sub(other.decimals)?;
        if self.before != other.before || self.after != other.after {
            return None;
        }
        other.position.checked_mul(10_i64.pow(missing_decimals as u32))
    }

    /// The scale from nothing to about twice the value. A share has the scale from 0 to 1.
    fn around(text: &str) -> Option<Self> {
        let text = text.trim();
        let (before, number, after) = split(text)?;
        let (whole, fraction) = number.split_once(['.', ',']).unwrap_or((number, ""));
        let decimals = if fraction.is_empty() { 0 } else { fraction.len().max(2) };
        let digits = format!("{whole}{fraction:0<decimals$}");
        if digits.len() > MOST_DIGITS {
            return None;
        }
        let position: i64 = digits.parse().ok()?;
        let one = 10_i64.pow(decimals as u32);
        let is_share = decimals > 0 && (0..=one).contains(&position);
        let reach = if is_share { one } else { (2 * position.abs()).max(position.abs() + 5) };
        let mut step = 1;
        while reach / step >= MOST_STEPS {
            step *= 10;
        }
        let high = (reach + step - 1) / step * step;
        let is_sides = before.ends_with(['d', 'D']);
        let low = if position < 0 { -high } else { i64::from(is_sides) * step };
        Some(Self { before: before.to_owned(), after: after.to_owned(), decimals, position, low, high, step })
    }

    /// A position as the number that it stands for.
    pub fn number(&self, position: i64) -> String {
        (position as f64 / 10_f64.powi(self.decimals as i32)).to_string()
    }

    /// The value at a position, as it would be typed.
    pub fn spell(&self, position: i64) -> String {
        format!("{}{}{}", self.before, self.number(position), self.after)
    }

    /// About this `many` evenly spread positions from end to end, ascending. The present one is among them.
    pub fn samples(&self, many: usize) -> Vec<i64> {
        let steps = ((self.high - self.low) / self.step) as usize;
        let stride = steps.div_ceil(many.max(2) - 1).max(1) as i64 * self.step;
        let first = self.position - (self.position - self.low).max(0) / stride * stride;
        (first..=self.high).step_by(stride as usize).collect()
    }
}

/// The number that a slider moves, and the text on each side of it. A formula has none.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let number = text.trim_end_matches('%').trim_end();
    if number.replace(',', ".").parse::<f64>().is_ok() {
        return Some(("", number, &text[number.len()..]));
    }
    text.parse::<Dice>().ok()?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = text[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    Some((&text[..start], &text[start..end], &text[end..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(saved: &str, typed: &str) -> Option<String> {
        let scale = Scale::new(saved, typed)?;
        Some([scale.low, scale.position, scale.high].map(|position| scale.spell(position)).join(" "))
    }

    #[test]
    fn a_scale_runs_from_nothing_to_twice_the_value() {
        for (value, expected) in [
            ("21", "0 21 42"),
            ("0", "0 0 5"),
            ("-10", "-20 -10 20"),
            ("0.8", "0 0.8 1"),
            ("1,15", "0 1.15 2.3"),
            ("1234", "0 1234 2470"),
            ("d8", "d1 d8 d16"),
            ("2d6+3", "2d6+0 2d6+3 2d6+8"),
            ("85%", "0% 85% 170%"),
        ] {
            assert_eq!(ends(value, value).as_deref(), Some(expected));
        }
    }

    #[test]
    fn formulas_and_huge_numbers_are_only_typed() {
        for value in ["a.attack * 2 - b.defence", "1e300", "inf", "9223372036854775807", ""] {
            assert_eq!(ends(value, value), None, "{value}");
        }
    }

    #[test]
    fn a_scale_stays_until_a_value_leaves_it() {
        assert_eq!(ends("21", "40").unwrap(), "0 40 42");
        assert_eq!(ends("0.85", "1").unwrap(), "0 1 1");
        assert_eq!(ends("21", "twenty").unwrap(), "0 21 42");
        assert_eq!(ends("21", "50").unwrap(), "0 50 100");
        assert_eq!(ends("d8", "2d6").unwrap(), "2d1 2d6 2d12");
    }

    #[test]
    fn samples_hold_the_present_value() {
        assert_eq!(Scale::new("3", "3").unwrap().samples(50), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(Scale::new("21", "23").unwrap().samples(5), [1, 12, 23, 34]);
    }
}
