//! The language of formulas, seen through a duel in which the foe strikes once.

use calibra::{Error, ErrorKind, Level, Status};
use proptest::prelude::*;

use crate::formula::{Formula, Outcomes, Value, any_formulas};
use crate::seeded;

/// The chance that `test` holds. `a.power` is d4+1, `b.power` d3+2, and `roll` a d3.
fn chance_of(test: &str) -> Result<f64, Error> {
    let level = format!(
        "kind = 'energy'\nlives = 1\nenergy = 1\nencounters = ['foe']
         heroes.hero = {{ sure = true, power = 'd3+2' }}\nthings.foe = {{ hp = 1, sure = false, power = 'd4+1' }}
         [combat]\nroll = 'd3'\nfirst = false\ndamage = 'min(1, a.power)'\nhit = {}",
        toml::Value::from(format!("a.sure or not ({test})"))
    );
    let row = Level::from_toml("duel", &level).solve()?;
    assert_eq!(row.status, Status::Optimal, "{test}: {:?}", row.message);
    Ok(row.win_chance.unwrap())
}

#[track_caller]
fn assert_chance(test: &str, expected: f64) {
    let found = chance_of(test).unwrap_or_else(|error| panic!("{test}: {error}"));
    assert!((found - expected).abs() < 1e-10, "{test}: {found}");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn formulas_agree_with_a_list_of_every_throw(formula in any_formulas(), pick: prop::sample::Index) {
        let mut outcomes = Outcomes::new();
        for roll in 1..=3 {
            for (value, chance) in formula.outcomes(Value::from(roll), [&Formula::Dice(4, 1), &Formula::Dice(3, 2)]) {
                *outcomes.entry(value).or_default() += chance / 3.0;
            }
        }
        if outcomes.contains_key(&None) {
            let refusal = chance_of(&formula.to_string());
            prop_assert!(refusal.is_err_and(|error| error.message().contains("divides by")), "{formula}");
            return Ok(());
        }
        let outcomes: Vec<(Value, f64)> = outcomes.into_iter().map(|(value, chance)| (value.unwrap(), chance)).collect();
        let index = pick.index(outcomes.len());
        let (value, chance) = outcomes[index];
        let below = outcomes[..index].iter().map(|(_, chance)| chance).sum();
        assert_chance(&format!("({formula}) == {value}"), chance);
        assert_chance(&format!("({formula}) < {value}"), below);
    }
}

/// Words and signs of this language and of others, in any order.
fn soup() -> impl Strategy<Value = String> {
    let pieces = "a.power b.power a.hp power roll 0 1 7 0.5 999 1000000 d6 2d6kh1 d6! 4dF d% 100d6 + - − * / % ^ ** // \
        < <= == != === !== = <> && || & ! ? : , ; ( ( ( ) ) ) [ × √ é not and or if else if( min( Math.max( sqrt( round( \
        dice( successes( dice_of( chance( uniform( between( Math.random() Math.randomInt( flor( MOD( . true";
    let piece = (prop::sample::select(pieces.split_whitespace().collect::<Vec<_>>()), " ?");
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.iter().flat_map(|(piece, gap)| [*piece, gap]).collect())
}

/// A sound formula with one character cut out, or some text put in.
fn slips() -> impl Strategy<Value = String> {
    (any_formulas(), any::<prop::sample::Index>(), "[-+*/%^!=?:,;(). 0-9dkhF]{0,2}|\\PC").prop_map(
        |(formula, at, slip)| {
            let mut text = formula.to_string();
            let at = at.index(text.len());
            text.replace_range(at..at + usize::from(slip.is_empty()), &slip);
            text
        },
    )
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_is_read_or_refused_and_a_formula_in_a_hint_can_be_read(text in prop_oneof![2 => soup(), 1 => slips()]) {
        let solve = |text: &str| {
            let level = "kind = 'energy'\nlives = 1\nencounters = ['foe']\nheroes.hero.power = 0.5
                things.foe = { hp = 2, power = 'd4-2' }\n[combat]\nroll = 'd3'\ndamage = 'max(1, a.power)'";
            Level::from_toml("duel", &format!("{level}\nhit = {}", toml::Value::from(text))).solve()
        };
        let Err(error) = solve(&text) else { return Ok(()) };
        prop_assert_ne!(error.kind(), ErrorKind::Internal, "{}", error);
        if let Some(mended) = crate::hints::formula_in(&error) {
            prop_assert!(solve(mended).err().is_none_or(|next| crate::hints::formula_in(&next).is_none()), "{error}");
        }
    }
}

