//! Random numbers that are the same on every machine and in every release: Steele, Lea and Flood's `SplitMix64`.

#[derive(Clone, Copy, Debug, Default)]
pub struct Random(u64);

impl Random {
    /// One of the many separate streams of a seed.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(scramble(scramble(seed).wrapping_add(stream)))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        scramble(self.0)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn share(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1_u64 << 53) as f64
    }

    /// A place, in proportion to `weights`. None is below 0, and some are above.
    #[inline]
    pub fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.share() * weights.iter().sum::<f64>();
        let mut last = 0;
        for (place, &weight) in weights.iter().enumerate() {
            if left < weight {
                return place;
            }
            if weight > 0.0 {
                left -= weight;
                last = place;
            }
        }
        last
    }
}

#[inline]
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
