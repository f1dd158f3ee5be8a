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

fn month(word: &str) -> Option<u64> {
    let word = Some(word.to_lowercase()).filter(|word| word.chars().count() >= 3)?;
    MONTHS
        .iter()
        .zip(1..)
        .find(|(names, _)| names.split(' ').any(|name| name.starts_with(&word)))
        .map(|(_, month)| month)
}

/// The numbers and months in `text`, if it has nothing else but the signs that part a date or a time.
pub fn parts(text: &str) -> Option<Vec<u64>> {
    let words = text.split(['-', '/', '.', ',', ':', ' ']).filter(|word| !matches!(*word, "" | "AM" | "PM"));
    let number = |word: &str| word.parse().ok().filter(|_| !word.starts_with('+'));
    words.map(|word| number(word).or_else(|| month(word))).collect()
}

/// Whether `text` is a date or a time: `5-Oct`, `10/5`, `05.10.26`, `2026-10-05`.
pub fn is_date(text: &str) -> bool {
    let text = text.trim();
    match parts(text).as_deref() {
        None | Some([] | [_]) => false,
        Some(_) if text.contains(|c: char| c.is_alphabetic() || c == '/' || c == ':') => true,
        Some(&[first, second, third]) if !text.contains([' ', ',']) && !text.contains("..") => {
            let is_day = |day: u64, month: u64| (1..=12).contains(&day.min(month)) && day.max(month) <= 31;
            (first >= 1900 && is_day(second, third))
                || (is_day(first, second) && (third >= 1900 || (20..100).contains(&third)))
        }
        Some(parts) => parts.len() == 2 && text.ends_with('.'),
    }
}
