//! A battle's analysis in tables, with the best player beside the novice.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::{average, rough};
use crate::battle::explain::Analysis;
use crate::battle::explain::advice::{Advice, Bounds, Feature, HERO};
use crate::battle::explain::names;
use crate::battle::explain::statistics::{Statistics, Usage};
use crate::battle::level::Battle;
use crate::support::words::clip;

/// A longer table is cut short.
const MOST_ROWS: usize = 60;

pub struct Table {
    pub caption: &'static str,
    pub titles: Vec<String>,
    /// So many columns hold words. The rest hold numbers.
    pub word_columns: usize,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

/// Where runs end, who falls, what is left and what is used.
pub fn statistics(battle: &Battle, analysis: &Analysis) -> [Table; 4] {
    let plays = Plays(analysis.plays());
    [encounters(battle, &plays), falls(battle, &plays), stocks(battle, &plays), uses(battle, &plays)]
}

/// The plays that stand side by side, each with the word for its player.
struct Plays<'a>(Vec<(&'static str, &'a Statistics)>);

impl Plays<'_> {
    /// The titles of some columns of words, and then for each figure those of a column for each play.
    fn titles(&self, words: &[&str], figures: &[&str]) -> Vec<String> {
        let mut titles: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        for figure in figures {
            match self.0[..] {
                [(first, _), (second, _)] => titles.extend([format!("{figure}: {first}"), second.to_owned()]),
                _ => titles.push((*figure).to_owned()),
            }
        }
        titles
    }

    /// A figure of each play. The cell is empty where a play has none.
    fn cells(&self, figure: impl Fn(&Statistics) -> Option<String>) -> Vec<String> {
        self.0.iter().map(|(_, play)| figure(play).unwrap_or_default()).collect()
    }
}

impl Table {
    fn new(caption: &'static str, titles: Vec<String>, word_columns: usize, mut rows: Vec<Vec<String>>) -> Self {
        let mut notes = Vec::new();
        if rows.len() > MOST_ROWS {
            notes.push(format!("{} more lines are left out.", rows.len() - MOST_ROWS));
            rows.truncate(MOST_ROWS);
        }
        Self { caption, titles, word_columns, rows, notes }
    }
}

fn encounters(battle: &Battle, plays: &Plays<'_>) -> Table {
    let mut shown: Vec<usize> = (0..battle.encounters.len()).collect();
    shown.sort_by_key(|&index| Reverse(plays.0.iter().map(|(_, play)| play.encounters[index].losses).sum::<u64>()));
    shown.truncate(MOST_ROWS);
    shown.sort_unstable();
    let mut rows = Vec::new();
    for index in shown {
        let mut row = vec![format!("{}. {}", index + 1, clip(&battle.encounters[index].name, 50))];
        row.extend(plays.cells(|play| Some(rough(play.share(play.encounters[index].losses)))));
        row.extend(plays.cells(|play| play.encounters[index].rounds.value().map(average)));
        rows.push(row);
    }
    let titles = plays.titles(&["encounter"], &["runs end", "rounds"]);
    let mut table = Table::new("Where runs end, and how long fights are", titles, 1, rows);
    if battle.encounters.len() > MOST_ROWS {
        let all = battle.encounters.len();
        table.notes.push(format!("Of the {all} encounters, these are the {MOST_ROWS} at which the most runs end."));
    }
    table
}

fn falls(battle: &Battle, plays: &Plays<'_>) -> Table {
    let mut rows = Vec::new();
    for (hero, name) in names::heroes(battle).into_iter().enumerate() {
        let mut row = vec![name];
        row.extend(plays.cells(|play| Some(rough(play.share(play.falls[hero])))));
        rows.push(row);
    }
    Table::new("The runs in which each hero falls", plays.titles(&["hero"], &["falls"]), 1, rows)
}

fn stocks(battle: &Battle, plays: &Plays<'_>) -> Table {
    let mut rows = Vec::new();
    for (place, first) in plays.0[0].1.stocks.iter().enumerate() {
        if !plays.0.iter().any(|(_, play)| play.stocks[place].is_held()) {
            continue;
        }
        let name = first.stock.full_name(battle);
        let mut row = vec![name, first.at_start.value().map(average).unwrap_or_default()];
        row.extend(plays.cells(|play| play.stocks[place].at_last_fight.value().map(average)));
        row.extend(plays.cells(|play| play.stocks[place].after_win.value().map(average)));
        rows.push(row);
    }
    let titles = plays.titles(&["left", "at the start"], &["at the last fight", "after a win"]);
    Table::new("What is left, on average", titles, 1, rows)
}

