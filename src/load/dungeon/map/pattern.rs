//! Keys of the legend that ask for values: `collides=true` and `Enemy:type=Dragon,elite=true`.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub key: String,
    /// What the tile or object must be called, if anything.
    pub name: Option<String>,
    /// Properties or fields, and the value that each must have.
    pub fields: Vec<(String, String)>,
}

impl Pattern {
    /// The ways to read a key. Names and values may themselves hold colons, commas and equals signs.
    pub fn all(key: &str) -> Vec<Self> {
        let Some((head, _)) = key.rsplit_once('=') else { return Vec::new() };
        let named = head.match_indices(':').take(8).map(|(at, _)| (Some(key[..at].trim().to_owned()), &key[at + 1..]));
        let mut patterns = Vec::new();
        for (name, rest) in named.chain([(None, key)]) {
            let several = fields(rest);
            let one = rest.split_once('=').filter(|_| several.len() > 1);
            let one = one.map(|(field, value)| vec![(field.trim().to_owned(), value.to_owned())]);
            patterns.extend([several].into_iter().chain(one).map(|fields| Self {
                key: key.to_owned(),
                name: name.clone(),
                fields,
            }));
        }
        patterns
    }
}

/// A comma that no `field=` follows is part of a value.
fn fields(text: &str) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for part in text.split(',') {
        match (part.split_once('='), fields.last_mut()) {
            (Some((field, value)), _) => fields.push((field.trim().to_owned(), value.to_owned())),
            (None, Some((_, value))) => value.extend([",", part]),
            (None, None) => fields.push((part.to_owned(), String::new())),
        }
    }
    fields
}

/// Whether a value in a key is one in a map. `2` is `2.0`, and `true` is `True`.
pub fn is_same_value(wanted: &str, found: &str) -> bool {
    let (wanted, found) = (wanted.trim(), found.trim());
    let is_flag = |flag: &&str| wanted.eq_ignore_ascii_case(flag) && found.eq_ignore_ascii_case(flag);
    wanted == found
        || ["true", "false"].iter().any(is_flag)
        || wanted.parse::<f64>().is_ok_and(|number| found.parse() == Ok(number))
}
