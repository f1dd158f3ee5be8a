//! Contest-style input: bare numbers on a stream.

use std::io::Read;
use std::path::Path;

use crate::dungeon::{Dungeon, Moves};
use crate::maps::{Drawing, ragged};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;
use crate::text::fast::scan::{Blocks, Grammar, Rows, cells, previous, scan};
use crate::text::numbers::{amount, whole};

fn blocks<R: Read>(input: R) -> Blocks<'static, R> {
    Blocks::new(input, Path::new("standard input"))
}

fn number(word: &[u8]) -> Result<i32> {
    let word = String::from_utf8_lossy(word);
    let stray = || {
        Error::invalid(format!("{} is not a whole number", quote(&word)))
            .fix("write only whole numbers, with white space between (in a matrix, commas too)")
    };
    amount(whole(&word).ok_or_else(stray)?).map_err(|error| error.about(quote(&word)))
}

/// Numbers with white space between.
struct Spaced;

impl Grammar for Spaced {
    fn is_mark(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace()
    }

    fn is_separator(&self, byte: u8) -> bool {
        self.is_mark(byte)
    }

    fn mark(&mut self, _: &[u8], _: usize, _: usize) -> Result<()> {
        Ok(())
    }

    fn word(&mut self, word: &[u8], _: usize) -> Result<i32> {
        number(word)
    }
}

/// Whole energy cases, each as its lives, its count and its encounters.
pub struct Cases(Vec<i32>);

impl Cases {
    /// The lives and the encounters of each.
    pub fn iter(&self) -> impl Iterator<Item = (i64, &[i32])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (&[lives, count], after) = rest.split_first_chunk()?;
            let encounters;
            (encounters, rest) = after.split_at(count as usize);
            Some((lives.into(), encounters))
        })
    }
}

/// Reads energy cases, handing them to `deliver` as they become whole, until it declines or the input ends.
pub fn energy_cases(input: impl Read, mut deliver: impl FnMut(Cases) -> bool) -> Result<()> {
    let mut blocks = blocks(input);
    let mut numbers = Vec::new();
    let mut case = 1_u64;
    while let Some(block) = blocks.next()? {
        let mut outcome = scan(block, &mut Spaced, 0, &mut numbers);
        // How many of the numbers belong to cases that are whole.
        let mut whole = 0;
        while let [lives, count, ref encounters @ ..] = numbers[whole..] {
            if let Err(error) = check_header(lives, count) {
                outcome = Err(error);
                break;
            }
            if encounters.len() < count as usize {
                break;
            }
            whole += 2 + count as usize;
            case += 1;
        }
        if whole > 0 {
            let mut rest = Vec::with_capacity(numbers.capacity().min(1 << 20));
            rest.extend(numbers.drain(whole..));
            if !deliver(Cases(std::mem::replace(&mut numbers, rest))) {
                return Ok(());
            }
        }
        outcome.map_err(|error| error.about(format!("case {case}")))?;
    }
    let problem = match numbers[..] {
        [] => return Ok(()),
        [lives] => format!("the input ends after `{lives}` lives, before the count of encounters"),
        [_, count, ref encounters @ ..] => {
            let last = numbers[numbers.len() - 1];
            format!("the input ends at `{last}`, after {} of its {count} encounters", encounters.len())
        }
    };
    Err(Error::invalid(problem).about(format!("case {case}")).fix("add the rest, or correct the count"))
}

