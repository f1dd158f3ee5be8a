//! An offer of a shop, as a node of the graph.
//!
//! That node lies behind its shop, and entering it is a purchase. It never counts as entered, so it stays on the
//! frontier and can be chosen again, like a door that closes behind the hero.

use super::events::Colour;
use crate::dungeon::PriceList;

/// Purchases are counted in one array, with a place for each shop and one for each of its offers.
#[derive(Clone, Debug)]
pub struct MapOffer<'a> {
    /// Its place among the offers of its shop.
    pub index: usize,
    /// The place of its shop's count. Its own is `1 + index` further on.
    pub shop: usize,
    /// The colours that it is paid in.
    pub colours: Vec<Colour>,
    pub prices: &'a PriceList,
}

impl MapOffer<'_> {
    /// No hero buys it more often from now on.
    #[inline]
    pub fn left(&self, purchases: &[u32]) -> u32 {
        self.prices.most - purchases[self.shop + 1 + self.index]
    }

    #[inline]
    pub fn can_buy(&self, keys: &[u32], purchases: &[u32]) -> bool {
        let Some(amounts) = self.prices.amounts.get(purchases[self.shop] as usize) else { return false };
        self.left(purchases) > 0 && self.colours.iter().zip(amounts).all(|(&colour, &amount)| keys[colour] >= amount)
    }

    /// Pays for it and counts the purchase. The hero must be able to.
    #[inline]
    pub fn pay(&self, keys: &mut [u32], purchases: &mut [u32]) {
        for (&colour, amount) in self.colours.iter().zip(&self.prices.amounts[purchases[self.shop] as usize]) {
            keys[colour] -= amount;
        }
        purchases[self.shop] += 1;
        purchases[self.shop + 1 + self.index] += 1;
    }
}
