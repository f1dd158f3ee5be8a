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

/// A remedy for an unknown `word`: the nearest candidate, or else the choice there is.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match near(word, candidates.iter().copied()).first() {
        Some(nearest) => Some(format!("did you mean {}?", quote(nearest))),
        None if candidates.is_empty() => None,
        None => Some(format!("use one of {}", list(candidates.into_iter().map(quote)))),
    }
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
pub fn count<N: Display + PartialEq + From<u8>>(number: N, one: &str, many: &str) -> String {
    let noun = if number == N::from(1) { one } else { many };
    format!("{number} {noun}")
}

/// `text` with the characters that would steer a terminal written out as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Whether `c` is a hyphen, or one of the signs that word processors put in its place.
pub fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2212}' | '\u{2010}'..='\u{2014}' | '\u{ff0d}')
}
