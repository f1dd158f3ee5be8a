//! The table of a game's troops, in the words that the terminal and the page share.

use crate::calibrate::troops::Troops;
use crate::result::confidence::reaches;
use crate::result::row::Row;
use crate::support::words::with_margin;

pub const TITLE: &str = "The troops, by the level that they need";
pub const COLUMNS: [&str; 6] = ["troop", "needs level", "fought at", "best play wins", "novice wins", "a novice"];
pub const KEY: &str = "The chances are for the level that each is fought at, which is its `rank`. The novice only \
                       attacks and heals, unless you give the heroes `tactics`.";

pub fn cells(row: &Row) -> [String; 6] {
    let chance = |chance: Option<f64>, margin| chance.map(|chance| with_margin(chance, margin)).unwrap_or_default();
    let required = match row.required {
        Some(rank) => rank.to_string(),
        None if row.missing.is_empty() && row.message.as_ref().is_some_and(|it| it.contains("no rank")) => {
            "none is enough".to_owned()
        }
        None => "unknown".to_owned(),
    };
    [
        row.label(),
        required,
        row.available.map(|rank| rank.to_string()).unwrap_or_default(),
        chance(row.win_chance, row.margin),
        chance(row.novice_chance, row.novice_margin),
        novice(row).to_owned(),
    ]
}

fn novice(row: &Row) -> &'static str {
    match row.novice_chance {
        Some(chance) if reaches(chance, row.confidence.unwrap_or(1.0)) => "wins",
        Some(chance) if chance >= 0.5 => "wins more often than not",
        Some(chance) if chance >= 0.1 => "mostly loses",
        Some(_) => "loses",
        None => "",
    }
}

/// A sentence on the skills that the best play never uses, and then a line for each hero who has any.
pub fn skills<T>(troops: &Troops<T>) -> (&'static str, Vec<String>) {
    let never_used = troops.never_used();
    let sentence = if !never_used.is_empty() {
        "Skills that the heroes know, and that the best play uses in none of these fights:"
    } else if troops.has_tested_skills() {
        "The best play uses every skill that the heroes know in some fight."
    } else {
        "No play does better than the novice's in these fights, so they do not tell which skills matter."
    };
    (sentence, never_used.into_iter().map(|(hero, skills)| format!("{hero}: {}", skills.join(", "))).collect())
}
