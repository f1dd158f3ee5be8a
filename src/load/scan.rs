//! Long runs of numbers, read a block at a time so that the text is never held whole.

use std::io::{self, Read};

use super::numbers;

/// Text in blocks that end between words.
pub struct Blocks<R> {
    reader: R,
    buffer: Vec<u8>,
    /// How much of the buffer the last block took.
    taken: usize,
}

impl<R: Read> Blocks<R> {
    const SIZE: usize = 1 << 17;

    pub fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::with_capacity(Self::SIZE), taken: 0 }
    }

    /// The next block, which starts with a word unless it is the first, so that it has the marks after each word.
    pub fn next(&mut self) -> io::Result<Option<&[u8]>> {
        self.buffer.drain(..self.taken);
        let room = Self::SIZE - self.buffer.len();
        let read = self.reader.by_ref().take(room as u64).read_to_end(&mut self.buffer)?;
        let is_mark = |byte: u8| byte.is_ascii_whitespace() || b",;[]".contains(&byte);
        let last_word = || self.buffer.windows(2).rposition(|pair| is_mark(pair[0]) && !is_mark(pair[1]));
        self.taken = if read < room { None } else { last_word() }.map_or(self.buffer.len(), |mark| mark + 1);
        Ok((self.taken > 0).then(|| &self.buffer[..self.taken]))
    }
}

/// What a run of numbers is to be made into.
pub trait Grammar {
    type Fault;

    /// Whether this byte ends a word.
    fn is_mark(&self, byte: u8) -> bool;

    /// Whether this mark, straight after a number, means nothing but that the number has ended.
    fn is_separator(&self, byte: u8) -> bool;

    /// Takes the mark at `at`, unless it is a separator straight after a plain number.
    fn mark(&mut self, block: &[u8], at: usize, numbers: &[i32]) -> Result<(), Self::Fault>;

    /// The number for a word.
    fn word(&mut self, word: &[u8], numbers: &[i32]) -> Result<i32, Self::Fault>;
}

/// Appends the numbers in `block`.
pub fn scan<G: Grammar>(block: &[u8], grammar: &mut G, numbers: &mut Vec<i32>) -> Result<(), G::Fault> {
    let mut at = 0;
    while let Some(&byte) = block.get(at) {
        if grammar.is_mark(byte) {
            grammar.mark(block, at, numbers)?;
            at += 1;
            continue;
        }
        let end = block[at..].iter().position(|&byte| grammar.is_mark(byte)).map_or(block.len(), |length| at + length);
        let number = grammar.word(&block[at..end], numbers)?;
        numbers.push(number);
        at = end;
        if let Some(&separator) = block.get(at).filter(|&&byte| grammar.is_separator(byte)) {
            at += 1 + numbers::leading(&block[at + 1..], separator, numbers);
        }
    }
    Ok(())
}

/// The last byte before `at` that is not a space, if the block has one.
pub fn previous(block: &[u8], at: usize) -> Option<u8> {
    block[..at].iter().rev().copied().find(|&byte| byte != b' ')
}

/// The rows of a rectangle, as they end.
#[derive(Default)]
pub struct Rows {
    pub count: usize,
    pub columns: usize,
}

impl Rows {
    /// How many of `cells` lie in the row that has not ended yet.
    pub fn open(&self, cells: &[i32]) -> usize {
        cells.len() - self.count * self.columns
    }

    /// Ends the row, if it has any cells. Fails with its length if that is not the first row's.
    pub fn end(&mut self, cells: &[i32]) -> Result<(), usize> {
        match self.open(cells) {
            0 => {}
            length if self.count == 0 || length == self.columns => {
                (self.count, self.columns) = (self.count + 1, length);
            }
            length => return Err(length),
        }
        Ok(())
    }
}
