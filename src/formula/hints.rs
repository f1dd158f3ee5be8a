//! What is said about a formula that cannot be read, and the edits that mend it.

use std::ops::Range;

use super::functions::{FUNCTIONS, Signature, signature};
use super::tokens::{begins_value, comma_in_number, decimal, first_token, is_dice, is_digit};
use crate::support::error::Error;
use crate::support::words::{count, is_minus, quote};

const GRAMMAR: &str = "a formula has numbers, dice, a.STAT, b.STAT and roll, with + - * /, comparisons and functions";
const NO_CODE: &str = "a formula is one expression, and cannot run the game's code: give the fighters a stat for this";
pub const COMMA: &str = "write numbers with a decimal point, and with no comma between thousands";
/// The signs of other languages: how each is written here, and what it does.
const SIGNS: [(&[&str], &str, &str); 9] = [
    (&["="], "==", "to compare"),
    (&["<>", "≠"], "!=", "to compare"),
    (&["=<", "≤"], "<=", "to compare"),
    (&["=>", "≥"], ">=", "to compare"),
    (&["&"], "&&", "for `and`"),
    (&["|"], "||", "for `or`"),
    (&["×", "x", "X", "·"], "*", "to multiply"),
    (&["÷"], "/", "to divide"),
    (&["mod", "MOD"], "%", "for a remainder"),
];
/// What spreadsheets and other languages call some of the functions.
const SYNONYMS: [(&[&str], &str); 6] = [
    (&["randbetween", "randint", "randi_range"], "between"),
    (&["power"], "pow"),
    (&["ceiling", "roundup", "ceiltoint"], "ceil"),
    (&["int", "floortoint"], "floor"),
    (&["rounddown", "parseint"], "trunc"),
    (&["randf_range"], "uniform"),
];
/// The functions with which a spreadsheet rounds: what each is called here, and what its second value is.
const ROUNDINGS: [(&str, &str, Precision); 6] = [
    ("round", "round", Precision::Places),
    ("roundup", "ceil", Precision::Places),
    ("rounddown", "trunc", Precision::Places),
    ("trunc", "trunc", Precision::Places),
    ("ceiling", "ceil", Precision::Step),
    ("floor", "floor", Precision::Step),
];

#[derive(Clone, Copy)]
enum Precision {
    /// So many decimals are kept.
    Places,
    /// The result is a multiple of it.
    Step,
}

/// Puts `text` in the place of some bytes of a formula.
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

/// Something wrong at some bytes of a formula.
pub struct Mistake {
    pub span: Range<usize>,
    pub error: Error,
    /// They follow the error's remedy. There are none if only the designer can tell what was meant.
    pub edits: Vec<Edit>,
}

impl Mistake {
    pub fn new(span: Range<usize>, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { span, error: Error::invalid(cause).fix(remedy), edits: Vec::new() }
    }

    /// Adds an edit.
    pub fn edit(mut self, span: Range<usize>, text: impl Into<String>) -> Self {
        self.edits.push(Edit { span, text: text.into() });
        self
    }

    /// Adds an edit that puts `text` in the place of the mistake itself.
    pub fn replace(self, text: impl Into<String>) -> Self {
        let span = self.span.clone();
        self.edit(span, text)
    }

    /// Its error, with the `mended` formula at the end of the remedy.
    pub fn showing(&self, mended: &str) -> Error {
        let one_line = mended.split_whitespace().collect::<Vec<_>>().join(" ");
        let remedy = format!("{}, as in `{one_line}`", self.error.remedy().unwrap_or_default());
        self.error.clone().fix(remedy)
    }
}

/// The formula `text` after some `edits`. Of two that overlap, only the earlier is made.
pub fn edited<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span.start);
    let mut result = String::new();
    let mut copied = 0;
    for edit in edits {
        if edit.span.start >= copied {
            result += &text[copied..edit.span.start];
            result += &edit.text;
            copied = edit.span.end;
        }
    }
    result + &text[copied..]
}

