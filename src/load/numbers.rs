//! Whole numbers in text: one at a time as people write them, and by the million as programs do.

use crate::words::is_minus;

/// A whole number, which may have a `+`, a typeset minus sign, or zeros after a decimal point.
///
/// `1.000` is not read: to half the world it is a thousand. A number too large for 64 bits is read as the largest,
/// which is past every limit.
pub fn whole(text: &str) -> Option<i64> {
    let text = text.trim();
    let (sign, unsigned) = match text.strip_prefix(is_minus) {
        Some(unsigned) => (-1, unsigned),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, zeros) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_whole = !digits.is_empty()
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && zeros.bytes().all(|byte| byte == b'0')
        && (zeros.len() != 3 || digits == "0");
    is_whole.then(|| sign * digits.parse().unwrap_or(i64::MAX))
}

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const BLOCK: usize = 64;

/// The fast twin of [`whole`]: reads numbers from the start of `bytes`, each followed by `separator`, and returns how
/// many bytes that took.
///
/// It takes only the plainest form (at most one space, an optional `-`, one to eight digits without a leading zero),
/// and stops before anything else and a little before the end. The caller reads that number the slow way.
///
/// The separators of a whole block are found first, so that no number waits for the one before it; then eight bytes
/// are checked and converted at once, with no branch on the sign or the length.
#[inline]
pub fn leading(bytes: &[u8], separator: u8, numbers: &mut Vec<i32>) -> usize {
    let (mut start, mut block) = (0, 0);
    while let Some(window) = bytes[block..].first_chunk::<{ BLOCK + 16 }>() {
        let mut ends = positions(window, separator);
        if ends == 0 {
            break;
        }
        while ends != 0 {
            let end = block + ends.trailing_zeros() as usize;
            let Some(number) = bytes[start..].first_chunk().and_then(|text| plain(text, end - start)) else {
                return start;
            };
            numbers.push(number);
            (start, ends) = (end + 1, ends & (ends - 1));
        }
        block += BLOCK;
    }
    start
}

/// A bit for each of the block's bytes that is `wanted`.
#[inline]
fn positions(window: &[u8; BLOCK + 16], wanted: u8) -> u64 {
    let matches: [u8; BLOCK] = std::array::from_fn(|at| u8::from(window[at] == wanted));
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    matches.as_chunks().0.iter().enumerate().fold(0, |bits, (at, eight)| bits | gather(eight) << (8 * at))
}

/// The number in the first `length` bytes of `text`, if it is of the plainest form.
#[inline]
fn plain(text: &[u8; 10], length: usize) -> Option<i32> {
    let space = usize::from(text[0] == b' ');
    let minus = usize::from(text[space] == b'-');
    let digits = length.wrapping_sub(space + minus);
    if digits.wrapping_sub(1) >= 8 {
        return None;
    }
    let word = u64::from_le_bytes(*text[space + minus..].first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    let leading_zero = word as u8 == 0 && digits > 1;
    let word = word << (64 - 8 * digits);
    if leading_zero | ((word | word.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0) {
        return None;
    }
    let pairs = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    let value = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32;
    Some((value ^ -(minus as i32)) + minus as i32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_numbers_as_people_write_them() {
        assert_eq!(["+5", "−5", " 5.0 ", "5.00", "007"].map(whole), [5, -5, 5, 5, 7].map(Some));
        assert_eq!(["1.000", "1,000", "5.5", "--5", "", "-", "5 5"].map(whole), [None; 7]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_fast_twin_agrees_and_takes_every_plain_number(
            words in prop::collection::vec(prop_oneof![40 => " ?-?[1-9][0-9]{0,7}", 1 => "[ 0-9:/x.é-]{0,11}"], 0..80),
        ) {
            let text = format!("{},{:80}", words.join(","), "");
            let mut numbers = Vec::new();
            let taken = leading(text.as_bytes(), b',', &mut numbers);
            let read = &words[..numbers.len()];
            prop_assert_eq!(taken, read.iter().map(|word| word.len() + 1).sum::<usize>());
            for (word, &number) in read.iter().zip(&numbers) {
                prop_assert_eq!(whole(word), Some(number.into()));
            }
            if let Some(next) = words.get(numbers.len()) {
                let next = next.strip_prefix(' ').unwrap_or(next);
                prop_assert!(!next.parse::<i32>().is_ok_and(|n| n.to_string() == next && n.unsigned_abs() < 100_000_000));
            }
        }
    }
}
