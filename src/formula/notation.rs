//! Dice as people write them: `2d6+3`, `2W6`, `d%`, `2-5`, `7 (2d6)`, `1d6 + -1 slashing`.

use std::str::FromStr;

use super::dice::{Dice, Group};
use crate::dates::is_date;
use crate::error::{Error, Result};
use crate::limits;
use crate::words::{is_minus, quote};

/// Words that change an amount, so that it cannot be read without them.
const QUANTIFIERS: &str = "and double doubled each every half halved hundred less million minus more mal or per percent \
                           plus pro thousand thrice times triple twice";

impl FromStr for Dice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if is_date(text) {
            let error =
                Error::invalid(format!("{} is a date: a spreadsheet may have made it out of a range", quote(text)));
            return Err(error.fix("format the column as text and type the range again, or write it as 2..5"));
        }
        let plain: String = text.to_lowercase().chars().map(|c| if is_minus(c) { '-' } else { c }).collect();
        let notation = Notation(text);
        let roll = without_words(&plain);
        let Some((outside, inside)) = roll.strip_suffix(')').and_then(|roll| roll.split_once('(')) else {
            return notation.roll(roll);
        };
        // A stat block gives the mean beside the dice.
        let sides = [outside, inside].map(without_words).into_iter().filter(|side| !side.is_empty());
        let mut rolls = sides.map(|side| notation.roll(side)).collect::<Result<Vec<_>>>()?;
        if rolls.len() == 2 {
            rolls.retain(|roll| !roll.groups.is_empty());
        }
        <[Self; 1]>::try_from(rolls).map(|[roll]| roll).map_err(|_| notation.error("it is not clear which part counts"))
    }
}

/// `text` without the words after its last number or bracket, unless one of them could change the amount.
fn without_words(text: &str) -> &str {
    let end = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace() || c == '.');
    let words: Vec<&str> =
        text[end.len()..].split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_label = |word: &&str| {
        QUANTIFIERS.split(' ').all(|other| other != *word) && !matches!(*word, "d" | "w" | "k" | "m" | "x")
    };
    let is_after_amount = end.is_empty() || end.ends_with(|c: char| c.is_ascii_digit() || c == ')' || c == '%');
    if is_after_amount && (1..=3).contains(&words.len()) && words.iter().all(is_label) { end } else { text }.trim()
}

/// The text as it was written, for errors.
#[derive(Clone, Copy)]
struct Notation<'a>(&'a str);

