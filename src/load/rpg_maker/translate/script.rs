//! A damage formula of the editor's, in calibra's words. It is JavaScript, and is only read: what is more than arithmetic
//! over the two fighters, with `if` and `else`, is refused.

use super::KNOCKOUT;
use super::traits::{EX_PARAMETERS, PARAMETERS, SP_PARAMETERS};
use super::undefined::with_undefined_levels;
use crate::formula::{Dialect, Formula};
use crate::support::limits;

const FUNCTIONS: [&str; 12] =
    ["min", "max", "floor", "ceil", "round", "abs", "sqrt", "pow", "trunc", "sign", "random", "randomInt"];

/// A parameter as the engine gives it, once its rates and buffs have applied. Only MV has limits.
pub fn parameter(owner: char, name: &str, is_mv: bool) -> String {
    if is_mv { format!("clamp(round({owner}.{name}), 1, 999)") } else { format!("round({owner}.{name})") }
}

/// The formula's value, which is never below 0. There is none if it cannot be read.
pub fn translated(script: &str, is_mv: bool) -> Option<String> {
    if script.len() > limits::FORMULA_LENGTH {
        return None;
    }
    let code = match script.split_once("//") {
        Some((code, comment)) if !comment.trim_end().contains('\n') => code,
        _ => script,
    };
    let text = respelt(&as_expression(code)?, is_mv)?;
    Formula::parse("damage", &text, Dialect::Battle).ok()?;
    Some(format!("max({}, 0)", with_undefined_levels(&text)?))
}

/// What stands before and after the first `sign` that is outside all brackets. `?` and `:` count as a pair of brackets.
pub fn split_outside<'a>(text: &'a str, sign: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0_usize;
    for (place, letter) in text.char_indices() {
        if depth == 0
            && let Some(after) = text[place..].strip_prefix(sign)
        {
            return Some((&text[..place], after));
        }
        match letter {
            '(' | '{' | '?' => depth += 1,
            ')' | '}' | ':' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// A single statement, with each `if` written as `? :`. The engine takes one that gives no value as 0.
fn as_expression(statement: &str) -> Option<String> {
    let statement = statement.trim_start().trim_end_matches(|sign: char| sign == ';' || sign.is_whitespace());
    if statement.is_empty() {
        return Some("0".to_owned());
    }
    if let Some(block) = statement.strip_prefix('{') {
        return as_expression(block.strip_suffix('}')?);
    }
    let Some(rest) = statement.strip_prefix("if") else { return Some(statement.to_owned()) };
    let (test, rest) = split_outside(rest.trim_start().strip_prefix('(')?, ")")?;
    let (yes, rest) = match rest.trim_start() {
        // Without braces, an `else` would belong to the inner `if`.
        rest if rest.starts_with("if") => return None,
        rest if rest.starts_with('{') => split_outside(&rest[1..], "}")?,
        rest => split_outside(rest, ";").unwrap_or((rest, "")),
    };
    let no = if rest.is_empty() { rest } else { rest.trim_start().strip_prefix("else")? };
    Some(format!("({test}) ? ({}) : ({})", as_expression(yes)?, as_expression(no)?))
}

/// An expression, with calibra's words for the engine's.
fn respelt(expression: &str, is_mv: bool) -> Option<String> {
    let mut rest = expression;
    let mut text = String::new();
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
    Some(text)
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
