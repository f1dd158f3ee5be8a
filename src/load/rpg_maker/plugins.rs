//! Which of a game's plugins change its battles. They are read as text, and never run.

use std::path::Path;

use super::database::record;
use crate::support::error::{Error, Result};
use crate::text::{self, disk};

/// The engine's functions that decide how a battle goes, after the objects that have them. A plugin that only draws, or
/// adds a menu, replaces none of them.
const RULES: [(&[&str], &str); 3] = [
    (
        &["Game_Action.prototype"],
        "makeDamageValue evalDamageFormula calcElementRate elementsMaxRate applyCritical applyVariance applyGuard \
         itemHit itemEva itemCri itemCnt itemMrf speed numRepeats makeTargets lukEffectRate applyItemUserEffect \
         itemEffectAddState itemEffectAddNormalState itemEffectAddAttackState itemEffectRecoverHp itemEffectRecoverMp \
         executeHpDamage applyDamageRate",
    ),
    (
        &["Game_BattlerBase.prototype", "Game_Battler.prototype", "Game_Actor.prototype", "Game_Enemy.prototype"],
        "param paramBase paramPlus paramRate paramBuffRate paramMax xparam sparam elementRate stateRate traitObjects \
         skillMpCost skillTpCost canPaySkillCost paySkillCost meetsSkillConditions maxTp initTp chargeTpByDamage \
         regenerateHp regenerateMp regenerateTp updateStateTurns resetStateCounts makeActionTimes makeSpeed \
         selectAllActions isActionValid isStateAddable regenerateAll",
    ),
    (&["BattleManager"], "makeActionOrders getNextSubject invokeAction"),
];

/// A plugin whose code is hidden or missing is judged by these parts of its name.
const TELLING_NAMES: [&str; 6] = ["battle", "skill", "state", "element", "damage", "buff"];

record! {
    struct Plugin {
        name: String,
        status: bool,
    }
}

/// The names of the plugins that are switched on and change battles. `folder` is the one that holds `js`.
pub fn changing_battles(folder: &Path) -> Result<Vec<String>> {
    let list = folder.join("js/plugins.js");
    if !disk::is_file(&list) {
        return Ok(Vec::new());
    }
    let mut names = Vec::new();
    for plugin in listed(&text::read(&list)?).ok_or_else(|| Error::invalid("it is no list of plugins"))? {
        let code = || text::read(&folder.join(format!("js/plugins/{}.js", plugin.name))).ok();
        if plugin.status && changes_battles(&plugin.name, code().as_deref()) {
            names.push(plugin.name);
        }
    }
    Ok(names)
}

/// The editor writes `var $plugins =` and then JSON.
fn listed(script: &str) -> Option<Vec<Plugin>> {
    let (_, rest) = script.split_once("$plugins")?;
    let json = &rest[rest.find('[')?..];
    serde_json::Deserializer::from_str(json).into_iter().next()?.ok()
}

fn changes_battles(name: &str, code: Option<&str>) -> bool {
    if code.is_some_and(|code| replaces_a_rule(code) || rewrites_strikes(code)) {
        return true;
    }
    // Obfuscators write `Game_Action[_0x1f(7)]` for `Game_Action.prototype`.
    let is_hidden = code.is_none_or(|code| code.contains("Game_Action[") || code.contains("Game_BattlerBase["));
    is_hidden && TELLING_NAMES.iter().any(|part| name.to_lowercase().contains(part))
}

fn replaces_a_rule(code: &str) -> bool {
    RULES.iter().any(|(owners, functions)| {
        let mut replaced = owners.iter().flat_map(|owner| replaced_functions(code, owner));
        replaced.any(|name| functions.split(' ').any(|function| function == name))
    })
}

/// Many plugins wrap the function that applies a strike, only to show it. One that drops the original changes it.
fn rewrites_strikes(code: &str) -> bool {
    let mut mentions = code.split("Game_Action.prototype.apply").skip(1);
    let keeps_original = mentions.any(|after| after.starts_with([';', ',', '\r', '\n']));
    !keeps_original && replaced_functions(code, "Game_Action.prototype").any(|name| name == "apply")
}

/// Each `NAME` for which the code has `owner.NAME =`.
fn replaced_functions<'a>(code: &'a str, owner: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(owner).skip(1).filter_map(|after| {
        let after = after.strip_prefix('.')?;
        let (name, rest) = after.split_at(after.find(|c: char| !c.is_ascii_alphanumeric())?);
        let value = rest.trim_start().strip_prefix('=')?;
        (!value.starts_with('=')).then_some(name)
    })
}