fn uses(battle: &Battle, plays: &Plays<'_>) -> Table {
    let mut usages: BTreeSet<Usage> = plays.0.iter().flat_map(|(_, play)| play.uses.keys().copied()).collect();
    // A hero's action that nobody uses is worth a line too.
    for &fighter in &battle.party {
        for skill in battle.skills_of(fighter) {
            usages.insert(Usage { fighter, action: Some(skill.action), is_between_fights: false });
        }
    }
    let mut usages: Vec<Usage> = usages.into_iter().collect();
    usages.sort_by_key(|usage| {
        let fighter = &battle.fighters[usage.fighter];
        let place = fighter.skills.iter().take_while(|skill| Some(skill.action) != usage.action).count();
        (!fighter.is_hero, usage.fighter, place)
    });
    let mut rows = Vec::new();
    for usage in usages {
        let action = usage.action.map_or("(waits)", |action| names::action(battle, action));
        let when = if usage.is_between_fights { " (between fights)" } else { "" };
        let mut row = vec![names::fighter(battle, usage.fighter), format!("{action}{when}")];
        row.extend(plays.cells(|play| play.uses_of(usage).value().map(average)));
        rows.push(row);
    }
    Table::new("How often each action is used", plays.titles(&["fighter", "action"], &["times a run"]), 2, rows)
}

pub fn advice(battle: &Battle, advice: &Advice) -> Table {
    let mut rows = Vec::new();
    for (place, step) in advice.steps.iter().enumerate() {
        let when = match place {
            _ if !step.when.is_empty() => conditions(battle, advice, &step.when),
            _ if place + 1 < advice.steps.len() => "whenever it can be used".to_owned(),
            0 => "always".to_owned(),
            _ => "otherwise".to_owned(),
        };
        let action = step.action.map_or("(wait)", |action| names::action(battle, action));
        rows.push(vec![action.to_owned(), when, rough(step.covers), step.agrees.map(rough).unwrap_or_default()]);
    }
    let titles = ["use", "when", "of choices", "best play agrees"].map(String::from).into();
    let mut table = Table::new("When to do what", titles, 2, rows);
    table.notes.extend(super::sentences::advice(advice));
    table
}

/// `witch has 12 hp or less; troll has 5 hp or more and is not dazed`.
fn conditions(battle: &Battle, advice: &Advice, when: &[Bounds]) -> String {
    let mut by_subject: IndexMap<String, Vec<String>> = IndexMap::new();
    for &bounds in when {
        let subject = match bounds.feature.owner() {
            _ if bounds.feature == Feature::Round => "the round".to_owned(),
            None | Some(HERO) => names::fighter(battle, battle.party[HERO]),
            Some(_) => names::fighter(battle, advice.enemy),
        };
        by_subject.entry(subject).or_default().push(predicate(battle, bounds));
    }
    let clauses = by_subject.iter().map(|(subject, predicates)| format!("{subject} {}", predicates.join(" and ")));
    clauses.collect::<Vec<_>>().join("; ")
}

fn predicate(battle: &Battle, Bounds { feature, least, most }: Bounds) -> String {
    let name = feature.name(battle);
    let (amount, direction) = match (least, most) {
        (Some(least), Some(most)) if least == most => (least.to_string(), ""),
        (Some(least), Some(most)) => (format!("{least} to {most}"), ""),
        (Some(least), None) => (least.to_string(), " or more"),
        (None, None | Some(0)) => ("no".to_owned(), ""),
        (None, Some(most)) => (most.to_string(), " or less"),
    };
    match feature {
        Feature::Condition(..) if least == Some(1) => format!("is {name}"),
        Feature::Condition(..) => format!("is not {name}"),
        Feature::Round => format!("is {amount}{direction}"),
        Feature::Hp(_) | Feature::Resource(..) => format!("has {amount} {name}{direction}"),
    }
}