/// What the parser was looking for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Value,
    Operator,
    Bracket,
    CommaOrBracket,
    Colon,
}

/// Refuses the token at the byte `at` of `text`, which stands where something else is `wanted`.
pub fn unexpected(text: &str, at: usize, wanted: Wanted) -> Mistake {
    let token = first_token(&text[at..]);
    let found = if token.is_empty() { "the formula ends".to_owned() } else { format!("{} stands", quote(token)) };
    let missing = match wanted {
        Wanted::Value => "a value",
        Wanted::Operator => "an operator",
        Wanted::Bracket => "`)`",
        Wanted::CommaOrBracket => "`,` or `)`",
        Wanted::Colon => "`:`",
    };
    let mistake =
        |remedy: &str| Mistake::new(at..at + token.len(), format!("{found} where {missing} should be"), remedy);
    let is_last = text[at + token.len()..].trim().is_empty();
    match (token.to_lowercase().as_str(), wanted) {
        ("=", Wanted::Value) if text[..at].trim().is_empty() => mistake("leave it out").replace(""),
        ("and" | "or", Wanted::Value) => mistake(&format!("write it between two tests: one {token} other")),
        ("not", Wanted::Value) => mistake("put it in brackets with its test: (not test)"),
        ("√", Wanted::Value) => mistake("write sqrt(number)").replace("sqrt"),
        ("[" | "{" | "$", _) => mistake(NO_CODE),
        (_, Wanted::Value) => mistake(GRAMMAR),
        (";", Wanted::CommaOrBracket) => {
            with_decimal_points(mistake("write commas between a function's values").replace(", "), text)
        }
        (";" | "=", _) if text[at..].trim_end_matches([';', ' ']).contains(';') => mistake(NO_CODE),
        ("", Wanted::Colon) => mistake("write test ? yes : no"),
        ("", _) => mistake("close the bracket").replace(")"),
        (")", Wanted::Operator) if is_last => mistake("leave it out, or open a bracket before it").replace(""),
        ("(", _) => mistake("write * to multiply").replace(" * ("),
        ("!", _) => mistake("write ! straight after dice that explode, or before a test that must fail"),
        (",", _) if let Some(mark) = comma_in_number(text, at) => mistake(COMMA).replace(mark),
        _ if is_dice(token) => mistake("put an operator before it, or write dice(count, faces) for so many dice"),
        _ => match SIGNS.iter().find(|(foreign, ..)| foreign.contains(&token)) {
            Some((_, sign, purpose)) => mistake(&format!("write {sign} {purpose}")).replace(*sign),
            None => mistake(GRAMMAR),
        },
    }
}

/// Adds edits for a spreadsheet that parts values with semicolons, and so writes decimals with a comma.
fn with_decimal_points(mistake: Mistake, text: &str) -> Mistake {
    let commas = (0..text.len()).filter(|&at| text.is_char_boundary(at) && comma_in_number(text, at).is_some());
    commas.fold(mistake, |mistake, at| mistake.edit(at..at + 1, "."))
}

/// Refuses the `%` at the byte `at` of `text` if it seems to mean "percent". `start` is where the value before it begins.
///
/// Without this, `a.atk * 50% + 3` would be read as a remainder after dividing by 3.
pub fn percentage(text: &str, start: usize, at: usize) -> Option<Mistake> {
    let value = text[start..at].trim_end();
    let touches_value = start + value.len() == at;
    let after = &text[at + 1..];
    let next = first_token(after.trim_start());
    let is_number = decimal(value).is_some();
    let is_minus_next = next.starts_with(is_minus);
    let is_set_like_a_unit = touches_value && (is_minus_next || (is_number && after.starts_with(char::is_whitespace)));
    if begins_value(next) && !is_set_like_a_unit {
        return None;
    }
    let mistake = |remedy| Mistake::new(start..at + 1, "`%` gives a remainder, and does not mean percent", remedy);
    let is_factor = begins_value(next) && !is_minus_next;
    if !is_factor && !matches!(next, "*" | "/") && is_compared_with_d100(&text[..start], after) {
        return Some(mistake("leave it out, since a d100 counts in percent").replace(value));
    }
    let remedy = "for a remainder, put a space on both sides and a number after it; for a percentage, divide by 100";
    let times = if is_factor { " *" } else { "" };
    Some(mistake(remedy).replace(format!("({value} / 100){times}")))
}

