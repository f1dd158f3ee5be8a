//! Battles whose answers are known.

mod by_hand;