impl Notation<'_> {
    fn error(self, why: &str) -> Error {
        Error::invalid(format!("{} is not a roll of dice: {why}", quote(self.0)))
            .fix("write a number, dice such as d6, 3d6 or 2d6+3, or a range such as 2-5")
    }

    fn number(self, digits: &str, most: i64, what: &str) -> Result<i64> {
        match digits.trim() {
            "" => Err(self.error(&format!("{what} is missing"))),
            digits if !is_number(digits) => Err(self.error(&format!("{} is not a whole number", quote(digits)))),
            digits => digits.parse().ok().filter(|&number| number <= most).ok_or_else(|| {
                Error::invalid(format!("{what} in {} is past the limit of {most}", quote(self.0)))
                    .fix("use a smaller one")
            }),
        }
    }

    fn roll(self, text: &str) -> Result<Dice> {
        let ends = |sign| text.split_once(sign).filter(|(low, high)| is_number(low) && is_number(high));
        let Some((low, high)) = ["..", "~", "\u{ff5e}", "\u{301c}", "to", "-"].into_iter().find_map(ends) else {
            return self.sum(text);
        };
        let (low, high) =
            (self.number(low, limits::AMOUNT, "a number")?, self.number(high, limits::AMOUNT, "a number")?);
        match high - low {
            0 => Ok(Dice::fixed(low)),
            span @ 1..limits::AMOUNT => Ok(Dice { bonus: low - 1, ..Dice::die(span as u32 + 1) }),
            1.. => Err(self.error(&format!("it is past the limit of {} values", limits::AMOUNT))),
            _ if text.contains('-') => self.sum(text),
            _ => Err(self.error("the range runs backwards")),
        }
    }

    fn sum(self, text: &str) -> Result<Dice> {
        let mut rest = text.strip_prefix('+').unwrap_or(text);
        if rest.starts_with('-') {
            return Err(self.error("it starts with a minus sign, but `damage` and `heal` are both written positive"));
        }
        let (mut dice, mut subtracted, mut thrown) = (Dice::fixed(0), false, 0);
        loop {
            let (term, after) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            if let Some((count, faces)) = term.split_once(['d', 'w']) {
                let count = if count.trim().is_empty() { "1" } else { count };
                let count = self.number(count, limits::DICE.into(), "the number of dice")? as u32;
                let faces = if faces.trim() == "%" { "100" } else { faces };
                let faces = self.number(faces, limits::AMOUNT, "the number of faces")? as u32;
                if count == 0 || faces == 0 {
                    return Err(self.error("it needs at least one die, with at least one face"));
                }
                thrown += count;
                dice.groups.push(Group { count, faces, subtracted });
            } else {
                let amount = self.number(term, limits::AMOUNT, "a number")?;
                dice.bonus += if subtracted { -amount } else { amount };
            }
            if thrown > limits::DICE || dice.bonus.abs() > limits::AMOUNT {
                let (dice, amount) = (limits::DICE, limits::AMOUNT);
                let cause = format!("{} is past the limit of {dice} dice and a bonus of {amount}", quote(self.0));
                return Err(Error::invalid(cause).fix("use a smaller roll"));
            }
            let Some((sign, after)) = after.split_at_checked(1) else { break };
            // Generated tables write a negative bonus as `+ -1`.
            let negative = after.trim_start().strip_prefix('-').filter(|_| sign == "+");
            (rest, subtracted) = (negative.unwrap_or(after), sign == "-" || negative.is_some());
        }
        self.refuse_hidden_range(text, &dice)?;
        Ok(dice)
    }

    /// `2-5+1` would be read as a sum that nobody means.
    fn refuse_hidden_range(self, text: &str, dice: &Dice) -> Result<()> {
        let is_range = |term: &str| match term.split('-').map(|end| end.trim().parse::<i64>()).collect::<Vec<_>>()[..] {
            [Ok(low), Ok(high), ..] => low <= high,
            _ => false,
        };
        if text.split('+').next().is_some_and(is_range) || (dice.groups.is_empty() && dice.bonus < 0) {
            return Err(self.error("a range cannot be part of a sum"));
        }
        Ok(())
    }
}

fn is_number(text: &str) -> bool {
    !text.trim().is_empty() && text.trim().bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_the_forms_designers_write() {
        for (forms, plain) in [
            (
                "3D6|3W6| 3 w 6 |10 (3d6)|3d6 (10)|(3d6)|10 (3d6) fire damage|3d6 (fire)|10 (3d6 cold)|3d6 HP|3d6 dmg.",
                "3d6",
            ),
            ("2-5|2–5|2 - 5|2..5|2 .. 5|2~5|2 to 5|2-5 Fire|3 (2-5)", "d4+1"),
            ("1d6 + -1|d6+−1|1d6-1 slashing|1d6-1slashing|0-5", "d6-1"),
            ("d%|1D %|1-100", "d100"),
            ("5-5|10-5|5 piercing|+5", "5"),
            ("d8+d4−1", "d8+d4-1"),
        ] {
            for text in forms.split('|') {
                assert_eq!(text.parse::<Dice>().map(|dice| dice.to_string()).as_deref(), Ok(plain), "{text}");
            }
        }
    }

    #[test]
    fn refuses_what_is_not_one_roll() {
        let texts = "|2d|d0|0d6|3x6|d6+|-3|1 2|d6d6|999999d999999|60d6+60d6|1.5|5..2|2-5+1|2-5+d6|1d8 (1d10)|7 (8)|1d6 + STR|\
                     1d6 plus 2d6 fire|2d6 per level|d6 twice|5k|10%|fire|4d6kh3|2d6!|1-2-3|1d6 or 1d8";
        for text in texts.split('|') {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    #[test]
    fn names_a_date() {
        for text in [
            "10-May",
            "Oct-05",
            "5. Okt",
            "2 févr.",
            "2026-05-10",
            "5/10/2026",
            "10.05.26",
            "10.05.",
            "2/5",
            "2026-05-10 00:00:00",
        ] {
            assert!(text.parse::<Dice>().unwrap_err().message().contains("is a date"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(4000))]

        #[test]
        fn whatever_is_read_prints_as_the_same_roll(text in "[0-9dDw%+ −x().~-]{0,9}|[0-9d+-]{0,9}|\\PC{0,6}") {
            if let Ok(dice) = text.parse::<Dice>() {
                prop_assert_eq!(dice.to_string().parse::<Dice>(), Ok(dice));
            }
        }
    }
}