#[test]
fn what_the_manual_promises_holds() {
    for truth in [
        "round(2.5) == 3 and round(-2.5) == -2 and round(-2.6) == -3",
        "7 % 3 == 1 and -7 % 3 == 2 and 7 % -3 == -2 and 7.5%2 == 1.5",
        "-2^2 == -4 and 2^3^2 == 512 and 2**-1 == 0.5 and 0^0 == 1 and (-2)^3 == -8",
        "sqrt(9/4) == 1.5 and sqrt(1/9) == 1/3 and 8^(2/3) == 4 and 0.25^-1.5 == 8 and sqrt(0) == 0",
        "sqrt(2) == 1.41421356237 and 10^0.1 == 1.25892541179 and 50^1.5 == 353.553390593",
        "2^100.5 == 179272867119 * 10^19",
        "1.07^10 == 1.96715135728956532249 and ceil(3738 * 1.07^100) == 3243524",
        "floor(50 * 1.07^17) == 157 and floor(1.000001^1000000 * 10^9) == 2718280469",
        "floor(sqrt(2) * sqrt(3) * sqrt(5) * sqrt(7) * 1000) == 14491",
        "(0 || 5) == 5 and (3 || 1/0) == 3 and (2 && 7) == 7 and (0 && 1/0) == 0 and (2 or 7) == 1",
        "(!0 + 1) == 2 and (1 < 2 === 3 < 4) and (true ? 1 : 1/0) and (0 ? 1 : 0 ? 2 : 3) == 3",
        "Math.max(4) == 4 and MAX(1, 2) == 2 and clamp(9, 1, 5) == 5 and dice(-1, 6) == 0",
        "dice_of(a.sure) == 0 and 1 / (d6! - 6) != 0 and d6! <= 126 and chance(1.2) and !chance(-1)",
    ] {
        assert_chance(truth, 1.0);
    }
    for (test, chance) in [
        ("d6!=3", 5.0 / 6.0),
        ("d6!==3", 5.0 / 6.0),
        ("d6! == 7", 1.0 / 36.0),
        ("d6!>=8", 5.0 / 36.0),
        ("d% <= 35", 0.35),
        ("d6%2", 0.5),
        ("2d20kh1 >= 11", 0.75),
        ("2d20kl1 >= 11", 0.25),
        ("4d6kh3 == 18", 21.0 / 1296.0),
        ("4dF == 0", 19.0 / 81.0),
        ("max(d8!, d6!) >= 4", 0.8125),
        ("Math.random() < 0.3", 0.3),
        ("Math.random() == 0.0005", 0.001),
        ("uniform(0.85, 1.15) == 0.853", 1.0 / 101.0),
    ] {
        assert_chance(test, chance);
    }
}

#[test]
fn what_has_no_value_or_is_past_a_limit_is_refused() {
    for (formula, says) in [
        ("sqrt(d4 - 2)", "below 0"),
        ("0 ^ -1", "divides by 0"),
        ("5 % (d2 - 1)", "can be 0"),
        ("9 ^ 9 ^ 9", "±1000000"),
        ("10 ^ 37", "too large"),
        ("1.5 ^ 999999.5", "too large"),
        ("1.0001 ^ d100000", "too many outcomes"),
        ("dice(101, 6)", "100 dice"),
        ("successes(10 ^ 30, 6, 5)", "100 dice"),
        ("dice(100, 10 ^ 9)", "too many outcomes"),
        ("dice(d100, d100)", "too many outcomes"),
        ("dice(2, d2 - 1)", "no faces"),
        ("uniform(d1000, d1000)", "too many outcomes"),
        ("Math.randomInt(10 ^ 30)", "too many outcomes"),
        ("d1000000000!", "10000 sums"),
        ("dice_of(a.power + 1)", "one stat"),
        (&"1 === ".repeat(300), "too deep"),
        (&"1 ? 1 : ".repeat(200), "too deep"),
        (&"1^".repeat(900), "too deep"),
    ] {
        let error = chance_of(formula).unwrap_err();
        assert!(error.message().contains(says), "{formula}: {error}");
    }
}
