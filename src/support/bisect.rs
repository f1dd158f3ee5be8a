//! Where a condition starts to hold.

use std::ops::RangeInclusive;

/// The first number in `range` for which `holds`, which must then hold for all later ones too.
///
/// It gallops up from the start, since small grants are the cheap ones to try.
pub fn first(range: RangeInclusive<i64>, mut holds: impl FnMut(i64) -> bool) -> Option<i64> {
    let (mut low, last) = range.into_inner();
    let mut stride = 0;
    let mut high = loop {
        if low > last {
            return None;
        }
        let probe = low + stride.min(last - low);
        if holds(probe) {
            break probe;
        }
        (low, stride) = (probe + 1, stride.saturating_mul(2).max(1));
    };
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(low)
}
