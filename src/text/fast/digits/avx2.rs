//! The kernel for AVX2: the steps of `portable`, on four words at once.

use std::arch::x86_64::__m256i;

use pulp::cast;
use pulp::x86::V3;

use super::{BLOCK, GROUP, Kernel};

impl Kernel for V3 {
    #[inline(always)]
    fn positions(self, block: &[u8; BLOCK], wanted: u8) -> u64 {
        let [low, high]: [__m256i; 2] = cast(*block);
        let wanted = self.avx._mm256_set1_epi8(wanted as i8);
        let low = self.avx2._mm256_movemask_epi8(self.avx2._mm256_cmpeq_epi8(low, wanted));
        let high = self.avx2._mm256_movemask_epi8(self.avx2._mm256_cmpeq_epi8(high, wanted));
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn convert(self, words: &[u64; GROUP], starts: &[u32; GROUP + 1]) -> Option<[i32; GROUP]> {
        let Self { avx, avx2, .. } = self;
        let [low, high]: [__m256i; 2] = cast(*words);
        let spans = avx2._mm256_sub_epi32(cast(*starts.last_chunk::<GROUP>()?), cast(*starts.first_chunk::<GROUP>()?));
        let [low_spans, high_spans] = cast(spans);
        let (low, low_faults) = fours(self, low, avx2._mm256_cvtepu32_epi64(low_spans));
        let (high, high_faults) = fours(self, high, avx2._mm256_cvtepu32_epi64(high_spans));
        let faults = avx2._mm256_or_si256(low_faults, high_faults);
        let numbers = avx2._mm256_madd_epi16(avx2._mm256_packs_epi32(low, high), cast([[10_000_i16, 1]; 8]));
        // Packing interleaves the halves of its two inputs.
        let numbers = avx2._mm256_permute4x64_epi64::<0b11_01_10_00>(numbers);
        (avx._mm256_testz_si256(faults, faults) == 1).then_some(cast(numbers))
    }
}

/// Each word as two signed groups of four digits, and bits wherever one is not plain. A span includes the separator.
#[inline(always)]
fn fours(V3 { avx, avx2, .. }: V3, words: __m256i, spans: __m256i) -> (__m256i, __m256i) {
    let each = |value: i64| -> __m256i { cast([value; 4]) };
    // A comparison gives -1 where it holds.
    let space = avx2._mm256_cmpeq_epi64(avx2._mm256_and_si256(words, each(0xff)), each(b' '.into()));
    let words = avx2._mm256_srlv_epi64(words, avx2._mm256_and_si256(space, each(8)));
    let minus = avx2._mm256_cmpeq_epi64(avx2._mm256_and_si256(words, each(0xff)), each(b'-'.into()));
    let words = avx2._mm256_srlv_epi64(words, avx2._mm256_and_si256(minus, each(8)));
    let words = avx2._mm256_xor_si256(words, avx._mm256_set1_epi8(b'0' as i8));
    let digits_and_one = avx2._mm256_add_epi64(spans, avx2._mm256_add_epi64(space, minus));
    let starts_with_zero = avx2._mm256_cmpeq_epi64(avx2._mm256_and_si256(words, each(0xff)), each(0));
    let leading_zero = avx2._mm256_and_si256(starts_with_zero, avx2._mm256_cmpgt_epi64(digits_and_one, each(2)));
    let too_long = avx2._mm256_cmpgt_epi64(spans, each(9));
    let empty = avx2._mm256_cmpgt_epi64(each(2), digits_and_one);
    let words =
        avx2._mm256_sllv_epi64(words, avx2._mm256_sub_epi64(each(72), avx2._mm256_slli_epi64::<3>(digits_and_one)));
    let not_digits = avx2._mm256_subs_epu8(words, avx._mm256_set1_epi8(9));
    let faults =
        avx2._mm256_or_si256(avx2._mm256_or_si256(leading_zero, not_digits), avx2._mm256_or_si256(too_long, empty));
    let pairs = avx2._mm256_maddubs_epi16(words, cast([[10_i8, 1]; 16]));
    let fours = avx2._mm256_madd_epi16(pairs, cast([[100_i16, 1]; 8]));
    (avx2._mm256_sub_epi32(avx2._mm256_xor_si256(fours, minus), minus), faults)
}
