//! The kernel for any processor: eight bytes at a time, in an ordinary register.

use super::{BLOCK, GROUP, Kernel};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {
    fn positions(self, block: &[u8; BLOCK], wanted: u8) -> u64 {
        let matches = block.map(|byte| u8::from(byte == wanted));
        // The product gathers the lowest bit of each byte into the highest byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        matches.as_chunks().0.iter().enumerate().fold(0, |bits, (at, eight)| bits | gather(eight) << (8 * at))
    }

    fn convert(self, words: &[u64; GROUP], starts: &[u32; GROUP + 1]) -> Option<[i32; GROUP]> {
        let mut numbers = [0; GROUP];
        for at in 0..GROUP {
            numbers[at] = plain(words[at], starts[at + 1] - starts[at] - 1)?;
        }
        Some(numbers)
    }
}

/// The number in the first `length` bytes of `word`, if it is of the plainest form.
#[inline(always)]
pub fn plain(word: u64, length: u32) -> Option<i32> {
    let space = u32::from(word as u8 == b' ');
    let word = word >> (8 * space);
    let minus = u32::from(word as u8 == b'-');
    let word = (word >> (8 * minus)) ^ (EACH_BYTE * u64::from(b'0'));
    let digits = length.checked_sub(space + minus).filter(|&digits| digits > 0 && length <= 8)?;
    let has_leading_zero = word as u8 == 0 && digits > 1;
    let word = word << (64 - 8 * digits);
    if has_leading_zero || (word | word.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0 {
        return None;
    }
    // Neighbouring digits join into pairs, those into fours, and those into the number.
    let pairs = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    let value = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32;
    Some((value ^ -(minus as i32)) + minus as i32)
}
