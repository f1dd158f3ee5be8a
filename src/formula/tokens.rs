//! The words, numbers and signs that a formula is made of.

use super::tree::Rational;
use crate::support::words::is_minus;

/// The signs of several characters, the longest first. Those of other languages are here so that an error can quote
/// them whole.
const LONG_SIGNS: [&str; 13] = ["===", "!==", "<=", ">=", "==", "!=", "&&", "||", "**", "//", "<>", "=<", "=>"];
/// More digits than this might not fit a value.
const MOST_DIGITS: usize = 30;

/// The word or sign that `text` starts with.
pub fn first_token(text: &str) -> &str {
    let mut end = word_length(text);
    if end == 0 {
        let long_sign = LONG_SIGNS.into_iter().find(|sign| text.starts_with(sign));
        return long_sign.unwrap_or(&text[..text.ceil_char_boundary(1)]);
    }
    if text[end..].starts_with('%') && text[..end].trim_start_matches(is_digit).eq_ignore_ascii_case("d") {
        end += 1 + word_length(&text[end + 1..]);
    }
    // `d6!=3` is a comparison.
    if is_dice(&text[..end]) && text[end..].starts_with('!') && !text[end..].starts_with("!=") {
        end += 1 + word_length(&text[end + 1..]);
    }
    &text[..end]
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !is_in_word(c)).unwrap_or(text.len())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

pub fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Whether a word has the form of dice, such as `d6`, `2W10`, `d%`, `4dF`, `d6!` or `4d6kh3`.
pub fn is_dice(word: &str) -> bool {
    let Some(die) = word.trim_start_matches(is_digit).strip_prefix(['d', 'w', 'D', 'W']) else { return false };
    let after_faces = die.strip_prefix(['%', 'f', 'F']).unwrap_or_else(|| die.trim_start_matches(is_digit));
    let keep = after_faces.strip_prefix('!').unwrap_or(after_faces).trim_end_matches(is_digit);
    let is_keep = ["", "k", "kh", "kl", "dh", "dl"].iter().any(|sign| keep.eq_ignore_ascii_case(sign));
    after_faces.len() < die.len() && is_keep
}

/// Whether a value, with or without a sign, can begin with this token.
pub fn begins_value(token: &str) -> bool {
    let is_operator = ["and", "or", "not"].iter().any(|word| token.eq_ignore_ascii_case(word));
    let begins_word = token.starts_with(|c: char| c.is_alphanumeric() || c == '.');
    (begins_word && !is_operator) || matches!(token, "(" | "!") || token.starts_with(is_minus)
}

/// Reads digits with at most one point among them as an exact fraction.
pub fn decimal(text: &str) -> Option<Rational> {
    let (whole, places) = text.split_once('.').unwrap_or((text, ""));
    let digits = [whole, places].concat();
    if digits.len() > MOST_DIGITS || !digits.chars().all(is_digit) {
        return None;
    }
    Some(Rational::new(digits.parse().ok()?, 10_i128.pow(places.len() as u32)))
}

/// If the byte `at` of `text` is a comma that touches a whole number on both sides, this gives what would stand in its
/// place if they were one number: nothing in `9,999`, and a point in `1,5`.
pub fn comma_in_number(text: &str, at: usize) -> Option<&'static str> {
    let after = text[at..].strip_prefix(',')?;
    let left = &text[text[..at].trim_end_matches(is_in_word).len()..at];
    let right = &after[..word_length(after)];
    if [left, right].iter().any(|digits| digits.is_empty() || !digits.chars().all(is_digit)) {
        return None;
    }
    let is_thousands = right.len() == 3 && left.len() <= 3 && left != "0";
    Some(if is_thousands { "" } else { "." })
}