fn check_header(lives: i32, count: i32) -> Result<()> {
    let cause = match count {
        _ if lives < 1 => format!("`{lives}` lives are too few"),
        ..0 => format!("`{count}` is not a count of encounters"),
        _ if count as usize > limits::ENCOUNTERS => {
            format!("`{count}` encounters are past the limit of {}", limits::ENCOUNTERS)
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(cause).fix("start each case with its lives (at least 1) and its count of encounters"))
}

/// A matrix, a row to each line or to each inner pair of brackets.
#[derive(Default)]
struct MatrixGrammar {
    rows: Rows,
    depth: usize,
    /// Whether the outer brackets of `[[…],[…]]` have closed.
    is_closed: bool,
    is_nested: bool,
}

impl MatrixGrammar {
    fn end_row(&mut self, count: usize) -> Result<()> {
        self.rows.end(count).map_err(|length| ragged(self.rows.count, length, self.rows.columns))
    }

    fn at_cell(&self, count: usize, error: Error) -> Error {
        error.about(format!("cell [{}, {}]", self.rows.count, self.rows.open(count)))
    }
}

impl Grammar for MatrixGrammar {
    fn is_mark(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace() || matches!(byte, b',' | b'[' | b']')
    }

    fn is_separator(&self, byte: u8) -> bool {
        matches!(byte, b',' | b' ' | b'\t')
    }

    fn mark(&mut self, block: &[u8], at: usize, count: usize) -> Result<()> {
        let is_in_row = self.rows.open(count) > 0;
        let cause = match block[at] {
            b',' if matches!(previous(block, at), None | Some(b',' | b'[' | b'\n')) => "a number is missing before `,`",
            b'[' if self.depth == 2 || self.is_closed || is_in_row => "`[` is out of place",
            b']' if self.depth == 0 => "`]` closes nothing",
            b']' if !is_in_row && (self.depth == 2 || !self.is_nested) => "the row is empty",
            b'\n' | b'\r' if self.depth == 1 && is_in_row => "the line ends before its `]`",
            b'\n' | b'\r' if self.depth == 0 => return self.end_row(count),
            b'[' => {
                self.depth += 1;
                self.is_nested |= self.depth == 2;
                return Ok(());
            }
            b']' => {
                self.depth -= 1;
                self.is_closed = self.is_nested && self.depth == 0;
                return self.end_row(count);
            }
            _ => return Ok(()),
        };
        Err(self.at_cell(count, Error::invalid(cause).fix("write [[1,2],[3,4]], or a row to each line")))
    }

    fn word(&mut self, word: &[u8], count: usize) -> Result<i32> {
        let number = number(word).map_err(|error| self.at_cell(count, error))?;
        if self.is_nested && self.depth < 2 {
            let error =
                Error::invalid(format!("`{number}` is outside the rows")).fix("give one matrix and nothing else");
            return Err(self.at_cell(count, error));
        }
        Ok(number)
    }
}

/// Reads one matrix, to be crossed right and down from corner to corner.
pub fn dungeon(input: impl Read) -> Result<Dungeon> {
    let mut matrix = MatrixGrammar::default();
    let cells = cells(blocks(input), &mut matrix)?;
    if matrix.depth > 0 {
        return Err(
            matrix.at_cell(cells.len(), Error::invalid("the input ends before `]`").fix("add the rest of the matrix"))
        );
    }
    matrix.end_row(cells.len())?;
    if cells.is_empty() {
        return Err(Error::invalid("the input holds no matrix").fix("give one, such as [[-2,-3],[-5,1]]"));
    }
    Ok(Dungeon::new(Drawing::from_cells(matrix.rows.columns, cells).map.into(), Moves::RightDown))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read_cases(text: &str) -> Result<Vec<(i64, Vec<i32>)>> {
        let mut all = Vec::new();
        energy_cases(text.as_bytes(), |cases| {
            all.extend(cases.iter().map(|(lives, encounters)| (lives, encounters.to_vec())));
            true
        })?;
        Ok(all)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn cases_read_back_however_they_are_spaced(
            cases in prop::collection::vec((1..9_i64, prop::collection::vec(-1_000_000_000..1_000_000_000_i32, 0..40)), 0..4),
            gaps in prop::collection::vec(" |\n|\r\n|\t|  | \n", 1..4), shift in 0..30,
        ) {
            let cases: Vec<(i64, Vec<i32>)> = cases.into_iter().map(|(l, e)| (l, e.iter().map(|n| n >> shift).collect())).collect();
            let numbers = cases.iter().flat_map(|(l, e)| [*l as i32, e.len() as i32].into_iter().chain(e.iter().copied()));
            let text: String = numbers.zip(gaps.iter().cycle()).flat_map(|(n, gap)| [n.to_string(), gap.clone()]).collect();
            prop_assert_eq!(read_cases(&text), Ok(cases));
        }

        #[test]
        fn a_matrix_reads_back_in_every_layout(
            cells in prop::collection::vec(-2000..2000_i32, 60), columns in prop::sample::select(vec![1, 4, 30, 60]),
            gap in ",|, | |\t| , ",
            layout in prop::sample::select(vec![("[[", "],[", "]]"), ("[\n [", "],\r\n [", "],\n]\n"), ("[", "]\n[", "]"), ("", "\r\n", "\n\n")]),
        ) {
            let row = |row: &[i32]| row.iter().map(i32::to_string).collect::<Vec<_>>().join(&gap);
            let text = format!("{}{}{}", layout.0, cells.chunks(columns).map(row).collect::<Vec<_>>().join(layout.1), layout.2);
            let map = dungeon(text.as_bytes()).unwrap().map;
            prop_assert_eq!((map.columns, &map.cells), (columns, &cells));
        }

        #[test]
        fn any_text_is_refused_or_loses_no_number(text in "([0-3]|-1|[\\[\\], \n]|[\\[\\], \n]|x|9{12}|−){0,16}") {
            let words = text.split(['[', ']', ',', ' ', '\n']).filter(|word| !word.is_empty()).count();
            if let Ok(dungeon) = dungeon(text.as_bytes()) {
                prop_assert_eq!(dungeon.map.rows() * dungeon.map.columns, words);
            }
            if let Ok(cases) = read_cases(&text) {
                prop_assert_eq!(cases.iter().map(|(_, encounters)| 2 + encounters.len()).sum::<usize>(), words);
            }
        }
    }

    #[test]
    fn cases_may_straddle_blocks() {
        let cases = read_cases(&format!("2 9000 {}", "-123456 7 ".repeat(4500)).repeat(9)).unwrap();
        assert_eq!(cases, vec![(2, [-123_456, 7].repeat(4500)); 9]);
    }
}
