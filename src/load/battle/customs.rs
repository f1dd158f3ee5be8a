//! Reads the rules of `[combat]` that hold for every fighter.

use super::actions::Repertoire;
use super::entry::{Entry, Merged};
use super::rules::Sight;
use crate::battle::level::Customs;
use crate::load::common::spec::Amount;
use crate::support::error::{Error, Result};

pub fn read(repertoire: &mut Repertoire<'_>) -> Result<Customs> {
    let combat = &repertoire.book.combat;
    let mut formula = |key, sight| repertoire.rules.optional(key, combat.get(key), sight);
    let mut customs = Customs {
        extra_actions: formula("extra_actions", Sight::Own)?,
        counter: formula("counter", Sight::Pair)?,
        reflect: formula("reflect", Sight::Pair)?,
        cover: formula("cover", Sight::Pair)?,
        weight_window: combat.get("weight_window").map(weight_window).transpose()?,
        cost_rates: repertoire.changes_of_pools("cost_rates", combat, Sight::Own)?,
        start_with: repertoire.changes_of_pools("start_with", combat, Sight::Own)?,
        when_hurt: repertoire.changes_of_pools("when_hurt", combat, Sight::Own)?,
        ..Customs::default()
    };
    for (name, entry) in Merged::of_keys(combat.layers("regenerate"))?.iter() {
        if name == "hp" {
            customs.regenerate_hp = Some(repertoire.rules.read("regenerate", entry, Sight::Own)?);
        } else {
            customs.regenerate.push(repertoire.change_of_pool("regenerate", name, entry, Sight::Own)?);
        }
    }
    Ok(customs)
}

fn weight_window(entry: Entry<'_>) -> Result<i64> {
    let window = entry.read::<Amount>()?.0;
    if window == 0 {
        let error = Error::invalid("a `weight_window` of 0 leaves no action to draw");
        return Err(error.fix("write 1 to draw only among the highest weights").at(entry.place()));
    }
    Ok(window)
}
