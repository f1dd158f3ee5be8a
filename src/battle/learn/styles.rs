//! The plays that learning starts from. Learning can settle in a habit that no small change improves, so there are
//! several.

use super::features::{FEATURES, Features, context, effect};

/// Weights that hold for every action.
pub struct Style {
    pub effects: Features,
    pub context: Features,
}

/// The first is the most often right.
pub fn styles() -> [Style; 4] {
    let mut cunning = plain();
    cunning.effects[effect::NEW_CONDITIONS] = 2.0;
    cunning.effects[effect::CONDITIONS_THAT_MATTER] = 2.0;
    cunning.effects[effect::WAKINGS] = -4.0;
    cunning.effects[effect::RESTORED] = 2.0;

    let mut careful = plain();
    careful.effects[effect::DAMAGE] = 0.7;
    careful.effects[effect::HEALING] = 2.0;
    careful.context[context::COST_WITH_FIGHTS_AHEAD] = -2.0;

    let mut open_minded = plain();
    open_minded.effects = open_minded.effects.map(|weight| 0.3 * weight);
    [plain(), cunning, careful, open_minded]
}

/// Do damage, kill, heal the hurt, and spend little while fights remain.
fn plain() -> Style {
    let mut style = Style { effects: [0.0; FEATURES], context: [0.0; FEATURES] };
    style.effects[effect::DAMAGE] = 2.0;
    style.effects[effect::KILLS] = 1.0;
    style.effects[effect::THREAT_WORN] = 2.0;
    style.effects[effect::WAKINGS] = -1.0;
    style.effects[effect::HEALING_OF_HURT] = 2.0;
    style.effects[effect::HEALING_OF_DYING] = 2.5;
    style.effects[effect::WASTED_HEALING] = -2.0;
    style.effects[effect::REVIVALS] = 3.0;
    style.effects[effect::NEW_CONDITIONS] = 0.5;
    style.effects[effect::CONDITIONS_THAT_MATTER] = 0.5;
    style.effects[effect::CURES] = 1.0;
    style.effects[effect::RESTORED_TO_EMPTY] = 1.5;
    style.context[context::COST] = -0.5;
    style.context[context::COST_WITH_FIGHTS_AHEAD] = -1.0;
    style
}
