//! Reads the text of a formula, by recursive descent.
//!
//! Precedence is Python's. From the loosest to the tightest: `or`, `and`, `not`, comparisons, `+` and `-`, `*` and `/`,
//! and signs. The parser has a method for each.

use std::ops::{Range, RangeInclusive};

use super::tree::{
    Combatant, Dialect, Fault, Form, Formula, Function, Mention, Operator, Rational, Relation, Stat, Term, Variable,
};
use crate::support::error::Error;
use crate::support::limits;
use crate::support::words::{is_minus, quote, suggest};

/// How a function is called.
struct Signature {
    name: &'static str,
    function: Function,
    arguments: RangeInclusive<usize>,
    usage: &'static str,
}

const FUNCTIONS: [Signature; 6] = [
    Signature { name: "min", function: Function::Min, arguments: 2..=usize::MAX, usage: "min(one, other)" },
    Signature { name: "max", function: Function::Max, arguments: 2..=usize::MAX, usage: "max(one, other)" },
    Signature { name: "floor", function: Function::Floor, arguments: 1..=1, usage: "floor(number)" },
    Signature { name: "ceil", function: Function::Ceil, arguments: 1..=1, usage: "ceil(number)" },
    Signature { name: "if", function: Function::If, arguments: 3..=3, usage: "if(test, yes, no)" },
    Signature { name: "between", function: Function::Between, arguments: 2..=2, usage: "between(low, high)" },
];
const RELATIONS: [(&str, Relation); 6] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("<", Relation::Less),
    (">", Relation::Greater),
];
/// The signs of two characters. Those of other languages are here so that an error can quote them whole.
const LONG_SIGNS: [&str; 8] = ["<=", ">=", "==", "!=", "&&", "||", "**", "//"];
/// More digits than this might not fit a value.
const MOST_DIGITS: usize = 30;

type Parsed = Result<Term, Fault>;

impl Formula {
    pub fn parse(key: &'static str, text: &str, dialect: Dialect) -> Result<Self, Fault> {
        let mut parser =
            Parser { key, text, dialect, at: 0, depth: 0, mentions: Vec::new(), variables: Vec::new(), roll: None };
        if text.chars().count() > limits::FORMULA_LENGTH {
            let cause = format!("the formula is past the limit of {} characters", limits::FORMULA_LENGTH);
            return Err(parser.fault(0..text.len(), cause, "shorten it"));
        }
        let root = parser.disjunction()?;
        if !parser.peek().is_empty() {
            return Err(parser.unexpected("an operator"));
        }
        Ok(Self { key, mentions: parser.mentions, variables: parser.variables, roll: parser.roll, root })
    }
}

impl Dialect {
    /// Whether a word in lower case is one of its variables.
    fn has_variable(self, word: &str) -> bool {
        match self {
            Self::Fight => false,
            Self::Battle => {
                matches!(word, "fight.round" | "fight.allies" | "fight.enemies" | "rank" | "dealt")
                    || word.strip_prefix("action.").is_some_and(|stat| !stat.is_empty())
            }
        }
    }
}

/// Reads digits with at most one point among them as an exact fraction.
pub fn decimal(text: &str) -> Option<Rational> {
    let (whole, places) = text.split_once('.').unwrap_or((text, ""));
    let digits = [whole, places].concat();
    if digits.len() > MOST_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(Rational::new(digits.parse().ok()?, 10_i128.pow(places.len() as u32)))
}

