//! Counting how often each pruning rule fires, so that a property test can show that its levels reach every rule.

/// Notes that the rule with this name has just cut a search short. Outside tests it does nothing.
#[inline]
pub fn fired(rule: &'static str) {
    #[cfg(test)]
    crate::testing::note_fired(rule);
    #[cfg(not(test))]
    let _ = rule;
}
