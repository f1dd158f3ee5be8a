//! Long runs of numbers, read a block at a time so that the text is never held whole.

use std::io::Read;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::digits;
use crate::support::error::{Error, Result};
use crate::support::limits;

/// Text in blocks that end between words.
pub struct Blocks<'a, R> {
    /// Numbers can outgrow memory, so they are decoded as a stream rather than by `text::decode`.
    reader: DecodeReaderBytes<R, Vec<u8>>,
    /// What errors call the text.
    name: &'a Path,
    buffer: Vec<u8>,
    /// How much of the buffer the last block took.
    taken: usize,
}

impl<'a, R: Read> Blocks<'a, R> {
    const SIZE: usize = 1 << 17;

    pub fn new(reader: R, name: &'a Path) -> Self {
        let reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { reader, name, buffer: Vec::with_capacity(Self::SIZE), taken: 0 }
    }

    /// The next block. Each but the first starts with a word, so a word and the marks after it are never parted.
    pub fn next(&mut self) -> Result<Option<&[u8]>> {
        self.buffer.drain(..self.taken);
        let room = Self::SIZE - self.buffer.len();
        let read = self.reader.by_ref().take(room as u64).read_to_end(&mut self.buffer);
        let read = read.map_err(|error| Error::io("read", self.name, &error))?;
        let is_mark = |byte: u8| byte.is_ascii_whitespace() || b",;[]".contains(&byte);
        let is_last_block = read < room;
        self.taken = self.buffer.len();
        if !is_last_block
            && let Some(mark) = self.buffer.windows(2).rposition(|pair| is_mark(pair[0]) && !is_mark(pair[1]))
        {
            // The last word may go on in the text that has not been read yet.
            self.taken = mark + 1;
        }
        Ok((self.taken > 0).then(|| &self.buffer[..self.taken]))
    }
}

/// What a run of numbers is to be made into. `count` is how many numbers have been read.
pub trait Grammar {
    /// Looks at the first block.
    fn begin(&mut self, _block: &[u8]) {}

    /// Whether this byte ends a word.
    fn is_mark(&self, byte: u8) -> bool;

    /// Whether this mark, straight after a number, means nothing but that the number has ended.
    fn is_separator(&self, byte: u8) -> bool;

    /// Takes the mark at `at`, unless it is a separator straight after a plain number.
    fn mark(&mut self, block: &[u8], at: usize, count: usize) -> Result<()>;

    /// The number for a word.
    fn word(&mut self, word: &[u8], count: usize) -> Result<i32>;
}

/// Appends the numbers in `block`. There were `earlier` ones before those in `numbers`.
pub fn scan(block: &[u8], grammar: &mut impl Grammar, earlier: usize, numbers: &mut Vec<i32>) -> Result<()> {
    let mut at = 0;
    while let Some(&byte) = block.get(at) {
        if grammar.is_mark(byte) {
            grammar.mark(block, at, earlier + numbers.len())?;
            at += 1;
            continue;
        }
        let end = block[at..].iter().position(|&byte| grammar.is_mark(byte)).map_or(block.len(), |length| at + length);
        let number = grammar.word(&block[at..end], earlier + numbers.len())?;
        numbers.push(number);
        at = end;
        if let Some(&separator) = block.get(at).filter(|&&byte| grammar.is_separator(byte)) {
            at += 1 + digits::leading(&block[at + 1..], separator, numbers);
        }
    }
    Ok(())
}

/// All the numbers of a map.
///
/// Filling fresh memory takes half as long as reading the numbers, so for a large map a second thread does that.
pub fn cells(mut blocks: Blocks<'_, impl Read>, grammar: &mut impl Grammar) -> Result<Vec<i32>> {
    let mut cells = Vec::new();
    if let Some(block) = blocks.next()? {
        grammar.begin(block);
        scan(block, grammar, 0, &mut cells)?;
    }
    let mut count = cells.len();
    let mut next = || {
        let Some(block) = blocks.next()? else { return Ok(None) };
        let mut numbers = Vec::with_capacity(block.len() / 4);
        scan(block, grammar, count, &mut numbers)?;
        count += numbers.len();
        if count > limits::CELLS {
            return Err(Error::invalid(format!("the map is past the limit of {} cells", limits::CELLS)).fix("split it"));
        }
        Ok(Some(numbers))
    };
    if let Some(second) = next()? {
        let (sender, receiver) = mpsc::sync_channel(8);
        thread::scope(|scope| {
            scope.spawn(|| {
                for numbers in [second].into_iter().chain(receiver) {
                    cells.extend(numbers);
                }
            });
            // Moved in here, the sender is dropped on every way out, which ends the other thread.
            let sender = sender;
            while let Some(numbers) = next()? {
                _ = sender.send(numbers);
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(cells)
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
    /// How many of `count` cells lie in the row that has not ended yet.
    pub fn open(&self, count: usize) -> usize {
        count - self.count * self.columns
    }

    /// Ends the row, if it has any cells. Fails with its length if that is not the first row's.
    pub fn end(&mut self, count: usize) -> Result<(), usize> {
        match self.open(count) {
            0 => {}
            length if self.count == 0 || length == self.columns => {
                self.count += 1;
                self.columns = length;
            }
            length => return Err(length),
        }
        Ok(())
    }
}
