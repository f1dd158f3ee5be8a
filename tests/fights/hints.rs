//! Each hint and each remedy of `suspect_formula` is followed, and must then give what was meant.

use std::fs;

use calibra::{Campaign, Error, ErrorKind, Lint};

/// The fighters' stats come from tables, so that no formula need name them all.
const HEROES: &str = "name,hp,atk,def,aim,rate,crit,flag\nknight,40,7,2,80,0.9,10,1\n";
const FOES: &str = "name,hp,atk,def,aim,rate,crit,flag\norc,15,6,1,0.6,0.7,0,0\n";
const PROJECT: &str = "levels = ['duel.toml']\nthings_file = 'foes.csv'\nheroes_file = 'heroes.csv'\n";
const DUEL: &str = "kind = 'energy'\nlives = 1\nencounters = ['orc', 'orc', 'orc']\nlints.unchecked = 'allow'\n";

/// The formula that a remedy ends in.
pub fn formula_in(error: &Error) -> Option<&str> {
    error.remedy()?.split_once(", as in `")?.1.strip_suffix('`')
}

/// The required energy and the win chance; or the error; or else the first suspect formula.
fn play(project: &str, level: &str) -> Result<(Option<i64>, Option<f64>), Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("calibra.toml", project), ("duel.toml", level), ("heroes.csv", HEROES), ("foes.csv", FOES)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let report = Campaign::load(folder.path())?.solve()?;
    let errors = report.check().into_iter().filter(|error| error.kind() == ErrorKind::Invalid);
    let suspects = report.warnings().filter(|warning| warning.lint() == Some(Lint::SuspectFormula));
    if let Some(error) = errors.chain(suspects.cloned()).next() {
        return Err(error);
    }
    let row = report.rows().next().unwrap();
    Ok((row.required, row.win_chance))
}

fn with(key: &str, formula: &str) -> Result<(Option<i64>, Option<f64>), Error> {
    let project = format!("{PROJECT}[combat]\nroll = 'd100'\ndamage = 'a.atk'");
    play(&project, &format!("{DUEL}combat.{key} = {}", toml::Value::from(formula)))
}

/// The remedy for `written` must be a formula that raises nothing, and gives the same as `meant`.
#[track_caller]
fn assert_mended(key: &str, written: &str, meant: &str) -> Error {
    let error = with(key, written).expect_err(written);
    let mended = formula_in(&error).unwrap_or_else(|| panic!("{written}: {error}"));
    let [found, expected] =
        [mended, meant].map(|formula| with(key, formula).unwrap_or_else(|next| panic!("{formula}: {next}")));
    assert_eq!(found.0, expected.0, "{written} became {mended}");
    assert!((found.1.unwrap() - expected.1.unwrap()).abs() < 1e-10, "{written} became {mended}");
    error
}

#[test]
fn a_formula_from_another_language_is_shown_in_this_one() {
    for (written, meant) in [
        ("=MAX(a.atk-b.def,1)", "a.atk - b.def"),
        ("=MAX(a.atk-b.def;1)+RANDBETWEEN(1;4)", "a.atk - b.def + d4"),
        ("=IF(a.flag=1, POWER(2, 3), ROUNDDOWN(a.atk/4))", "1 + 7 * a.flag"),
        ("if(a.flag <> 1 & a.atk => 6 | a.atk =< 0, 9, 3)", "9 - 6 * a.flag"),
        ("a.atk × 3 ÷ 2 + (a.atk ≥ 7)", "a.atk * 1.5 + a.flag"),
        ("=ROUND(a.atk*1.5,0)", "round(a.atk * 1.5)"),
        ("=ROUNDDOWN(a.atk/2,0)", "floor(a.atk / 2)"),
        ("=ROUNDUP(a.atk/4,1)*2", "ceil(a.atk * 2.5) / 5"),
        ("=CEILING(a.atk/2,1)", "ceil(a.atk / 2)"),
        ("=CEILING(a.atk+1,5)", "10"),
        ("=FLOOR(a.atk/2;2)", "2"),
        ("=MAX(a.atk*1,5;1)", "a.atk * 1.5"),
        ("a.atk * uniform(0,9;1,1)", "a.atk * uniform(0.9, 1.1)"),
        ("a.atk * randf_range(0.9, 1.1)", "a.atk * uniform(0.9, 1.1)"),
        ("a.atk mod 4", "a.atk % 4"),
        ("if(d100 <= 25%, 9, 3)", "3 + 6 * chance(0.25)"),
        ("if(25% >= d%, 9, 3)", "3 + 6 * chance(0.25)"),
        ("if(d100 <= 25% * 80, 9, 3)", "3 + 6 * chance(0.2)"),
        ("2 x a.atk", "2 * a.atk"),
        ("2(a.atk - b.def)", "2 * (a.atk - b.def)"),
        ("2a.atk", "2 * a.atk"),
        ("a.atk * 3 // 4 * 2", "floor(a.atk * 3 / 4) * 2"),
        ("9 if a.flag else 3", "3 + 6 * a.flag"),
        ("if (a.flag > 0) {9} else {3}", "3 + 6 * a.flag"),
        ("if(a.atk > 9) 1; else if (a.flag) { 9; } else 3;", "3 + 6 * a.flag"),
        ("a.atk * 150%", "a.atk * 1.5"),
        ("a.atk * 50% + 3", "a.atk / 2 + 3"),
        ("a.atk * 200%-b.def", "a.atk * 2 - b.def"),
        ("150% a.atk", "a.atk * 1.5"),
        ("a.atk * (1 + a.crit%)", "a.atk * (1 + a.crit / 100)"),
        ("a.atk * 1,5", "a.atk * 1.5"),
        ("floor(a.atk * 1,5)", "a.atk * 1.5"),
        ("a.atk * 1,000 / 500", "a.atk * 2"),
        ("flor(a.atk / 2", "a.atk / 2"),
        ("a.atk / 2)", "a.atk / 2"),
        ("Mathf.Max(user.atk - target.def, 1)", "a.atk - b.def"),
        ("√(a.atk * 7)", "sqrt(a.atk * 7)"),
        ("a.atk * (1 + RAND())", "a.atk * (1 + Math.random())"),
        ("a.atk * (1 + Math.random)", "a.atk * (1 + Math.random())"),
        ("rol / 10", "roll / 10"),
    ] {
        assert_eq!(assert_mended("damage", written, meant).lint(), None);
    }
}

