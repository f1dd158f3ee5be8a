//! Text to a formula, by recursive descent. Precedence is Python's.

use std::ops::{Range, RangeInclusive};

use super::tree::{Fault, Form, Formula, Function, Mention, Number, Operator, Side, Stat, Term};
use crate::error::Error;
use crate::limits;
use crate::words::{is_minus, quote, suggest};

const FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 6] = [
    ("min", Function::Min, 2..=usize::MAX, "min(one, other)"),
    ("max", Function::Max, 2..=usize::MAX, "max(one, other)"),
    ("floor", Function::Floor, 1..=1, "floor(number)"),
    ("ceil", Function::Ceil, 1..=1, "ceil(number)"),
    ("if", Function::If, 3..=3, "if(test, yes, no)"),
    ("between", Function::Between, 2..=2, "between(low, high)"),
];
const COMPARISONS: [(&str, Operator); 6] = [
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

type Parsed = Result<Term, Fault>;

impl Formula {
    pub fn parse(key: &'static str, text: &str) -> Result<Self, Fault> {
        let mut parser = Parser { key, text, at: 0, depth: 0, mentions: Vec::new(), roll: None };
        if text.chars().count() > limits::FORMULA_LENGTH {
            let cause = format!("the formula is past the limit of {} characters", limits::FORMULA_LENGTH);
            return Err(parser.fault(0..text.len(), cause, "shorten it"));
        }
        let root = parser.either()?;
        if !parser.token().is_empty() {
            return Err(parser.unexpected("an operator"));
        }
        Ok(Self { key, mentions: parser.mentions, roll: parser.roll, root })
    }
}

/// Digits with at most one point among them, as an exact fraction.
pub fn decimal(text: &str) -> Option<Number> {
    let (whole, places) = text.split_once('.').unwrap_or((text, ""));
    let digits = [whole, places].concat();
    let is_plain = digits.len() <= 30 && digits.bytes().all(|byte| byte.is_ascii_digit());
    Some(Number::new(digits.parse().ok().filter(|_| is_plain)?, 10_i128.pow(places.len() as u32)))
}

struct Parser<'a> {
    key: &'static str,
    text: &'a str,
    at: usize,
    depth: usize,
    mentions: Vec<Mention>,
    roll: Option<Range<usize>>,
}

