//! Keys of the legend that ask for values, such as `collides=true` and `Enemy:type=Dragon,elite=true`.

/// How many of a key's colons are tried as the end of its name.
const MOST_COLONS: usize = 8;

/// One way to read such a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub key: String,
    /// What the tile or object must be called. `None` matches every name.
    pub name: Option<String>,
    /// Properties or fields, and the value that each must have.
    pub fields: Vec<(String, String)>,
}

impl Pattern {
    /// All ways to read a key. There can be several, since names and values may hold colons, commas and equals signs.
    pub fn all(key: &str) -> Vec<Self> {
        let Some((before_last_value, _)) = key.rsplit_once('=') else { return Vec::new() };
        let mut patterns = Vec::new();
        for (colon, _) in before_last_value.match_indices(':').take(MOST_COLONS) {
            patterns.extend(Self::with_name(key, Some(key[..colon].trim()), &key[colon + 1..]));
        }
        patterns.extend(Self::with_name(key, None, key));
        patterns
    }

    /// The ways to read a key that is taken to consist of `name` and `rest`.
    fn with_name(key: &str, name: Option<&str>, rest: &str) -> Vec<Self> {
        let pattern = |fields| Self { key: key.to_owned(), name: name.map(String::from), fields };
        let mut patterns = vec![pattern(split_fields(rest))];
        // What looks like several fields may be one whose value holds a comma and an equals sign.
        if patterns[0].fields.len() > 1
            && let Some((field, value)) = rest.split_once('=')
        {
            patterns.push(pattern(vec![(field.trim().to_owned(), value.to_owned())]));
        }
        patterns
    }
}

/// Splits `a=1,b=2` into fields and values. A comma is part of a value unless another `field=` follows it.
fn split_fields(text: &str) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for part in text.split(',') {
        if let Some((field, value)) = part.split_once('=') {
            fields.push((field.trim().to_owned(), value.to_owned()));
        } else if let Some((_, value)) = fields.last_mut() {
            value.push(',');
            value.push_str(part);
        } else {
            fields.push((part.to_owned(), String::new()));
        }
    }
    fields
}

/// Whether a value in a key matches one in a map. `2` matches `2.0`, and `true` matches `True`.
pub fn is_same_value(wanted: &str, found: &str) -> bool {
    let wanted = wanted.trim();
    let found = found.trim();
    let are_both = |word: &str| wanted.eq_ignore_ascii_case(word) && found.eq_ignore_ascii_case(word);
    wanted == found
        || are_both("true")
        || are_both("false")
        || wanted.parse::<f64>().is_ok_and(|number| found.parse() == Ok(number))
}