#[test]
fn advice_in_words_works_too() {
    for (written, advice, followed) in [
        ("atk * 2", "write a.atk", "a.atk * 2"),
        ("a.atkk", "`atk`", "a.atk"),
        ("d6 !", "straight after dice", "d6!"),
        ("MOD(a.atk, 4)", "number % divisor", "a.atk % 4"),
        ("random(1, 6)", "between(low, high)", "between(1, 6)"),
        ("AND(a.atk > 1, b.def > 0)", "one AND other", "a.atk > 1 AND b.def > 0"),
        ("1 + not a.flag", "(not test)", "1 + (not a.flag)"),
        ("ROUND(a.atk / 2,1)", "round(number)", "round(a.atk / 2)"),
        ("FLOOR(a.atk / 2,1)", "floor(number)", "floor(a.atk / 2)"),
        ("(a.def)d6", "dice(count, faces)", "dice(a.def, 6)"),
        ("a.flag ? 3", "test ? yes : no", "a.flag ? 3 : 1"),
        ("a.atk * Math.PI", "as a number", "a.atk * 3.14"),
        ("a.isStateAffected(4) ? 9 : 3", "give the fighters a stat", "a.flag ? 9 : 3"),
        ("v[1] + 3", "give the fighters a stat", "a.flag + 3"),
        ("b.def = 0; 5", "one expression", "5"),
        ("4d6kh5", "2d20kh1", "4d6kh3"),
        ("a.atk / b.flag", "max(1, …)", "a.atk / max(1, b.flag)"),
        ("2 + sqrt(a.def - b.def)", "max(0, …)", "2 + sqrt(max(0, a.def - b.def))"),
        ("a.flag ^ -1", "max(1, …)", "max(1, a.flag) ^ -1"),
        ("dice(2, a.flag)", "max(1, …)", "dice(2, max(1, a.flag))"),
        ("dice(a.atk * 20, 2) / 30", "min(100, …)", "dice(min(100, a.atk * 20), 2) / 30"),
    ] {
        let error = with("damage", written).expect_err(written);
        assert!(error.remedy().unwrap().contains(advice) && formula_in(&error).is_none(), "{written}: {error}");
        assert!(with("damage", followed).is_ok(), "{followed}");
    }
}

#[test]
fn full_health_is_never_taken_for_hp() {
    let level = format!("{DUEL}combat.damage = 'b.mhp / 5'");
    let mut project = PROJECT.to_owned();
    for _table in ["foes", "heroes"] {
        let error = play(&project, &level).unwrap_err();
        project += error.remedy().unwrap().split_once("say where it is: ").unwrap().1;
        project += "\n";
    }
    assert!(play(&project, &level).is_ok());

    let in_toml = |stats: &str, formula: &str| {
        let fighters = format!("heroes.knight = {{ hp = 40{stats} }}\nthings.orc = {{ hp = 15{stats} }}");
        play("levels = ['duel.toml']", &format!("{DUEL}{fighters}\ncombat.damage = '{formula}'"))
    };
    for (stats, formula, advice) in [
        ("", "b.mhp / 5", "give it `mhp`"),
        ("", "b.hp / 5", "`max_hp`"),
        ("", "hp / 5", "`max_hp`"),
        (", mhp = 15", "3", "remove it"),
    ] {
        let error = in_toml(stats, formula).unwrap_err();
        assert!(error.remedy().unwrap().contains(advice), "{error}");
    }
    assert!(in_toml(", mhp = 15", "b.mhp / 5").is_ok() && in_toml(", max_hp = 15", "b.max_hp / 5").is_ok());
}

