//! A fast path for the lists of plain numbers that make up the bulk of generated levels.
//!
//! Each such list is read here and replaced by `[]`, and the TOML parser reads what is left. This looks at no
//! context, so it may take a list out of a string or a comment. The parser then never reports an empty list at that
//! spot, and the caller parses the untouched text instead.

use std::ops::Range;

use crate::support::limits;
use crate::text::fast::digits;

/// Shorter lists are not worth taking, and include those whose items errors point at: horizons, cells, ranges.
const SHORTEST: usize = 8;

/// The lists that were taken out of a text.
#[derive(Default)]
pub struct Lifted {
    lists: Vec<List>,
}

struct List {
    /// Where its `[` stands in the original text, and in the rest.
    start: usize,
    start_in_rest: usize,
    /// The bytes taken out, up to and including this list's.
    removed: usize,
    numbers: Option<Vec<i32>>,
}

impl Lifted {
    /// The text without the lists' contents, and the lists, if it has any.
    pub fn from_text(text: &str) -> Option<(String, Self)> {
        let mut rest = String::new();
        let mut lists = Vec::new();
        // How much of the text has been dealt with, and how much has been searched for brackets.
        let mut copied = 0;
        let mut searched = 0;
        let mut last_count = 0;
        while let Some(start) = text[searched..].find('[').map(|at| searched + at) {
            searched = start + 1;
            if let Some((numbers, length)) = list(&text.as_bytes()[searched..], last_count) {
                rest.push_str(&text[copied..searched]);
                searched += length;
                copied = searched;
                last_count = numbers.len();
                lists.push(List {
                    start,
                    start_in_rest: rest.len() - 1,
                    removed: copied - rest.len(),
                    numbers: Some(numbers),
                });
            }
        }
        if lists.is_empty() {
            return None;
        }
        Some((rest + &text[copied..], Self { lists }))
    }

    /// Where a span of the rest stands in the original text.
    pub fn original(&self, span: Range<usize>) -> Range<usize> {
        let shift = |at: usize| {
            let before = &self.lists[..self.lists.partition_point(|list| list.start_in_rest < at)];
            at + before.last().map_or(0, |list| list.removed)
        };
        shift(span.start)..shift(span.end)
    }

    /// The numbers of the list that starts at this byte of the original text.
    pub fn take(&mut self, start: usize) -> Option<Vec<i32>> {
        let index = self.lists.binary_search_by_key(&start, |list| list.start).ok()?;
        self.lists[index].numbers.take()
    }

    pub fn is_used_up(&self) -> bool {
        self.lists.iter().all(|list| list.numbers.is_none())
    }
}

/// The numbers up to a `]`, and how many bytes they take. `None` if anything but plain numbers stands there.
fn list(bytes: &[u8], likely_length: usize) -> Option<(Vec<i32>, usize)> {
    let blank = |mut at: usize| loop {
        match bytes[at..] {
            [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => at += 1,
            _ => return at,
        }
    };
    let mut at = blank(0);
    if !matches!(bytes.get(at), Some(b'-' | b'0'..=b'9')) {
        return None;
    }
    let mut numbers = Vec::with_capacity(likely_length.min(1 << 14));
    loop {
        at = blank(at + digits::leading(&bytes[at..], b',', &mut numbers));
        if bytes.get(at) == Some(&b']') {
            break;
        }
        let sign = usize::from(bytes.get(at) == Some(&b'-'));
        let digits = &bytes[at + sign..];
        let digits = &digits[..digits.iter().take(11).take_while(|byte| byte.is_ascii_digit()).count()];
        let amount = digits.iter().fold(0, |amount, digit| amount * 10 + i64::from(digit - b'0'));
        if matches!(digits, [] | [b'0', _, ..]) || amount > limits::AMOUNT {
            return None;
        }
        numbers.push(if sign == 1 { -amount } else { amount } as i32);
        at = blank(at + sign + digits.len());
        match bytes.get(at)? {
            b',' => at = blank(at + 1),
            b']' => break,
            _ => return None,
        }
    }
    (numbers.len() >= SHORTEST).then_some((numbers, at))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use crate::load::toml::{Node, Source, Value, parse};

    /// The tree as the plain parser's values, checking on the way that each span holds its value.
    fn plain(node: &Node, text: &str) -> toml::Value {
        let value = match &node.value {
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::Numbers(numbers) => numbers.clone().into(),
            Value::List(items) => items.iter().map(|item| plain(item, text)).collect::<Vec<_>>().into(),
            Value::Table(entries) => {
                return toml::Value::Table(
                    entries.iter().map(|(key, node)| (key.clone(), plain(node, text))).collect(),
                );
            }
            Value::Flag(_) | Value::Date(_) => unreachable!(),
        };
        assert_eq!(text[node.span.clone().unwrap()].parse::<toml::Value>().unwrap(), value);
        value
    }

    fn list() -> impl Strategy<Value = String> {
        let item = prop_oneof![100 => "( |  |\n|\r\n|)-?(0|[1-9][0-9]{0,8}) ?", 1 => "[0-9_+.\r -]{0,4}"];
        (prop::collection::vec(item, 6..30), ",?").prop_map(|(items, end)| format!("[{}{end}]", items.join(",")))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn lifting_changes_no_value_span_or_verdict(
            lists in prop::collection::vec(list(), 3),
            wrap in prop::sample::select(vec![("b = ", ""), ("b = '''", "'''"), ("# ", ""), ("b = [1, ", "]")]),
        ) {
            let text = format!("a = {}\n{}{}{}\nc = [{}, 'é']\nd = 4\n", lists[0], wrap.0, lists[1], wrap.1, lists[2]);
            let source = Source::decode(Path::new("level.toml"), text.as_bytes()).unwrap();
            let lifted = parse(&source).ok().map(|root| plain(&root, &text));
            prop_assert_eq!(lifted, text.parse::<toml::Table>().ok().map(toml::Value::Table));
        }
    }
}