impl<'a> Parser<'a> {
    /// The next word or sign, after moving past any spaces. It is empty at the end.
    fn token(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        let word = rest.find(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.'))).unwrap_or(rest.len());
        let pair = ["<=", ">=", "==", "!=", "&&", "||", "**", "//"].into_iter().find(|pair| rest.starts_with(pair));
        match rest.get(word..=word) {
            Some("%") if rest[..word].ends_with(['d', 'D']) && !rest[..word].contains('.') => &rest[..=word],
            _ if word > 0 => &rest[..word],
            _ => pair.unwrap_or(&rest[..rest.ceil_char_boundary(1)]),
        }
    }

    fn take(&mut self, wanted: &str) -> bool {
        let token = self.token();
        let is_wanted = token.eq_ignore_ascii_case(wanted) || (wanted == "-" && token.starts_with(is_minus));
        self.at += if is_wanted { token.len() } else { 0 };
        is_wanted
    }

    fn fault(&self, span: Range<usize>, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault { key: self.key, span, error: Error::invalid(cause).fix(remedy) }
    }

    fn unexpected(&mut self, wanted: &str) -> Fault {
        let token = self.token();
        let remedy = match token {
            "=" => "write == to compare",
            "&&" | "&" => "write `and`",
            "||" | "|" => "write `or`",
            "!" => "write `not`",
            "?" | ":" | "if" => "write if(test, yes, no)",
            "×" | "x" | "(" => "write * to multiply",
            "÷" | "//" => "write / to divide, and floor(…) to round down",
            "%" => "write 50% as 0.5",
            _ => "a formula has numbers, dice, a.STAT, b.STAT and roll, with + - * /, comparisons and functions",
        };
        let found = if token.is_empty() { "the formula ends".to_owned() } else { format!("{} stands", quote(token)) };
        self.fault(self.at..self.at + token.len(), format!("{found} where {wanted} should be"), remedy)
    }

    fn term(&self, start: usize, form: Form) -> Term {
        let has_roll = match &form {
            Form::Literal(_) | Form::Stat(..) => false,
            Form::Roll => true,
            Form::Arithmetic(first, rest) | Form::Comparison(first, rest) => {
                first.has_roll || rest.iter().any(|(_, term)| term.has_roll)
            }
            Form::Call(_, terms) => terms.iter().any(|term| term.has_roll),
        };
        Term { form, span: start..self.text[..self.at].trim_end().len(), has_roll }
    }

    /// Goes one level deeper.
    fn inner(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::FORMULA_DEPTH {
            let cause = format!("the formula is too deep, past the limit of {} levels", limits::FORMULA_DEPTH);
            return Err(self.fault(self.at..self.at, cause, "use fewer brackets inside one another"));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn joined(&mut self, word: &str, function: Function, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut terms = vec![operand(self)?];
        while self.take(word) {
            terms.push(operand(self)?);
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { self.term(terms[0].span.start, Form::Call(function, terms)) })
    }

    fn chain(&mut self, operators: &[(&str, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.take(sign)) {
            rest.push((operator, operand(self)?));
        }
        let form = if operators == COMPARISONS { Form::Comparison } else { Form::Arithmetic };
        Ok(if rest.is_empty() { first } else { self.term(first.span.start, form(first.into(), rest)) })
    }

    fn prefixed(&mut self, sign: &str, function: Function, again: fn(&mut Self) -> Parsed) -> Option<Parsed> {
        self.token();
        let start = self.at;
        self.take(sign).then(|| self.inner(again).map(|term| self.term(start, Form::Call(function, vec![term]))))
    }

    fn either(&mut self) -> Parsed {
        self.joined("or", Function::Or, |parser| parser.joined("and", Function::And, Self::negation))
    }

    fn negation(&mut self) -> Parsed {
        self.prefixed("not", Function::Not, Self::negation).unwrap_or_else(|| self.chain(&COMPARISONS, Self::sum))
    }

    fn sum(&mut self) -> Parsed {
        let product =
            |parser: &mut Self| parser.chain(&[("*", Operator::Multiply), ("/", Operator::Divide)], Self::signed);
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], product)
    }

    fn signed(&mut self) -> Parsed {
        while self.take("+") {}
        self.prefixed("-", Function::Negate, Self::signed).unwrap_or_else(|| self.value())
    }

    fn value(&mut self) -> Parsed {
        let (token, start) = (self.token(), self.at);
        if self.take("(") {
            let term = self.inner(Self::either)?;
            return if self.take(")") {
                Ok(Term { span: start..self.at, ..term })
            } else {
                Err(self.unexpected("`)`"))
            };
        }
        let word = token.to_lowercase();
        if !word.starts_with(|c: char| c.is_alphanumeric() || c == '.') || matches!(&*word, "and" | "or" | "not") {
            return Err(self.unexpected("a value"));
        }
        self.at += token.len();
        let span = start..self.at;
        let is_dice =
            word.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['d', 'w']).is_some_and(|faces| {
                faces == "%" || (!faces.is_empty() && faces.bytes().all(|byte| byte.is_ascii_digit()))
            });
        let form = match (word.split_once('.'), decimal(&word)) {
            (_, Some(number)) => Form::Literal(Stat::Number(number)),
            _ if is_dice => {
                Form::Literal(Stat::Dice(word.parse().map_err(|error| Fault { key: self.key, span, error })?))
            }
            (Some(("a" | "b", "hp")), _) => {
                let remedy = "give the fighters another stat for their full health, such as `max_hp`";
                return Err(self.fault(span, "a formula may not name `hp`, which changes during a fight", remedy));
            }
            (Some((side @ ("a" | "b"), key)), _) if !key.is_empty() => {
                let side = if side == "a" { Side::Striker } else { Side::Target };
                self.mentions.push(Mention { side, stat: key.to_owned(), span });
                Form::Stat(side, key.to_owned())
            }
            _ if word == "roll" => {
                self.roll.get_or_insert(span);
                Form::Roll
            }
            _ => self.call(&word, span)?,
        };
        Ok(self.term(start, form))
    }

    fn call(&mut self, word: &str, span: Range<usize>) -> Result<Form, Fault> {
        let (known, is_called) = (FUNCTIONS.into_iter().find(|(name, ..)| *name == word), self.take("("));
        let Some((_, function, count, usage)) = known else {
            let name = word.rsplit('.').next().unwrap_or_default();
            let remedy = match name {
                _ if is_called => suggest(name, FUNCTIONS.map(|(name, ..)| name)).unwrap_or_default(),
                _ if word.starts_with(|c: char| c.is_ascii_digit()) => "write a number, or dice such as 2d6".to_owned(),
                _ if strsim::damerau_levenshtein(name, "roll") == 1 => "did you mean `roll`?".to_owned(),
                _ => format!("write a.{name} for a stat of the one who strikes, or b.{name} of the one who is struck"),
            };
            return Err(self.fault(span, format!("{} means nothing in a formula", quote(word)), remedy));
        };
        let mut terms = Vec::new();
        while is_called && (terms.is_empty() || self.take(",")) {
            terms.push(self.inner(Self::either)?);
        }
        if is_called && !self.take(")") {
            return Err(self.unexpected("`,` or `)`"));
        }
        if !count.contains(&terms.len()) {
            return Err(self.fault(
                span,
                format!("`{word}` cannot take {} values", terms.len()),
                format!("write {usage}"),
            ));
        }
        Ok(Form::Call(function, terms))
    }
}