/// Whether the value between these two texts stands straight across a comparison from a d100.
fn is_compared_with_d100(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(|text| text.to_lowercase().replace(' ', "").replace("d%", "d100"));
    let is_factor = before.ends_with(['*', '/']);
    ["<", "<=", ">", ">="].iter().any(|sign| {
        before.ends_with(&format!("d100{sign}")) || (!is_factor && after.starts_with(&format!("{sign}d100")))
    })
}

pub fn names_hp(span: Range<usize>) -> Mistake {
    let remedy = "give the fighters another stat for their full health, such as `max_hp`, and name that";
    Mistake::new(span, "a formula may not name `hp`, which changes during a fight", remedy)
}

/// Refuses a call of one of the game's own functions, such as `a.isStateAffected(4)`.
pub fn calls_the_game(word: &str, span: Range<usize>) -> Mistake {
    Mistake::new(span, format!("{} is a stat, and cannot be called", quote(word)), NO_CODE)
}

/// Refuses a call with too many or too few values. `commas` are the bytes of `text` between those.
pub fn wrong_count(text: &str, span: Range<usize>, signature: &Signature, values: usize, commas: &[usize]) -> Mistake {
    let cause = format!("{} cannot take {}", quote(&text[span.clone()]), count(values, "value", "values"));
    let in_numbers: Vec<_> = commas.iter().filter_map(|&at| Some((at, comma_in_number(text, at)?))).collect();
    if in_numbers.is_empty() || !signature.arguments.contains(&(values - in_numbers.len())) {
        return Mistake::new(span, cause, format!("write {}", signature.usage));
    }
    in_numbers.into_iter().fold(Mistake::new(span, cause, COMMA), |mistake, (at, mark)| mistake.edit(at..at + 1, mark))
}

/// Whether a spreadsheet rounds with a function of this `name`.
pub fn is_rounding(name: &str) -> bool {
    ROUNDINGS.iter().any(|(foreign, ..)| *foreign == name)
}

/// Refuses a spreadsheet's `ROUNDDOWN(value, 0)` and its kin, at the bytes `call` of `text`. `None` if it is another
/// function, or if the `comma` is more likely part of a number.
pub fn rounding(text: &str, call: Range<usize>, comma: usize) -> Option<Mistake> {
    let (name, value) = text[call.start..comma].split_once('(')?;
    let name = name.trim().to_lowercase().replace("math.", "");
    let &(_, function, precision) = ROUNDINGS.iter().find(|(foreign, ..)| *foreign == name)?;
    let value = value.trim();
    let second = text[comma + 1..call.end - 1].trim();
    let cause = format!("{} cannot take 2 values", quote(&name));
    let mistake = Mistake::new(call, cause, format!("write {function}(number), which gives a whole number"));
    // A spreadsheet's own functions always have the second value. The others may have a decimal comma instead.
    let may_be_decimal = name == function && comma_in_number(text, comma).is_some();
    Some(match (precision, second) {
        (_, "0") => mistake.replace(format!("{function}({value})")),
        (Precision::Places, _) | (Precision::Step, "1") if may_be_decimal => mistake,
        (Precision::Step, _) if may_be_decimal => return None,
        (Precision::Places, _) => mistake.replace(format!("({function}(({value}) * 10^({second})) / 10^({second}))")),
        (Precision::Step, "1") => mistake.replace(format!("{function}({value})")),
        (Precision::Step, _) => mistake.replace(format!("({function}(({value}) / ({second})) * ({second}))")),
    })
}

