//! Reads the text of a formula, by recursive descent.
//!
//! From the loosest to the tightest, the operators are: `? :`, `or`, `||`, `and`, `&&`, `not`, `===` and `!==`, the other
//! comparisons, `+` and `-`, `*`, `/` and `%`, signs and `!`, and powers. The parser has a method for each. So the words
//! bind as in Python, and the signs as in JavaScript.

use std::ops::Range;

use super::functions::signature;
use super::hints::{self, Mistake, Wanted};
use super::tokens::{begins_value, decimal, first_token, is_dice};
use super::tree::{
    Combatant, Dialect, Fault, Form, Formula, Function, Mention, Operator, Rational, Relation, Stat, Term, Variable,
};
use crate::support::limits;
use crate::support::words::is_minus;

const RELATIONS: [(&str, Relation); 6] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("<", Relation::Less),
    (">", Relation::Greater),
];
/// How many values `Math.random()` has. Each is the middle of an equal part of the way from 0 to 1.
const RANDOM_VALUES: i128 = 1_000;
/// A hint mends at most so many mistakes.
const MOST_MENDED: usize = 30;

type Parsed = Result<Term, Mistake>;

impl Formula {
    pub fn parse(key: &'static str, text: &str, dialect: Dialect) -> Result<Self, Fault> {
        read(key, text, dialect).map_err(|mistake| {
            let error = mended(text, &mistake, dialect).map_or(mistake.error.clone(), |text| mistake.showing(&text));
            Fault { key, span: mistake.span, error }
        })
    }
}

fn read(key: &'static str, text: &str, dialect: Dialect) -> Result<Formula, Mistake> {
    if text.chars().count() > limits::FORMULA_LENGTH {
        let cause = format!("the formula is past the limit of {} characters", limits::FORMULA_LENGTH);
        return Err(Mistake::new(0..text.len(), cause, "shorten it"));
    }
    // A line of code may end in a semicolon.
    let text = text.trim_end().strip_suffix(';').unwrap_or(text);
    let mut parser = Parser { text, dialect, at: 0, depth: 0, mentions: Vec::new(), variables: Vec::new(), roll: None };
    let root = parser.conditional()?;
    if !parser.peek().is_empty() {
        return Err(parser.unexpected(Wanted::Operator));
    }
    let Parser { mentions, variables, roll, .. } = parser;
    Ok(Formula { key, mentions, variables, roll, text: text.to_owned(), root })
}

/// The `text` with its `first` mistake mended, and all the others too. `None` unless the result can be read.
fn mended(text: &str, first: &Mistake, dialect: Dialect) -> Option<String> {
    let mut text = hints::edited(text, &first.edits);
    for _ in 0..MOST_MENDED {
        match read("", &text, dialect) {
            Ok(_) => return Some(text),
            Err(next) if next.edits.is_empty() => break,
            Err(next) => text = hints::edited(&text, &next.edits),
        }
    }
    None
}

impl Dialect {
    /// Whether a word in lower case is one of its variables.
    fn has_variable(self, word: &str) -> bool {
        match self {
            Self::Fight => false,
            Self::Price => word == "bought",
            Self::Economy => word == "bought" || word.strip_prefix("units.").is_some_and(|name| !name.is_empty()),
            Self::Battle => {
                matches!(word, "fight.round" | "fight.allies" | "fight.enemies" | "rank" | "dealt" | "taken")
                    || word.strip_prefix("action.").is_some_and(|stat| !stat.is_empty())
            }
        }
    }
}

