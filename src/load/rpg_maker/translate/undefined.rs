//! An enemy has no level. In JavaScript, all arithmetic with it is undefined too, and it is neither equal to anything, nor
//! less, nor more. The engine takes a formula whose value is undefined as 0.

use super::script::split_outside;
use crate::support::limits;

/// A formula that gives what the engine does, whoever its fighters are. There is none if it would be too long.
pub fn with_undefined_levels(formula: &str) -> Option<String> {
    Some(Part::of(formula)?.or_else(0))
}

/// A part of a formula.
#[derive(Default)]
struct Part {
    text: String,
    /// It is defined if all of these hold.
    needs: Vec<String>,
}

impl Part {
    fn of(text: &str) -> Option<Self> {
        if !text.contains(".level") {
            return Some(Self::defined(text.to_owned()));
        }
        if let Some((test, branches)) = split_outside(text, "?") {
            let (yes, no) = split_outside(branches, ":")?;
            return Self::choice(&with_undefined_levels(test)?, &Self::of(yes)?, &Self::of(no)?);
        }
        for sign in ["||", "&&"] {
            if let Some((left, right)) = split_outside(text, sign) {
                let left = with_undefined_levels(left)?;
                return Some(Self::defined(format!("{left} {sign} {}", with_undefined_levels(right)?)));
            }
        }
        let part = Self::arithmetic(text)?;
        for (sign, if_undefined) in [("!=", 1), ("==", 0), ("<", 0), (">", 0)] {
            if split_outside(text, sign).is_some() {
                return Some(Self::defined(part.or_else(if_undefined)));
            }
        }
        Some(part)
    }

    fn defined(text: String) -> Self {
        Self { text, needs: Vec::new() }
    }

    fn choice(test: &str, yes: &Self, no: &Self) -> Option<Self> {
        let mut choice = Self::defined(format!("if({test}, {}, {})", yes.text, no.text));
        if !yes.needs.is_empty() || !no.needs.is_empty() {
            choice.needs.push(format!("if({test}, {}, {})", yes.is_defined(), no.is_defined()));
        }
        (choice.text.len() <= limits::FORMULA_LENGTH).then_some(choice)
    }

    /// It needs the levels that it names, and all that its brackets need.
    fn arithmetic(text: &str) -> Option<Self> {
        let mut part = Self::default();
        let mut rest = text;
        while let Some((before, inside)) = rest.split_once('(') {
            part.add_plain(before);
            part.text.push('(');
            let (mut arguments, after) = split_outside(inside, ")")?;
            while let Some((argument, others)) = split_outside(arguments, ",") {
                part.add(Self::of(argument)?);
                part.text.push(',');
                arguments = others;
            }
            part.add(Self::of(arguments)?);
            part.text.push(')');
            rest = after;
        }
        part.add_plain(rest);
        Some(part)
    }

    fn add_plain(&mut self, text: &str) {
        let owners = ['a', 'b'].into_iter().filter(|owner| text.contains(&format!("{owner}.level")));
        self.add(Self { text: text.to_owned(), needs: owners.map(|owner| format!("{owner}.is_actor")).collect() });
    }

    fn add(&mut self, next: Self) {
        self.text += &next.text;
        for need in next.needs {
            if !self.needs.contains(&need) {
                self.needs.push(need);
            }
        }
    }

    /// A test.
    fn is_defined(&self) -> String {
        if self.needs.is_empty() { "true".to_owned() } else { self.needs.join(" and ") }
    }

    fn or_else(self, value: u8) -> String {
        if self.needs.is_empty() { self.text } else { format!("if({}, {}, {value})", self.is_defined(), self.text) }
    }
}
