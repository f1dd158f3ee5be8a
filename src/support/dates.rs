//! What a spreadsheet makes of text such as `2-5`, when it takes that for a date.

/// Each month's names in English, German, French and Spanish. Three letters or more of a name stand for it.
const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
];

/// The number of the month that `word` names.
fn month(word: &str) -> Option<u64> {
    let word = word.to_lowercase();
    if word.chars().count() < 3 {
        return None;
    }
    let index = MONTHS.iter().position(|names| names.split(' ').any(|name| name.starts_with(&word)))?;
    Some(index as u64 + 1)
}

/// The numbers and months in `text`, if it has nothing else but the signs that part a date or a time.
pub fn parts(text: &str) -> Option<Vec<u64>> {
    let words = text.split(['-', '/', '.', ',', ':', ' ']).filter(|word| !matches!(*word, "" | "AM" | "PM"));
    let part = |word: &str| match word.parse() {
        Ok(number) if !word.starts_with('+') => Some(number),
        _ => month(word),
    };
    words.map(part).collect()
}

/// Whether `text` is a date or a time: `5-Oct`, `10/5`, `05.10.26`, `2026-10-05`.
pub fn is_date(text: &str) -> bool {
    let text = text.trim();
    match parts(text).as_deref() {
        None | Some([] | [_]) => false,
        Some(_) if text.contains(|c: char| c.is_alphabetic() || c == '/' || c == ':') => true,
        Some(&[first, second, third]) if !text.contains([' ', ',']) && !text.contains("..") => {
            let has_year_first = first >= 1900 && are_day_and_month(second, third);
            let has_year_last = are_day_and_month(first, second) && (third >= 1900 || (20..100).contains(&third));
            has_year_first || has_year_last
        }
        // In German, `2.5.` is the second of May.
        Some(parts) => parts.len() == 2 && text.ends_with('.'),
    }
}

/// They may come in either order.
fn are_day_and_month(one: u64, other: u64) -> bool {
    (1..=12).contains(&one.min(other)) && one.max(other) <= 31
}