struct Parser<'a> {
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

    /// Refuses the next token, which stands where something else is `wanted`.
    fn unexpected(&mut self, wanted: Wanted) -> Mistake {
        hints::unexpected(self.text, self.next_start(), wanted)
    }

    fn text_of(&self, term: &Term) -> &'a str {
        &self.text[term.span.clone()]
    }

    /// The term that began at `start` and has just been read.
    fn term(&self, start: usize, form: Form) -> Term {
        let end = self.text[..self.at].trim_end().len();
        Term { has_roll: form.has_roll(), form, span: start..end }
    }

    fn go_deeper(&mut self) -> Result<(), Mistake> {
        if self.depth == limits::FORMULA_DEPTH {
            let cause = format!("the formula is too deep, past the limit of {} levels", limits::FORMULA_DEPTH);
            return Err(Mistake::new(self.at..self.at, cause, "use fewer brackets inside one another"));
        }
        self.depth += 1;
        Ok(())
    }

    /// Runs `parse` one level deeper.
    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        self.go_deeper()?;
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

    fn conditional(&mut self) -> Parsed {
        let first = self.disjunction()?;
        if self.peek().eq_ignore_ascii_case("if") {
            return Err(self.refuse_python_conditional(&first));
        }
        if !self.take("?") {
            return Ok(first);
        }
        let yes = self.nested(Self::conditional)?;
        if !self.take(":") {
            return Err(self.unexpected(Wanted::Colon));
        }
        let no = self.nested(Self::conditional)?;
        Ok(self.term(first.span.start, Form::Call(Function::If, vec![first, yes, no])))
    }

    /// Refuses `yes if test else no`, of which `yes` has been read.
    fn refuse_python_conditional(&mut self, yes: &Term) -> Mistake {
        let mistake = Mistake::new(self.at..self.at + 2, "`if` cannot stand after a value", "write if(test, yes, no)");
        self.take("if");
        if let Ok(test) = self.nested(Self::disjunction)
            && self.take("else")
            && let Ok(no) = self.nested(Self::conditional)
        {
            let call = format!("if({}, {}, {})", self.text_of(&test), self.text_of(yes), self.text_of(&no));
            return mistake.edit(yes.span.start..no.span.end, call);
        }
        mistake
    }

    fn disjunction(&mut self) -> Parsed {
        self.joined("or", Function::Or, Self::or_else)
    }

    fn or_else(&mut self) -> Parsed {
        self.joined("||", Function::OrElse, Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed {
        self.joined("and", Function::And, Self::and_then)
    }

    fn and_then(&mut self) -> Parsed {
        self.joined("&&", Function::AndThen, Self::negation)
    }

    fn negation(&mut self) -> Parsed {
        let start = self.next_start();
        if !self.take("not") {
            return self.identity();
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.term(start, Form::Call(Function::Not, vec![operand])))
    }

    /// `===` and `!==` do not form chains: each compares the result of all that stands before it.
    fn identity(&mut self) -> Parsed {
        let depth = self.depth;
        let mut left = self.comparison()?;
        while let Some(relation) = self.take_any(&[("===", Relation::Equal), ("!==", Relation::Unequal)]) {
            self.go_deeper()?;
            let right = self.comparison()?;
            left = self.term(left.span.start, Form::Comparison(Box::new(left), vec![(relation, right)]));
        }
        self.depth = depth;
        Ok(left)
    }

    fn comparison(&mut self) -> Parsed {
        self.chain(&RELATIONS, Form::Comparison, Self::sum)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Form::Arithmetic, Self::product)
    }

    fn product(&mut self) -> Parsed {
        let signs = [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        let product = self.chain(&signs, Form::Arithmetic, Self::signed)?;
        if self.peek() == "//" {
            return Err(self.refuse_floor_division(&product));
        }
        Ok(product)
    }

    /// Refuses `dividend // divisor`, of which `dividend` has been read.
    fn refuse_floor_division(&mut self, dividend: &Term) -> Mistake {
        let remedy = "write / to divide and floor(…) to round down, and leave comments out";
        let mistake = Mistake::new(self.at..self.at + 2, "`//` is not an operator", remedy);
        self.take("//");
        let Ok(divisor) = self.signed() else { return mistake };
        let call = format!("floor({} / {})", self.text_of(dividend), self.text_of(&divisor));
        mistake.edit(dividend.span.start..divisor.span.end, call)
    }

    fn signed(&mut self) -> Parsed {
        // Plus signs change nothing.
        while self.take("+") {}
        let start = self.next_start();
        let Some(function) = self.take_any(&[("-", Function::Negate), ("!", Function::Not)]) else {
            return self.power();
        };
        let operand = self.nested(Self::signed)?;
        Ok(self.term(start, Form::Call(function, vec![operand])))
    }

    fn power(&mut self) -> Parsed {
        let base = self.value()?;
        if self.peek() == "%"
            && let Some(mistake) = hints::percentage(self.text, base.span.start, self.at)
        {
            return Err(mistake);
        }
        if !self.take("^") && !self.take("**") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.term(base.span.start, Form::Call(Function::Pow, vec![base, exponent])))
    }

    /// A formula in brackets, or a word.
    fn value(&mut self) -> Parsed {
        let token = self.peek();
        let start = self.at;
        if self.take("(") {
            let term = self.nested(Self::conditional)?;
            if !self.take(")") {
                return Err(self.unexpected(Wanted::Bracket));
            }
            return Ok(Term { span: start..self.at, ..term });
        }
        if !begins_value(token) {
            return Err(self.unexpected(Wanted::Value));
        }
        self.at += token.len();
        let form = self.word(&token.to_lowercase(), start..self.at)?;
        Ok(self.term(start, form))
    }

    /// A number, dice, a stat, `roll`, or the name of a function. The `word` is in lower case, and has been read.
    fn word(&mut self, word: &str, span: Range<usize>) -> Result<Form, Mistake> {
        if let Some(number) = decimal(word) {
            return Ok(Form::Literal(Stat::Number(number)));
        }
        if is_dice(word) {
            let dice = word.parse().map_err(|error| Mistake { span, error, edits: Vec::new() })?;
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
        if self.dialect == Dialect::Economy && self.peek() != "(" {
            return Err(hints::unknown_in_economy(word, span));
        }
        if self.dialect == Dialect::Price && self.peek() != "(" {
            return Err(hints::unknown_in_price(word, span));
        }
        match word.split_once('.') {
            Some(("a", stat)) if !stat.is_empty() => self.stat(Combatant::Striker, stat, span),
            Some(("b", stat)) if !stat.is_empty() => self.stat(Combatant::Target, stat, span),
            _ if self.take("(") => self.call(word, span),
            _ => Err(hints::unknown_word(word, span)),
        }
    }

    fn stat(&mut self, owner: Combatant, stat: &str, span: Range<usize>) -> Result<Form, Mistake> {
        if self.text[self.at..].starts_with('(') {
            return Err(hints::calls_the_game(&self.text[span.clone()], span));
        }
        if stat == "hp" && self.dialect == Dialect::Fight {
            return Err(hints::names_hp(span));
        }
        self.mentions.push(Mention { owner, stat: stat.to_owned(), span });
        Ok(Form::Stat(owner, stat.to_owned()))
    }

    /// The `word` and the opening bracket after it have been read.
    fn call(&mut self, word: &str, span: Range<usize>) -> Result<Form, Mistake> {
        if word == "math.random" && self.take(")") {
            let value = |part| (Rational::new(2 * part + 1, 2 * RANDOM_VALUES), 1.0 / RANDOM_VALUES as f64);
            return Ok(Form::Literal(Stat::Derived((0..RANDOM_VALUES).map(value).collect())));
        }
        let name = word.strip_prefix("math.").unwrap_or(word);
        if signature(name).is_none() && !hints::is_rounding(name) {
            return Err(hints::unknown_function(word, span));
        }
        let (terms, commas) = self.arguments()?;
        if let [comma] = commas[..]
            && let Some(mistake) = hints::rounding(self.text, span.start..self.at, comma)
        {
            return Err(mistake);
        }
        let Some(signature) = signature(name) else { return Err(hints::unknown_function(word, span)) };
        if signature.function == Function::If && terms.len() == 1 {
            return Err(self.refuse_if_statement(span, &terms[0]));
        }
        let is_lone_extreme = matches!(word, "math.min" | "math.max") && terms.len() == 1;
        if !signature.arguments.contains(&terms.len()) && !is_lone_extreme {
            return Err(hints::wrong_count(self.text, span, signature, terms.len(), &commas));
        }
        if signature.function == Function::DiceOf && !matches!(terms[0].form, Form::Stat(..) | Form::Variable(_)) {
            let remedy = format!("write {}", signature.usage);
            return Err(Mistake::new(terms[0].span.clone(), "`dice_of` takes one stat, and nothing else", remedy));
        }
        Ok(Form::Call(signature.function, terms))
    }

    /// Refuses `if (test) { yes } else { no }`, which has been read up to the `test` and its bracket.
    fn refuse_if_statement(&mut self, span: Range<usize>, test: &Term) -> Mistake {
        let start = span.start;
        let mistake =
            Mistake::new(span, "`if` needs a test and two values", "write if(test, yes, no) or test ? yes : no");
        let Some(yes) = self.block() else { return mistake };
        if !self.take("else") {
            return mistake;
        }
        let choice = format!("{} ? {yes} : ", self.text_of(test));
        // The next `if` is a mistake of its own, and is mended in its turn.
        if self.peek() == "if" {
            return mistake.edit(start..self.at, choice);
        }
        let Some(no) = self.block() else { return mistake };
        mistake.edit(start..self.at, choice + no)
    }

    /// The text of a statement that is only a value, with or without braces.
    fn block(&mut self) -> Option<&'a str> {
        let has_braces = self.take("{");
        let value = self.nested(Self::conditional).ok()?;
        self.take(";");
        (!has_braces || self.take("}")).then(|| self.text_of(&value))
    }

    /// What follows the opening bracket of a call, up to and with the closing one: the values, and where the commas
    /// between them stand.
    fn arguments(&mut self) -> Result<(Vec<Term>, Vec<usize>), Mistake> {
        let mut terms = vec![self.nested(Self::conditional)?];
        let mut commas = Vec::new();
        while self.take(",") {
            commas.push(self.at - 1);
            terms.push(self.nested(Self::conditional)?);
        }
        if !self.take(")") {
            return Err(self.unexpected(Wanted::CommaOrBracket));
        }
        Ok((terms, commas))
    }
}
