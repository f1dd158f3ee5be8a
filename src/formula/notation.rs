//! Reads dice as people write them: `2d6+3`, `2W6`, `d%`, `2-5`, `7 (2d6)`, `4d6kh3`, `1d8 plus 1d4 acid`.

use std::str::FromStr;

use super::dice::{Dice, Die, Group, Keep};
use super::labels::{condition_in, final_words, with_short_forms, without_label, without_stat_name};
use crate::support::dates::is_date;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{is_minus, quote};

/// What may stand between the two ends of a range.
const RANGE_SIGNS: [&str; 6] = ["..", "~", "\u{ff5e}", "\u{301c}", "to", "-"];

impl FromStr for Dice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if is_date(text) {
            let cause = format!("{} is a date: a spreadsheet may have made it out of a range", quote(text));
            let remedy = "format the column as text and type the range again, or write it as 2..5";
            return Err(Error::invalid(cause).fix(remedy));
        }
        let lower = without_stat_name(text).to_lowercase();
        let plain: String = lower.chars().map(|c| if is_minus(c) { '-' } else { c }).collect();
        let notation = Notation { written: text };
        let mut dice = Self::fixed(0);
        for part in plain.split(" plus ") {
            let part = notation.part(part.trim_end_matches(','))?;
            dice.groups.extend(part.groups);
            dice.bonus += part.bonus;
            notation.check_size(&dice)?;
        }
        let has_parts = dice.groups.len() > 1 || plain.contains(" plus ");
        if has_parts && let Some(word) = condition_in(&plain) {
            let error = notation.error(&format!("with {}, a part of it may count only at times", quote(word)));
            return Err(error.fix("write only what is always rolled, and put the rest in a formula or another thing"));
        }
        Ok(dice)
    }
}

/// Reads the parts of one roll, each in lower case and with plain minus signs.
#[derive(Clone, Copy)]
struct Notation<'a> {
    /// The whole text as it was written, which errors quote.
    written: &'a str,
}

