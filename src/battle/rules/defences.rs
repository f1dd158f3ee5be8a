//! What can turn a strike aside: a counter, a reflection, or an ally's cover.

use super::{Driver, Game};
use crate::battle::event::Event;
use crate::battle::level::ActionId;
use crate::battle::rulebook::Scene;
use crate::battle::state::UnitId;
use crate::support::error::Result;

impl<D: Driver> Game<'_, D> {
    /// One strike at a standing target, in a fight. A strike that comes of a defence meets none itself.
    pub(super) fn strike_through_defences(
        &mut self,
        user: UnitId,
        action: ActionId,
        target: UnitId,
        counts_dealt: bool,
    ) -> Result<()> {
        let customs = &self.battle.customs;
        let defending = Scene::acting(target, action, user);
        if self.test_custom(customs.counter, defending)? {
            self.tell(Event::Counters { unit: target });
            let dealt = std::mem::take(&mut self.state.dealt);
            self.strike_back(target, self.basic_attack(target), user)?;
            self.state.dealt = dealt;
            return Ok(());
        }
        if self.test_custom(customs.reflect, defending)? {
            self.tell(Event::Reflects { unit: target });
            return self.strike_back(user, action, user);
        }
        let struck = self.cover_for(target, action)?;
        if struck != target {
            self.tell(Event::Covers { unit: struck, ally: target });
        }
        self.strike(user, action, struck, counts_dealt)
    }

    fn strike_back(&mut self, striker: UnitId, action: ActionId, user: UnitId) -> Result<()> {
        if self.state.stands(user) { self.strike(striker, action, user, false) } else { Ok(()) }
    }

    /// Who takes a strike that is aimed at `target`.
    fn cover_for(&mut self, target: UnitId, action: ActionId) -> Result<UnitId> {
        for ally in self.state.allies_of(target) {
            if self.test_custom(self.battle.customs.cover, Scene::acting(ally, action, target))? {
                return Ok(ally);
            }
        }
        Ok(target)
    }
}
