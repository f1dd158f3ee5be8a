//! Whether a formula is plainly 0, given which stats are.

use num_traits::Zero;

use super::tree::{Combatant, Form, Formula, Function, Operator, Relation, Stat, Term};

impl Formula {
    /// Whether the stats of `a` for which `is_zero` holds make it 0, whatever all else is. In doubt, it says no.
    pub fn is_zero_given(&self, is_zero: &dyn Fn(&str) -> bool) -> bool {
        vanishes(&self.root, is_zero)
    }
}

fn vanishes(term: &Term, is_zero: &dyn Fn(&str) -> bool) -> bool {
    let part_vanishes = |part: &Term| vanishes(part, is_zero);
    match &term.form {
        Form::Literal(Stat::Number(number)) => number.is_zero(),
        Form::Stat(Combatant::Striker, name) => is_zero(name),
        Form::Arithmetic(first, rest) => {
            rest.iter().fold(part_vanishes(first), |so_far, (operator, part)| match operator {
                Operator::Add | Operator::Subtract => so_far && part_vanishes(part),
                Operator::Multiply => so_far || part_vanishes(part),
                Operator::Divide | Operator::Remainder => so_far,
                Operator::Power => false,
            })
        }
        Form::Comparison(first, rest) => match &rest[..] {
            [(Relation::Unequal | Relation::Less | Relation::Greater, other)] => {
                part_vanishes(first) && part_vanishes(other)
            }
            _ => false,
        },
        Form::Call(Function::And | Function::AndThen, parts) => parts.iter().any(part_vanishes),
        Form::Call(Function::Or | Function::OrElse, parts) => parts.iter().all(part_vanishes),
        Form::Call(Function::If, parts) => part_vanishes(&parts[2]) && parts[..2].iter().any(part_vanishes),
        Form::Call(Function::Chance | Function::Successes | Function::Floor, parts) => part_vanishes(&parts[0]),
        _ => false,
    }
}