impl Notation<'_> {
    fn error(self, why: &str) -> Error {
        Error::invalid(format!("{} is not a roll of dice: {why}", quote(self.written)))
            .fix("write a number, dice such as d6, 2d6+3, 2d20kh1 or d6!, or a range such as 2-5")
    }

    /// A whole number up to `most`. Errors call it `what`.
    fn number(self, digits: &str, most: i64, what: &str) -> Result<i64> {
        let digits = digits.trim();
        if digits.is_empty() {
            return Err(self.error(&format!("{what} is missing")));
        }
        if !is_number(digits) {
            return Err(self.error(&format!("{} is not a whole number", quote(digits))));
        }
        match digits.parse() {
            Ok(number) if number <= most => Ok(number),
            _ => {
                let cause = format!("{what} in {} is past the limit of {most}", quote(self.written));
                Err(Error::invalid(cause).fix("use a smaller one"))
            }
        }
    }

    /// What stands on one side of a `plus`.
    fn part(self, text: &str) -> Result<Dice> {
        let text = with_short_forms(text);
        let roll = without_label(&text);
        let dice = match roll.strip_suffix(')').and_then(|roll| roll.split_once('(')) {
            Some((outside, inside)) => self.stat_block(outside, inside),
            None => self.roll(roll),
        };
        if dice.is_err()
            && let Some(words) = final_words(roll)
        {
            let remedy = "write what is meant as dice, such as 2d20kh1 for advantage or 3d8 for 3 HD, or leave it out";
            return Err(self.error(&format!("{} may change the amount", quote(words))).fix(remedy));
        }
        dice
    }

    /// A stat block gives the mean beside the dice, with either of them in brackets.
    fn stat_block(self, outside: &str, inside: &str) -> Result<Dice> {
        if outside.trim().is_empty() && is_number(inside) {
            let error = self.error("in a spreadsheet, a number in brackets is below 0");
            return Err(error.fix("leave the brackets out, and write a minus sign if one is meant"));
        }
        let mut rolls = Vec::new();
        for part in [without_label(outside), without_label(inside)] {
            if !part.is_empty() {
                rolls.push(self.roll(part)?);
            }
        }
        if rolls.len() == 2 {
            rolls.retain(|roll| !roll.groups.is_empty());
        }
        if rolls.len() != 1 {
            return Err(self.error("it is not clear which part counts"));
        }
        Ok(rolls.remove(0))
    }

    /// A range or a sum.
    fn roll(self, text: &str) -> Result<Dice> {
        let ends = |sign| text.split_once(sign).filter(|(low, high)| is_number(low) && is_number(high));
        let Some((low, high)) = RANGE_SIGNS.into_iter().find_map(ends) else { return self.sum(text) };
        let low = self.number(low, limits::AMOUNT, "a number")?;
        let high = self.number(high, limits::AMOUNT, "a number")?;
        match high - low {
            0 => Ok(Dice::fixed(low)),
            span @ 1..limits::AMOUNT => Ok(Dice { bonus: low - 1, ..Dice::die(span as u32 + 1) }),
            1.. => Err(self.error(&format!("it is past the limit of {} values", limits::AMOUNT))),
            // `10-5` is a subtraction.
            _ if text.contains('-') => self.sum(text),
            _ => Err(self.error("the range runs backwards")),
        }
    }

    /// Numbers and dice, with `+` or `-` between them.
    fn sum(self, text: &str) -> Result<Dice> {
        let mut rest = text.strip_prefix('+').unwrap_or(text);
        if rest.starts_with('-') {
            return Err(self.error("it starts with a minus sign, but `damage` and `heal` are both written positive"));
        }
        let mut dice = Dice::fixed(0);
        let mut subtracted = false;
        loop {
            let (term, after) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            // A label may stand before a plus sign, as in `1d6 slashing + 1d4 fire`. The `e` of `2e+06` is none.
            let is_mantissa = term.strip_suffix('e').is_some_and(is_number);
            let term = if after.starts_with('+') && !is_mantissa { without_label(term) } else { term };
            self.add_term(&mut dice, term, subtracted)?;
            let Some((sign, after)) = after.split_at_checked(1) else { break };
            subtracted = sign == "-";
            rest = after;
            // Generated tables write a negative bonus as `+ -1`.
            if !subtracted && let Some(negative) = after.trim_start().strip_prefix('-') {
                subtracted = true;
                rest = negative;
            }
        }
        // Nobody means `2-5+1` as a sum.
        if starts_with_range(text) || (dice.groups.is_empty() && dice.bonus < 0) {
            return Err(self.error("a range cannot be part of a sum"));
        }
        Ok(dice)
    }

    fn add_term(self, dice: &mut Dice, term: &str, subtracted: bool) -> Result<()> {
        if let Some((count, faces)) = term.split_once(['d', 'w']) {
            dice.groups.push(self.group(count, faces, subtracted)?);
        } else {
            let amount = self.number(term, limits::AMOUNT, "a number")?;
            dice.bonus += if subtracted { -amount } else { amount };
        }
        self.check_size(dice)
    }

    fn check_size(self, dice: &Dice) -> Result<()> {
        let count: u32 = dice.groups.iter().map(|group| group.count).sum();
        if count > limits::DICE || dice.bonus.abs() > limits::AMOUNT {
            let cause = format!(
                "{} is past the limit of {} dice and a bonus of {}",
                quote(self.written),
                limits::DICE,
                limits::AMOUNT
            );
            return Err(Error::invalid(cause).fix("use a smaller roll"));
        }
        if !dice.is_even() && dice.span() >= limits::UNEVEN_SUMS {
            let cause = format!(
                "{} is past the limit of {} sums, for dice that explode or are left out",
                quote(self.written),
                limits::UNEVEN_SUMS
            );
            return Err(Error::invalid(cause).fix("use fewer or smaller dice"));
        }
        Ok(())
    }

    /// Reads what stands before and after the `d`.
    fn group(self, count: &str, rest: &str, subtracted: bool) -> Result<Group> {
        let count = if count.trim().is_empty() { "1" } else { count };
        let count = self.number(count, limits::DICE.into(), "the number of dice")? as u32;
        let keep_start = ["k", "dh", "dl"].into_iter().find_map(|sign| rest.find(sign));
        let (die, keep) = match keep_start.map(|start| rest.split_at(start)) {
            Some((die, keep)) if !die.contains(|c: char| c.is_alphabetic() && c != 'f') => (die, keep),
            _ => (rest, ""),
        };
        let die = self.die(die.trim())?;
        if count == 0 || die == Die::Plain(0) {
            return Err(self.error("it needs at least one die, with at least one face"));
        }
        Ok(Group { count, die, keep: self.keep(keep.trim(), count)?, subtracted })
    }

    fn die(self, text: &str) -> Result<Die> {
        if text == "f" {
            return Ok(Die::Fudge);
        }
        let faces = text.strip_suffix('!').unwrap_or(text).trim();
        let faces = if faces == "%" { "100" } else { faces };
        match self.number(faces, limits::AMOUNT, "the number of faces")? as u32 {
            faces if !text.ends_with('!') => Ok(Die::Plain(faces)),
            0 | 1 => Err(self.error("an exploding die needs at least two faces")),
            faces => Ok(Die::Exploding(faces)),
        }
    }

    /// Which of `count` dice are kept. `kh3` and `k3` keep the three highest, and `dl1` drops the lowest.
    fn keep(self, text: &str, count: u32) -> Result<Keep> {
        if text.is_empty() {
            return Ok(Keep::All);
        }
        let (sign, number) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        // A lone `k` may stand for thousands.
        let number = if number.is_empty() && sign != "k" { "1" } else { number };
        let number = self.number(number, limits::DICE.into(), "the number of dice to keep or drop")? as u32;
        let (keep, kept): (fn(u32) -> Keep, u32) = match sign {
            "kh" | "k" => (Keep::Highest, number),
            "kl" => (Keep::Lowest, number),
            "dl" => (Keep::Highest, count.saturating_sub(number)),
            "dh" => (Keep::Lowest, count.saturating_sub(number)),
            _ => return Err(self.error(&format!("{} is neither `kh` nor `kl`", quote(sign)))),
        };
        if kept == 0 || kept > count {
            return Err(self.error("it must keep at least one die, and no more than it rolls"));
        }
        Ok(if kept == count { Keep::All } else { keep(kept) })
    }
}

