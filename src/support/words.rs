//! Small pieces of wording that messages and reports share.

use std::borrow::Cow;
use std::fmt::Display;

/// The candidates that `word` may be a misspelling of, nearest first.
pub fn near<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = clip(word, 200).to_lowercase();
    let mut scored: Vec<(f64, &str)> = candidates
        .into_iter()
        .map(|candidate| {
            let other = clip(candidate, 200).to_lowercase();
            let score = strsim::normalized_damerau_levenshtein(&word, &other);
            let is_part = word.len().min(other.len()) >= 3 && (other.contains(&word) || word.contains(&other));
            (if is_part { score.max(0.55) } else { score }, candidate)
        })
        .filter(|&(score, _)| score >= 0.5)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().map(|(_, candidate)| candidate).collect()
}

/// A remedy for a misspelt `word`, if a candidate is near it.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let has_loose_accent = |text: &str| text.contains(|c| ('\u{300}'..'\u{370}').contains(&c));
    let nearest = *near(word, candidates).first()?;
    let is_respelt = has_loose_accent(nearest) != has_loose_accent(word);
    let accents = if is_respelt { " Its accents are stored in another way, so copy it" } else { "" };
    Some(format!("did you mean {}?{accents}", quote(nearest)))
}

/// A remedy for an unknown `word`: the nearest candidate, or else the choice there is.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if candidates.is_empty() {
        return None;
    }
    let choice = || format!("use one of {}", list(candidates.iter().map(|candidate| quote(candidate))));
    Some(did_you_mean(word, candidates.iter().copied()).unwrap_or_else(choice))
}

/// Items with commas between, cut short when there are many.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 16;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// A user's word in backquotes, cut short when it is long.
pub fn quote(word: &str) -> String {
    format!("`{}`", clip(word, 60))
}

/// At most `most` characters of `text`, with an ellipsis for the rest.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// A number with its noun: `1 life`, `2 lives`.
pub fn count<N: Copy + Display + PartialEq + From<u8>>(number: N, one: &str, many: &str) -> String {
    let noun = if number == N::from(1) { one } else { many };
    format!("{number} {noun}")
}

/// A noun's regular English plural. One that ends in `s` is taken to be plural already.
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if noun.ends_with('s') => noun.to_owned(),
        None => format!("{noun}s"),
    }
}

/// Whether `c` is a control character, or one that reorders the text after it.
pub fn steers_terminals(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with the characters that would steer a terminal written out as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminals) {
        return text.into();
    }
    text.chars().map(|c| if steers_terminals(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Whether `c` is a hyphen, or one of the signs that word processors put in its place.
pub fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2212}' | '\u{2010}'..='\u{2014}' | '\u{ff0d}')
}

/// `required / available` to four decimals, rounded half up without error.
pub fn difficulty((required, available): (i64, i64)) -> String {
    let scaled = (i128::from(required) * 20_000 / i128::from(available) + 1) / 2;
    format!("{}.{:04}", scaled / 10_000, scaled % 10_000)
}

/// A chance to nine significant digits. Only a certain win is 1, and only a certain loss 0.
pub fn chance(chance: f64) -> String {
    if chance <= 0.0 || chance >= 1.0 {
        return chance.to_string();
    }
    let text = format!("{:.8e}", chance.min(0.999_999_999));
    match text.split_once("e-").map(|(digits, exponent)| (digits, exponent.parse::<usize>())) {
        Some((digits, Ok(exponent @ 1..=4))) => format!("0.{}{}", "0".repeat(exponent - 1), digits.replace('.', "")),
        _ => text,
    }
}

/// A chance as people read it. Only a certain win is 100%, and a tiny chance is not 0%.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        _ if chance >= 1.0 => "100%".to_owned(),
        ..=0.0 => "0%".to_owned(),
        percent @ ..0.01 => format!("{percent:.2e}%"),
        percent @ ..1.0 => format!("{percent:.3}%"),
        percent @ ..99.99 => format!("{percent:.2}%"),
        _ => ">99.99%".to_owned(),
    }
}

/// A key as calibra spells its own: `Max-Health` is `max_health`.
pub fn plain_key(key: &str) -> Cow<'_, str> {
    if key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        return key.into();
    }
    key.trim().to_ascii_lowercase().replace(['-', ' '], "_").into()
}

/// Whether a spreadsheet would run `text` as a formula.
pub fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Text as it comes back from a report: trimmed, and without the `'` that keeps it from running as a formula.
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text).trim()
}

/// A designer's text, short enough for a page and without invisible characters.
pub fn shown(text: &str) -> String {
    printable(&clip(text, 300)).into_owned()
}

/// A chance that the designer typed, as a percentage with just its digits.
pub fn share(chance: f64) -> String {
    format!("{}%", (chance * 1e9).round() / 1e7)
}

/// A chance as people read it, with its margin if it was sampled: `84.2% ± 0.5`.
pub fn with_margin(chance: f64, margin: Option<f64>) -> String {
    match margin {
        Some(margin @ 0.000_95..) => format!("{:.1}% ± {:.1}", chance * 100.0, margin * 100.0),
        Some(margin) => format!("{:.2}% ± {:.2}", chance * 100.0, (margin * 100.0).max(0.01)),
        None => percent(chance),
    }
}

/// A chance that was sampled.
pub fn estimate(chance: f64) -> String {
    format!("about {:.0}%", chance * 100.0)
}

/// `attack +2, aim +0.5`.
pub fn gains(gain: &[(String, num_rational::Ratio<i128>)]) -> String {
    let amounts = gain.iter().map(|(stat, by)| format!("{stat} {:+}", *by.numer() as f64 / *by.denom() as f64));
    amounts.collect::<Vec<_>>().join(", ")
}

/// A header or key in any letter case, with spaces for `_`.
pub fn column_key(text: &str) -> String {
    let key = plain_key(text).to_lowercase();
    // A header may be broken over two lines, or have a non-breaking space.
    if key.contains(char::is_whitespace) { key.replace("\r\n", "_").replace(char::is_whitespace, "_") } else { key }
}
