//! Dice, and how they are written.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::limits;
use crate::words::{is_minus, quote};

/// A roll such as `2d6+3`, or a fixed amount. A total below 0 counts as 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub groups: Vec<Group>,
    pub bonus: i64,
}

/// Like dice in a roll: the `2d6` of `2d6+3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub count: u32,
    pub faces: u32,
    pub subtracted: bool,
}

impl Dice {
    pub fn fixed(amount: i64) -> Self {
        Self { groups: Vec::new(), bonus: amount }
    }

    /// One die.
    pub fn die(faces: u32) -> Self {
        Self { groups: vec![Group { count: 1, faces, subtracted: false }], bonus: 0 }
    }

    /// The lowest and the highest sum, before a negative one counts as 0.
    pub fn sums(&self) -> (i64, i64) {
        self.groups.iter().fold((self.bonus, self.bonus), |(low, high), group| {
            let (least, most) = (i64::from(group.count), i64::from(group.count) * i64::from(group.faces));
            if group.subtracted { (low - most, high - least) } else { (low + least, high + most) }
        })
    }
}

impl FromStr for Dice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = |why: &str| {
            Error::invalid(format!("{} is not a roll of dice: {why}", quote(text)))
                .fix("write a number, or dice such as d6, 3d6 or 2d6+3")
        };
        let number = |digits: &str, most: i64, what: &str| match digits.trim() {
            "" => Err(bad(&format!("{what} is missing"))),
            digits if !digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Err(bad(&format!("{} is not a whole number", quote(digits))))
            }
            digits => digits.parse::<i64>().ok().filter(|&number| number <= most).ok_or_else(|| {
                Error::invalid(format!("{what} in {} is past the limit of {most}", quote(text)))
                    .fix("use a smaller one")
            }),
        };
        let mut dice = Self::fixed(0);
        let mut rest = text.trim().strip_prefix('+').unwrap_or(text.trim());
        if rest.starts_with(is_minus) {
            return Err(bad("it starts with a minus sign, but `damage` and `heal` are both written positive"));
        }
        let (mut subtracted, mut thrown) = (false, 0);
        loop {
            let sign = rest.char_indices().find(|&(_, c)| c == '+' || is_minus(c));
            let term = &rest[..sign.map_or(rest.len(), |(at, _)| at)];
            if let Some((count, faces)) = term.split_once(['d', 'D']) {
                let count = if count.trim().is_empty() { "1" } else { count };
                let count = number(count, limits::DICE.into(), "the number of dice")? as u32;
                let faces = number(faces, limits::AMOUNT, "the number of faces")? as u32;
                if count == 0 || faces == 0 {
                    return Err(bad("it needs at least one die, with at least one face"));
                }
                thrown += count;
                dice.groups.push(Group { count, faces, subtracted });
            } else {
                let amount = number(term, limits::AMOUNT, "a number")?;
                dice.bonus += if subtracted { -amount } else { amount };
            }
            if thrown > limits::DICE || dice.bonus.abs() > limits::AMOUNT {
                let (dice, amount) = (limits::DICE, limits::AMOUNT);
                let cause = format!("{} is past the limit of {dice} dice and a bonus of {amount}", quote(text));
                return Err(Error::invalid(cause).fix("use a smaller roll"));
            }
            let Some((at, sign)) = sign else { return Ok(dice) };
            (rest, subtracted) = (&rest[at + sign.len_utf8()..], sign != '+');
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A roll may not start with a minus sign, so a bonus of 0 leads one that would.
        let bonus_leads = self.groups.first().is_none_or(|group| group.subtracted);
        if bonus_leads {
            write!(f, "{}", self.bonus.max(0))?;
        }
        for (index, group) in self.groups.iter().enumerate() {
            match (group.subtracted, index) {
                (true, _) => f.write_str("-")?,
                (false, 1..) => f.write_str("+")?,
                (false, 0) => {}
            }
            if group.count > 1 {
                write!(f, "{}", group.count)?;
            }
            write!(f, "d{}", group.faces)?;
        }
        if self.bonus < 0 || (self.bonus > 0 && !bonus_leads) {
            write!(f, "{:+}", self.bonus)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_the_forms_designers_write() {
        for (text, sums) in
            [("d6", (1, 6)), ("3D6", (3, 18)), (" 2 d 6 + 3", (5, 15)), ("d8+d4−1", (1, 11)), ("d4-d6", (-5, 3))]
        {
            assert_eq!(text.parse::<Dice>().unwrap().sums(), sums, "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_roll() {
        for text in ["", "2d", "d0", "0d6", "3x6", "d6+", "-3", "1 2", "d6d6", "999999d999999", "60d6+60d6", "1.5"] {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn whatever_is_read_prints_as_the_same_roll(text in "[0-9dD+ −x-]{0,9}|\\PC{0,6}") {
            if let Ok(dice) = text.parse::<Dice>() {
                prop_assert_eq!(dice.to_string().parse::<Dice>(), Ok(dice));
            }
        }
    }
}