#[test]
fn a_suspect_formula_is_shown_as_it_was_meant() {
    for (key, written, meant) in [
        ("hit", "75", "d100 <= 75"),
        ("hit", "0.75", "d100 <= 75"),
        ("hit", "a.rate", "chance(a.rate)"),
        ("hit", "a.aim", "d100 <= 60 + 20 * a.flag"),
        ("hit", "a.atk * 10 - b.def", "d100 <= a.atk * 10 - b.def"),
        ("hit", "d20", "d2 == 1"),
        ("hit", "a.atk > 0 && !b.crit", "d100 > b.crit"),
        ("damage", "a.atk * if(a.crit, 3, 1)", "a.atk * if(d100 <= a.crit, 3, 1)"),
        ("hit", "d100 <= 0.95", "d100 <= 95"),
        ("hit", "d20 > 0.25", "d20 > 5"),
        ("hit", "a.rate >= d%", "chance(a.rate)"),
        ("hit", "roll <= a.rate", "chance(a.rate)"),
        ("hit", "d100 <= a.rate * b.rate", "chance(0.63)"),
        ("hit", "d100 <= a.aim", "d100 <= 60 + 20 * a.flag"),
        ("hit", "d100 <= a.aim - b.def", "d100 <= 60 + 20 * a.flag - b.def"),
        ("hit", "d100 > 0.005", "chance(0.995)"),
        ("hit", "d100 <= 95 / 100", "chance(0.95)"),
        ("hit", "roll <= a.atk * 10 / 100", "chance(a.atk / 10)"),
        ("hit", "round(a.atk * 10)", "chance(a.atk / 10)"),
        ("hit", "Math.random()", "chance(0.5)"),
        ("hit", "Math.random() < 75", "chance(0.75)"),
        ("hit", "a.aim > Math.random()", "chance(0.6 + 0.2 * a.flag)"),
        ("hit", "chance(a.atk * 10 - b.def)", "d100 <= a.atk * 10 - b.def"),
        ("damage", "a.atk * between(90 / 100, 110 / 100)", "a.atk * uniform(0.9, 1.1)"),
        ("hit", "chance(75)", "chance(0.75)"),
        ("hit", "chance(a.aim)", "chance(0.6 + 0.2 * a.flag)"),
        ("damage", "a.atk * (Between (0.85, 1.15))", "a.atk * uniform(0.85, 1.15)"),
        ("damage", "a.atk * (1 + between(-0.2, 0))", "a.atk * uniform(0.8, 1)"),
        ("damage", "min(a.atk * 2, 9,999)", "a.atk * 2"),
        ("damage", "min(a.atk * 2,1,000,000)", "a.atk * 2"),
        ("damage", "max(1, a.atk * 1,5) * between(0.5, 1)", "a.atk * 1.5 * uniform(0.5, 1)"),
    ] {
        assert_eq!(assert_mended(key, written, meant).lint(), Some(Lint::SuspectFormula), "{written}");
    }
}

#[test]
fn a_sound_formula_is_not_suspect() {
    for (key, formula) in [
        ("hit", "true"),
        ("hit", "1"),
        ("first", "a.flag"),
        ("hit", "a.flag or chance(a.rate)"),
        ("hit", "d2 - 1"),
        ("hit", "a.atk % 4"),
        ("hit", "Math.random() < a.rate"),
        ("hit", "d100 <= a.rate * 100"),
        ("hit", "d20 + a.rate >= b.atk"),
        ("hit", "d100 > b.crit * 0.5"),
        ("hit", "d100 > b.crit * b.rate"),
        ("hit", "chance(a.rate * 1.5)"),
        ("hit", "chance(a.atk / b.atk * 2)"),
        ("hit", "d100 > a.atk * a.crit / 100 * 2"),
        ("damage", "a.atk + (d100 <= a.flag / 2) + between(1, a.atk * 150 / 100)"),
        ("damage", "a.atk * if(d100 <= a.crit, 3, 1)"),
        ("damage", "a.crit || 4"),
        ("damage", "d6! + a.atk % 3;"),
        ("damage", "between(1, a.atk * 1.2) + between(1,6) + clamp(a.atk,0,100) + if(a.flag, 2,1)"),
        ("damage", "max(1,2*a.def,b.def) + min(a.atk,100) + max(a.atk, 1, 2)"),
    ] {
        assert!(with(key, formula).is_ok(), "{formula}: {:?}", with(key, formula));
    }
}