/// Refuses a `word` in lower case that stands before a bracket, and is no function.
pub fn unknown_function(word: &str, span: Range<usize>) -> Mistake {
    let mistake = |remedy: &str| Mistake::new(span.clone(), format!("{} is not a function", quote(word)), remedy);
    let name = word.rsplit('.').next().unwrap_or_default();
    let synonym = SYNONYMS.iter().find(|(foreign, _)| foreign.contains(&name)).map_or(name, |(_, name)| name);
    let is_slip = |signature: &&Signature| name.len() > 3 && strsim::damerau_levenshtein(name, signature.name) == 1;
    if let Some(meant) = signature(synonym).or_else(|| FUNCTIONS.iter().find(is_slip)) {
        return mistake(&format!("write `{}`", meant.name)).replace(meant.name);
    }
    match name {
        "mod" => mistake("write number % divisor"),
        "rand" | "random" => mistake("write between(low, high) for a whole number, or Math.random() for a fraction")
            .replace("Math.random"),
        _ if word.starts_with('.') => mistake(NO_CODE),
        _ => {
            let names: Vec<&str> = FUNCTIONS.iter().map(|signature| signature.name).collect();
            mistake(&format!("use one of {}", names.join(", ")))
        }
    }
}

/// Refuses a `word` in lower case that means nothing, with a guess at what was meant.
pub fn unknown_word(word: &str, span: Range<usize>) -> Mistake {
    let cause = format!("{} means nothing in a formula", quote(word));
    let mistake = |remedy: &str| Mistake::new(span.clone(), &cause, remedy);
    if word.starts_with(is_digit) {
        let (factor, rest) = word.split_at(word.find(|c: char| !is_digit(c) && c != '.').unwrap_or(0));
        if rest.starts_with("a.") || rest.starts_with("b.") {
            return mistake("write * to multiply").replace(format!("{factor} * {rest}"));
        }
        return mistake("write a number of up to 30 digits, or dice such as 2d6, 2d20kh1, 4dF or d6!");
    }
    let (owner, name) = word.rsplit_once('.').unwrap_or(("", word));
    match (owner, name) {
        (_, "hp") => {
            mistake("in a battle write a.hp or b.hp; in other fights, name a stat for full health, such as `max_hp`")
        }
        (_, "") => mistake(GRAMMAR),
        ("user" | "attacker" | "subject" | "self", _) => {
            mistake("call the one who strikes a").replace(format!("a.{name}"))
        }
        ("target" | "defender", _) => mistake("call the one who is struck b").replace(format!("b.{name}")),
        ("" | "math", _) if let Some(signature) = signature(name) => {
            mistake(&format!("write {}, or a.{name} for a stat", signature.usage))
        }
        ("math", "random") => mistake("add brackets").replace("Math.random()"),
        ("math", _) => mistake("write its value as a number"),
        ("", "var" | "let" | "const" | "return" | "v") => mistake(NO_CODE),
        _ if strsim::damerau_levenshtein(name, "roll") == 1 => mistake("write `roll`").replace("roll"),
        _ => {
            mistake(&format!("write a.{name} for a stat of the one who strikes, or b.{name} of the one who is struck"))
        }
    }
}

/// The same in a shop's price.
pub fn unknown_in_price(word: &str, span: Range<usize>) -> Mistake {
    let remedy = "write a whole number, or a formula of `bought`, such as 20 + 10 * bought";
    Mistake::new(span, format!("{} means nothing in a price", quote(word)), remedy)
}

/// The same in a formula of a grid.
pub fn unknown_in_economy(word: &str, span: Range<usize>) -> Mistake {
    let remedy = if word.starts_with(is_digit) {
        "write a number in plain digits, with * to multiply and ^ for a power, as in 5 * 10 ^ 18"
    } else {
        "write units.NAME for the active units of a component, or in a `cost`, `bought` for those bought before"
    };
    Mistake::new(span, format!("{} means nothing in a formula", quote(word)), remedy)
}
