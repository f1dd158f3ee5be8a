//! Plain numbers by the million: the fast twin of `numbers::whole`.
//!
//! A first loop finds the separators of a stretch of text and copies out the eight bytes after each. A second checks
//! and converts those words a group at a time, with no branch on sign or length. The two steps that gain from vector
//! instructions are a [`Kernel`], chosen at run time.

#![expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use pulp::Arch;

use self::portable::{Portable, plain};

/// This many bytes are searched for separators at once.
const BLOCK: usize = 64;
/// A block, with room to read the word after its last separator.
const WINDOW: usize = BLOCK + 16;
/// Numbers are handled in groups of this many, so that loops are predictable. What is past the last is ignored.
const GROUP: usize = 8;
const SLOTS: usize = 3 * BLOCK + 2 * GROUP;

trait Kernel: Copy {
    /// A bit for each byte that is `wanted`.
    fn positions(self, block: &[u8; BLOCK], wanted: u8) -> u64;

    /// The numbers at the start of `words`, if all are plain. Each takes up to the byte before the next of `starts`.
    fn convert(self, words: &[u64; GROUP], starts: &[u32; GROUP + 1]) -> Option<[i32; GROUP]>;
}

/// Reads numbers from the start of `bytes`, each followed by `separator`, and returns how many bytes that took.
///
/// It takes only the plainest form: at most eight bytes of an optional space, an optional `-`, and digits without a
/// leading zero. It stops before anything else and a little before the end; the caller reads that number the slow way.
pub fn leading(bytes: &[u8], separator: u8, numbers: &mut Vec<i32>) -> usize {
    leading_on(Arch::new(), bytes, separator, numbers)
}

fn leading_on(arch: Arch, bytes: &[u8], separator: u8, numbers: &mut Vec<i32>) -> usize {
    match arch {
        #[cfg(target_arch = "x86_64")]
        Arch::V3(simd) => simd.vectorize(
            #[inline(always)]
            || read(simd, bytes, separator, numbers),
        ),
        _ => read(Portable, bytes, separator, numbers),
    }
}

#[inline(always)]
fn read(kernel: impl Kernel, bytes: &[u8], separator: u8, numbers: &mut Vec<i32>) -> usize {
    let mut stretch = Stretch { words: [0; SLOTS], starts: [0; SLOTS] };
    let mut taken = 0;
    // The first stretch is short, since a row of a small map ends soon.
    let mut wanted = 2 * GROUP;
    loop {
        let count = stretch.split(kernel, &bytes[taken..], separator, wanted);
        let converted = stretch.convert(kernel, count, numbers);
        // A whole group is cheaper than the few left over, so those wait for the next stretch.
        let is_all_plain = count >= wanted && converted == count / GROUP * GROUP;
        let converted = if is_all_plain { converted } else { stretch.convert_singly(converted..count, numbers) };
        taken += stretch.starts[converted] as usize;
        if !is_all_plain {
            return taken;
        }
        wanted = (2 * wanted).min(2 * BLOCK);
    }
}

/// Some words of the text: the first eight bytes of each, and where it starts.
struct Stretch {
    words: [u64; SLOTS],
    starts: [u32; SLOTS],
}

impl Stretch {
    /// Finds `wanted` words or a few more, if there are that many, and gives their count.
    #[inline(always)]
    fn split(&mut self, kernel: impl Kernel, text: &[u8], separator: u8, wanted: usize) -> usize {
        let word = |bytes: &[u8]| bytes.first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
        let mut count = 0;
        let mut block = 0;
        self.words[0] = word(text);
        while count < wanted
            && let Some(window) = text[block..].first_chunk::<WINDOW>()
            && let Some(mut ends @ 1..) = window.first_chunk().map(|block| kernel.positions(block, separator))
        {
            let mut slot = count + 1;
            count += ends.count_ones() as usize;
            while ends != 0 {
                let words = &mut self.words[slot..][..GROUP];
                let starts = &mut self.starts[slot..][..GROUP];
                for at in 0..GROUP {
                    let after = ends.trailing_zeros() as usize + 1;
                    words[at] = word(&window[after..]);
                    starts[at] = (block + after) as u32;
                    ends &= ends.wrapping_sub(1);
                }
                slot += GROUP;
            }
            block += BLOCK;
        }
        count
    }

    /// Appends whole groups of the first `count` words while they are plain, and gives how many words that was.
    #[inline(always)]
    fn convert(&self, kernel: impl Kernel, count: usize, numbers: &mut Vec<i32>) -> usize {
        let mut done = 0;
        while done + GROUP <= count
            && let (Some(words), Some(starts)) = (self.words[done..].first_chunk(), self.starts[done..].first_chunk())
            && let Some(group) = kernel.convert(words, starts)
        {
            numbers.extend_from_slice(&group);
            done += GROUP;
        }
        done
    }

    /// Appends these words while they are plain, and gives the index of the first that it did not take.
    #[inline(always)]
    fn convert_singly(&self, words: std::ops::Range<usize>, numbers: &mut Vec<i32>) -> usize {
        for at in words.clone() {
            match plain(self.words[at], self.starts[at + 1] - self.starts[at] - 1) {
                Some(number) => numbers.push(number),
                None => return at,
            }
        }
        words.end
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::numbers::whole;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn every_instruction_set_agrees_with_the_plain_reader_and_takes_every_plain_number(
            words in prop::collection::vec(
                prop_oneof![100 => " ?-?[1-9][0-9]{0,5}|[1-9][0-9]{7}", 100 => "[0-9]", 1 => "[ 0-9:/x.é-]{0,11}"], 0..500,
            ),
            commas in 0..200_usize,
        ) {
            let text = format!("{},{}{:80}", words.join(","), ",".repeat(commas), "");
            for arch in crate::testing::instruction_sets() {
                let mut numbers = Vec::new();
                let taken = leading_on(arch, text.as_bytes(), b',', &mut numbers);
                let read = &words[..numbers.len()];
                prop_assert_eq!(taken, read.iter().map(|word| word.len() + 1).sum::<usize>());
                for (word, &number) in read.iter().zip(&numbers) {
                    prop_assert_eq!(whole(word), Some(number.into()));
                }
                if let Some(next) = words.get(numbers.len()).filter(|next| next.len() <= 8) {
                    let next = next.strip_prefix(' ').unwrap_or(next);
                    prop_assert!(!next.parse::<i32>().is_ok_and(|number| number.to_string() == next));
                }
            }
        }
    }
}
