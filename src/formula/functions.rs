//! The functions that a formula can call, and the values that each takes.

use std::ops::RangeInclusive;

use super::tree::Function;

pub struct Signature {
    /// In lower case.
    pub name: &'static str,
    pub function: Function,
    pub arguments: RangeInclusive<usize>,
    /// How a call is written.
    pub usage: &'static str,
}

const fn fixed(name: &'static str, function: Function, arguments: usize, usage: &'static str) -> Signature {
    Signature { name, function, arguments: arguments..=arguments, usage }
}

pub static FUNCTIONS: [Signature; 20] = [
    Signature { name: "min", function: Function::Min, arguments: 2..=usize::MAX, usage: "min(one, other)" },
    Signature { name: "max", function: Function::Max, arguments: 2..=usize::MAX, usage: "max(one, other)" },
    fixed("clamp", Function::Clamp, 3, "clamp(number, low, high)"),
    fixed("floor", Function::Floor, 1, "floor(number)"),
    fixed("ceil", Function::Ceil, 1, "ceil(number)"),
    fixed("round", Function::Round, 1, "round(number)"),
    fixed("abs", Function::Abs, 1, "abs(number)"),
    fixed("sqrt", Function::Sqrt, 1, "sqrt(number)"),
    fixed("if", Function::If, 3, "if(test, yes, no)"),
    fixed("between", Function::Between, 2, "between(low, high)"),
    fixed("uniform", Function::Uniform, 2, "uniform(low, high)"),
    fixed("scatter", Function::Scatter, 2, "scatter(number, share)"),
    fixed("chance", Function::Chance, 1, "chance(fraction)"),
    fixed("dice", Function::Dice, 2, "dice(count, faces)"),
    fixed("successes", Function::Successes, 3, "successes(count, faces, least)"),
    fixed("dice_of", Function::DiceOf, 1, "dice_of(a.STAT)"),
    fixed("pow", Function::Pow, 2, "pow(base, exponent)"),
    fixed("trunc", Function::Trunc, 1, "trunc(number)"),
    fixed("sign", Function::Sign, 1, "sign(number)"),
    fixed("randomint", Function::RandomInt, 1, "Math.randomInt(count)"),
];

/// The function with this `name`, which is in lower case and has no `math.` before it.
pub fn signature(name: &str) -> Option<&'static Signature> {
    FUNCTIONS.iter().find(|signature| signature.name == name)
}
