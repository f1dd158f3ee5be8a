//! Lists and ranges of values, as `--set` and `--horizon` take them.

use std::str::FromStr;

use indexmap::IndexSet;

use crate::load::toml::{Key, Node};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;
use crate::text::numbers::whole;

/// A key and the values to try for it.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub key: Key,
    /// Each with its spelling.
    values: Vec<(String, Node)>,
}

/// One value of a sweep.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub key: &'a Key,
    pub value: &'a Node,
    pub spelling: &'a str,
}

impl Sweep {
    pub fn new(key: Key, spellings: impl IntoIterator<Item = String>) -> Self {
        let with_value = |spelling: String| {
            let value = typed_value(&spelling);
            (spelling, value)
        };
        Self { key, values: spellings.into_iter().map(with_value).collect() }
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn setting(&self, index: usize) -> Setting<'_> {
        let (spelling, value) = &self.values[index];
        Setting { key: &self.key, value, spelling }
    }
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((key, values)) = text.split_once('=') else {
            let error = Error::usage(format!("{} gives no values", quote(text)));
            return Err(error.fix("write KEY=VALUES, such as lives=1..5 or lives=2,4"));
        };
        let spellings: IndexSet<String> = expand(values, limits::COMBINATIONS)?.into_iter().collect();
        Ok(Self::new(key.parse()?, spellings))
    }
}

/// The value that a user has typed. What is no TOML value, such as 2d6, is text.
pub fn typed_value(spelling: &str) -> Node {
    Node::from_text(spelling).unwrap_or_else(|| Node::from(spelling))
}

/// The horizons in `30`, `20,30` or `10..60`, ascending and distinct.
#[cfg(any(test, feature = "cli"))]
pub fn horizons(text: &str) -> Result<Vec<u32>> {
    let horizon = |value: String| match whole(&value) {
        Some(minutes) if (1..=i64::from(limits::IDLE_HORIZON)).contains(&minutes) => Ok(minutes as u32),
        _ => Err(Error::usage(format!("{} is not a horizon", quote(&value)))
            .fix(format!("write minutes from 1 up to the limit of {}: 30, or 20,30, or 10..60", limits::IDLE_HORIZON))),
    };
    let mut horizons = expand(text, limits::HORIZON as usize)?.into_iter().map(horizon).collect::<Result<Vec<_>>>()?;
    horizons.sort_unstable();
    horizons.dedup();
    Ok(horizons)
}

/// The items between commas. Commas within brackets or quotes part nothing.
fn split_items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i64;
    let mut is_quoted = false;
    text.split(move |character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    })
}

/// The values in a list, with each range written out. There may be at `most` this many.
fn expand(text: &str, most: usize) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for item in split_items(text).map(str::trim) {
        let bad = |why: &str| Error::usage(format!("{} {why}", quote(item)));
        // A path may have two dots in it too, but starts with no number.
        match item.split_once("..").and_then(|(first, last)| Some((whole(first)?, whole(last)))) {
            Some((_, None)) => return Err(bad("is not a range").fix("write two whole numbers, such as 1..5")),
            Some((first, Some(last))) if last < first => {
                return Err(bad("runs backwards").fix("put the lower end first"));
            }
            Some((first, Some(last))) => values.extend((first..=last).take(most + 1).map(|value| value.to_string())),
            None if item.is_empty() => return Err(Error::usage("a value is missing").fix("write values such as 2,4,6")),
            None => values.push(whole(item).map_or_else(|| item.to_owned(), |number| number.to_string())),
        }
        if values.len() > most {
            return Err(bad(&format!("goes past the limit of {most} values")).fix("use a shorter range"));
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn commas_and_ranges_give_values_but_not_within_brackets() {
        let sweep: Sweep = r#"Legend."a.b"=-2..0, 2d6,[1,2],"x,y",../a.csv,0"#.parse().unwrap();
        let values: Vec<&str> = sweep.values.iter().map(|(spelling, _)| spelling.as_str()).collect();
        assert_eq!(values, ["-2", "-1", "0", "2d6", "[1,2]", "\"x,y\"", "../a.csv"]);
        assert_eq!(sweep.key.steps(), ["legend", "a.b"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn any_sweep_is_refused_or_within_limits(text in "[a.\"=]{0,4}=?([0-9]{1,3}|9{19}|\\.\\.|[-,\"\\[\\]{}= é−]){0,8}") {
            if let Ok(sweep) = text.parse::<Sweep>() {
                prop_assert!((1..=limits::COMBINATIONS).contains(&sweep.count()));
            }
        }

        #[test]
        fn any_horizons_are_refused_or_ascending_and_within_limits(text in "([0-9]{1,5}|9{19}|\\.\\.|,|[-+. −]){0,6}") {
            if let Ok(horizons) = horizons(&text) {
                prop_assert!(horizons[0] >= 1 && horizons.is_sorted_by(|a, b| a < b));
                prop_assert!(horizons[horizons.len() - 1] <= limits::IDLE_HORIZON);
            }
        }
    }
}