/// Whether a sum starts like `2-5`.
fn starts_with_range(sum: &str) -> bool {
    let before_plus = sum.split('+').next().unwrap_or_default();
    let mut ends = before_plus.split('-').map(|end| end.trim().parse::<i64>());
    match (ends.next(), ends.next()) {
        (Some(Ok(low)), Some(Ok(high))) => low <= high,
        _ => false,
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
            ("5 HP|5hp|5 hit points|5 Feuerschaden|5 rounds|5 max|5 average|5ダメージ", "5"),
            ("2d8kh1|2D8KH|2d8k1|2d8 kh 1|2d8dl1|2d8 keep highest|2d8, keep highest|2d8 drop lowest fire", "2d8kh1"),
            ("4d6kl3|4d6dh|4d6 keep lowest 3|4d6 drop highest|9 (4d6kl3) cold", "4d6kl3"),
            ("4dF|4df|4 dF|4dF stress|4dFkh4", "4dF"),
            ("dF+1|1dF + 1 shift", "dF+1"),
            ("d6!|1d6 !|d6 exploding|d6! fire|4 (d6!)", "d6!"),
            ("3d10!kh2+1|3d10 exploding, keep highest 2 + 1", "3d10!kh2+1"),
            (
                "1d10+3 plus 1d4 acid|8 (1d10 + 3) piercing damage, plus 2 (1d4) acid damage|d10 cold + d4 acid + 3",
                "d10+d4+3",
            ),
            ("2-5 plus 1|d4 PLUS 1 plus 1", "d4+2"),
            ("10 DF|+10 mod|10 Save|10 KL|10 DIS|10 seconds", "10"),
            ("d8 E|d8P|d8 dice|d8 vs undead", "d8"),
            ("+7 vs AC|(7 fire)", "7"),
        ] {
            for text in forms.split('|') {
                assert_eq!(text.parse::<Dice>().map(|dice| dice.to_string()).as_deref(), Ok(plain), "{text}");
            }
        }
    }

    #[test]
    fn refuses_what_is_not_one_roll() {
        let texts = "|2d|d0|0d6|3x6|d6+|-3|1 2|d6d6|999999d999999|60d6+60d6|1.5|5..2|2-5+1|2-5+d6|1d8 (1d10)|7 (8)|1d6 + STR|\
                     2d6 per level|d6 twice|5k|10%|fire|1-2-3|1d6 or 1d8|d6 plus|d6 plus poison|60d6 plus 60d6|2d6kh3|\
                     2d6kh0|2d6dl2|2d6k|2d6kx1|d1!|d6!!|dF!|5!|d1000!|2d20000kh1|d6 + STR + 1|\
                     (5)|2E+06 HP|1E+300";
        for text in texts.split('|') {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    #[test]
    fn never_drops_a_word_that_changes_the_amount() {
        let texts = "5 HD|5hd|3 hit dice|3 dice|2d20 advantage|d20 with advantage|2d6 best|2d6 take highest|2d6 max|\
                     2d6 (maximized)|2d6 reroll ones|d6e|2d6r|2d6h|d8+d6 keep highest|d8+d6 exploding|2d6+1kh|\
                     2d6 fire kh|2d6 (keep highest)|d6 a round|5 ongoing|2 million|5万|d6 twice + 1|\
                     2d6 twofold|d100 open ended|5 grand|10 over time|d6 a second|4d6 dropping ones|d20+3 adv|d8 mod|\
                     d8 plus 2d6 vs undead|d8+2d6 against orcs|d8 plus 5 on crit";
        for text in texts.split('|') {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    #[test]
    fn names_the_words_that_it_cannot_read() {
        for (text, words) in [("2d6 per level", "`per level`"), ("5 HD", "`hd`"), ("d20+5 advantage", "`advantage`")] {
            assert!(text.parse::<Dice>().unwrap_err().message().contains(&format!("{words} may change")), "{text}");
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
        fn whatever_is_read_prints_as_the_same_roll(text in "[0-9dDw%+ −x().~-]{0,9}|[0-9d+-]{0,9}|([0-9]|d[0-9F]|k[hl]|d[hl]|[!+ -]| plus ){0,7}|\\PC{0,6}") {
            if let Ok(dice) = text.parse::<Dice>() {
                prop_assert_eq!(dice.to_string().parse::<Dice>(), Ok(dice));
            }
        }
    }
}