/// Whether a word in lower case has the form of dice, such as `d6`, `2w10` or `d%`.
fn is_dice(word: &str) -> bool {
    let after_count = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(faces) = after_count.strip_prefix(['d', 'w']) else { return false };
    faces == "%" || (!faces.is_empty() && faces.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The word or sign that `text` starts with.
fn first_token(text: &str) -> &str {
    let end = text.find(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.'))).unwrap_or(text.len());
    let (word, rest) = text.split_at(end);
    let is_percentile_die = word.ends_with(['d', 'D']) && !word.contains('.') && rest.starts_with('%');
    if is_percentile_die {
        return &text[..=end];
    }
    if !word.is_empty() {
        return word;
    }
    let long_sign = LONG_SIGNS.into_iter().find(|sign| text.starts_with(sign));
    long_sign.unwrap_or(&text[..text.ceil_char_boundary(1)])
}

struct Parser<'a> {
    key: &'static str,
    text: &'a str,
    dialect: Dialect,
    /// How many bytes have been read.
    at: usize,
    /// How many brackets, calls and prefixes are open.
    depth: usize,
    mentions: Vec<Mention>,
    variables: Vec<Variable>,
    roll: Option<Range<usize>>,
}

impl<'a> Parser<'a> {
    /// Moves past any spaces, and gives the token after them. It is empty at the end of the text.
    fn peek(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        first_token(rest)
    }

    /// Moves past the next token if it is the one that is `wanted`.
    fn take(&mut self, wanted: &str) -> bool {
        let token = self.peek();
        let is_wanted = token.eq_ignore_ascii_case(wanted) || (wanted == "-" && token.starts_with(is_minus));
        if is_wanted {
            self.at += token.len();
        }
        is_wanted
    }

    /// Moves past the next token if it is one of these `signs`, and gives its meaning.
    fn take_any<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        for &(sign, meaning) in signs {
            if self.take(sign) {
                return Some(meaning);
            }
        }
        None
    }

    fn fault(&self, span: Range<usize>, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault { key: self.key, span, error: Error::invalid(cause).fix(remedy) }
    }

    /// Refuses the next token, which stands where something else is `wanted`.
    fn unexpected(&mut self, wanted: &str) -> Fault {
        let token = self.peek();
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

    /// The term that began at `start` and has just been read.
    fn term(&self, start: usize, form: Form) -> Term {
        let end = self.text[..self.at].trim_end().len();
        Term { has_roll: form.has_roll(), form, span: start..end }
    }

    /// Runs `parse` one level deeper.
    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::FORMULA_DEPTH {
            let cause = format!("the formula is too deep, past the limit of {} levels", limits::FORMULA_DEPTH);
            return Err(self.fault(self.at..self.at, cause, "use fewer brackets inside one another"));
        }
        self.depth += 1;
        let term = parse(self)?;
        self.depth -= 1;
        Ok(term)
    }

    /// One `operand`, or several with `word` between them.
    fn joined(&mut self, word: &str, function: Function, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut terms = vec![operand(self)?];
        while self.take(word) {
            terms.push(operand(self)?);
        }
        if terms.len() == 1 {
            return Ok(terms.remove(0));
        }
        Ok(self.term(terms[0].span.start, Form::Call(function, terms)))
    }

    /// One `operand`, or several with any of `signs` between them.
    fn chain<T: Copy>(
        &mut self,
        signs: &[(&str, T)],
        form: impl FnOnce(Box<Term>, Vec<(T, Term)>) -> Form,
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(meaning) = self.take_any(signs) {
            rest.push((meaning, operand(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.term(first.span.start, form(Box::new(first), rest)))
    }

    /// Where the next token starts.
    fn next_start(&mut self) -> usize {
        self.peek();
        self.at
    }

    fn disjunction(&mut self) -> Parsed {
        self.joined("or", Function::Or, Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed {
        self.joined("and", Function::And, Self::negation)
    }

    fn negation(&mut self) -> Parsed {
        let start = self.next_start();
        if !self.take("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.term(start, Form::Call(Function::Not, vec![operand])))
    }

    fn comparison(&mut self) -> Parsed {
        self.chain(&RELATIONS, Form::Comparison, Self::sum)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Form::Arithmetic, Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(&[("*", Operator::Multiply), ("/", Operator::Divide)], Form::Arithmetic, Self::signed)
    }

    fn signed(&mut self) -> Parsed {
        // Plus signs change nothing.
        while self.take("+") {}
        let start = self.next_start();
        if !self.take("-") {
            return self.value();
        }
        let operand = self.nested(Self::signed)?;
        Ok(self.term(start, Form::Call(Function::Negate, vec![operand])))
    }

    /// A formula in brackets, or a word.
    fn value(&mut self) -> Parsed {
        let token = self.peek();
        let start = self.at;
        if self.take("(") {
            let term = self.nested(Self::disjunction)?;
            if !self.take(")") {
                return Err(self.unexpected("`)`"));
            }
            return Ok(Term { span: start..self.at, ..term });
        }
        let word = token.to_lowercase();
        if !word.starts_with(|c: char| c.is_alphanumeric() || c == '.') || matches!(&*word, "and" | "or" | "not") {
            return Err(self.unexpected("a value"));
        }
        self.at += token.len();
        let form = self.word(&word, start..self.at)?;
        Ok(self.term(start, form))
    }

    /// A number, dice, a stat, `roll`, or the name of a function. The `word` is in lower case, and has been read.
    fn word(&mut self, word: &str, span: Range<usize>) -> Result<Form, Fault> {
        if let Some(number) = decimal(word) {
            return Ok(Form::Literal(Stat::Number(number)));
        }
        if is_dice(word) {
            let dice = word.parse().map_err(|error| Fault { key: self.key, span, error })?;
            return Ok(Form::Literal(Stat::Dice(dice)));
        }
        if word == "roll" {
            self.roll.get_or_insert(span);
            return Ok(Form::Roll);
        }
        if let Ok(flag) = word.parse::<bool>() {
            return Ok(Form::Literal(Stat::Number(i128::from(flag).into())));
        }
        if self.dialect.has_variable(word) {
            self.variables.push(Variable { name: word.to_owned(), span });
            return Ok(Form::Variable(word.to_owned()));
        }
        match word.split_once('.') {
            Some(("a", stat)) if !stat.is_empty() => self.stat(Combatant::Striker, stat, span),
            Some(("b", stat)) if !stat.is_empty() => self.stat(Combatant::Target, stat, span),
            _ => self.call(word, span),
        }
    }

    fn stat(&mut self, owner: Combatant, stat: &str, span: Range<usize>) -> Result<Form, Fault> {
        if stat == "hp" && self.dialect == Dialect::Fight {
            let remedy = "give the fighters another stat for their full health, such as `max_hp`";
            return Err(self.fault(span, "a formula may not name `hp`, which changes during a fight", remedy));
        }
        self.mentions.push(Mention { owner, stat: stat.to_owned(), span });
        Ok(Form::Stat(owner, stat.to_owned()))
    }

    fn call(&mut self, name: &str, span: Range<usize>) -> Result<Form, Fault> {
        let has_bracket = self.take("(");
        let Some(signature) = FUNCTIONS.into_iter().find(|signature| signature.name == name) else {
            return Err(self.unknown(name, has_bracket, span));
        };
        let terms = if has_bracket { self.arguments()? } else { Vec::new() };
        if !signature.arguments.contains(&terms.len()) {
            let cause = format!("`{name}` cannot take {} values", terms.len());
            return Err(self.fault(span, cause, format!("write {}", signature.usage)));
        }
        Ok(Form::Call(signature.function, terms))
    }

    /// What follows the opening bracket of a call, up to and with the closing one.
    fn arguments(&mut self) -> Result<Vec<Term>, Fault> {
        let mut terms = vec![self.nested(Self::disjunction)?];
        while self.take(",") {
            terms.push(self.nested(Self::disjunction)?);
        }
        if !self.take(")") {
            return Err(self.unexpected("`,` or `)`"));
        }
        Ok(terms)
    }

    /// Refuses a `word` that means nothing, with a guess at what was meant.
    fn unknown(&self, word: &str, has_bracket: bool, span: Range<usize>) -> Fault {
        let name = word.rsplit('.').next().unwrap_or_default();
        let remedy = if has_bracket {
            suggest(name, FUNCTIONS.map(|signature| signature.name)).unwrap_or_default()
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            "write a number, or dice such as 2d6".to_owned()
        } else if strsim::damerau_levenshtein(name, "roll") == 1 {
            "did you mean `roll`?".to_owned()
        } else {
            format!("write a.{name} for a stat of the one who strikes, or b.{name} of the one who is struck")
        };
        self.fault(span, format!("{} means nothing in a formula", quote(word)), remedy)
    }
}
