//! A damage formula of the editor's, in calibra's words. It is JavaScript, and is only read: what is more than arithmetic
//! over the two fighters is refused.

use super::KNOCKOUT;
use super::traits::{EX_PARAMETERS, PARAMETERS, SP_PARAMETERS};
use crate::formula::{Dialect, Formula};

const FUNCTIONS: [&str; 12] =
    ["min", "max", "floor", "ceil", "round", "abs", "sqrt", "pow", "trunc", "sign", "random", "randomInt"];

/// A parameter as the engine gives it, once its rates and buffs have applied. Only MV has limits.
pub fn parameter(owner: char, name: &str, is_mv: bool) -> String {
    if is_mv { format!("clamp(round({owner}.{name}), 1, 999)") } else { format!("round({owner}.{name})") }
}

/// The formula's value, which is never below 0. There is none if it cannot be read.
pub fn translated(script: &str, is_mv: bool) -> Option<String> {
    let mut rest = script.trim().trim_end_matches(';');
    if rest.is_empty() {
        return Some("0".to_owned());
    }
    let mut text = String::new();
    // An enemy has no level, and the engine takes a formula that asks for it as 0.
    let mut must_be_actors = Vec::new();
    while let Some(sign) = rest.chars().next() {
        let length = rest.find(|it: char| !it.is_alphanumeric() && it != '_' && it != '.').unwrap_or(rest.len());
        if length == 0 {
            if !sign.is_whitespace() && !"+-*/%()<>=!&|?:,".contains(sign) {
                return None;
            }
            text.push(sign);
            rest = &rest[sign.len_utf8()..];
            continue;
        }
        let word = &rest[..length];
        rest = &rest[length..];
        match word.split_once('.') {
            Some((owner @ ("a" | "b"), member)) => {
                let owner = owner.chars().next()?;
                if member == "level" {
                    must_be_actors.push(format!("{owner}.is_actor"));
                }
                text += &match rest.strip_prefix('(') {
                    Some(call) => {
                        let (argument, after) = call.split_once(')')?;
                        rest = after;
                        method(owner, member, argument.trim())?
                    }
                    None => property(owner, member, is_mv)?,
                };
            }
            Some(("Math", function)) if FUNCTIONS.contains(&function) => text += word,
            _ if matches!(word, "true" | "false") || word.chars().all(|it| it.is_ascii_digit() || it == '.') => {
                text += word;
            }
            _ => return None,
        }
    }
    Formula::parse("damage", &text, Dialect::Battle).ok()?;
    if must_be_actors.is_empty() {
        return Some(format!("max({text}, 0)"));
    }
    must_be_actors.dedup();
    Some(format!("if({}, max({text}, 0), 0)", must_be_actors.join(" and ")))
}

fn property(owner: char, name: &str, is_mv: bool) -> Option<String> {
    match name {
        "hp" | "mp" | "tp" | "level" => Some(format!("{owner}.{name}")),
        "mhp" => Some(format!("{owner}.max_hp")),
        "mmp" => Some(format!("{owner}.max_mp")),
        _ if PARAMETERS.contains(&name) => Some(parameter(owner, name, is_mv)),
        _ if EX_PARAMETERS.contains(&name) || SP_PARAMETERS.contains(&name) => Some(format!("{owner}.{name}")),
        _ => None,
    }
}

fn method(owner: char, name: &str, argument: &str) -> Option<String> {
    let number = argument.parse::<usize>().ok();
    match (name, number) {
        ("isStateAffected", Some(KNOCKOUT)) => Some(format!("({owner}.hp == 0)")),
        ("isStateAffected", Some(state)) => Some(format!("{owner}.state_{state}")),
        ("elementRate", Some(element)) => Some(format!("{owner}.element_{element}")),
        ("stateRate", Some(state)) => Some(format!("{owner}.state_rate_{state}")),
        _ if !argument.is_empty() => None,
        ("hpRate", _) => Some(format!("({owner}.hp / {owner}.max_hp)")),
        ("mpRate", _) => Some(format!("({owner}.mp / max({owner}.max_mp, 1))")),
        ("tpRate", _) => Some(format!("({owner}.tp / 100)")),
        ("isActor", _) => Some(format!("{owner}.is_actor")),
        ("isEnemy", _) => Some(format!("(1 - {owner}.is_actor)")),
        _ => None,
    }
}
