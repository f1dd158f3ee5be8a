//! A dungeon in words: whether it can be won, whether a player can get stuck, how a novice fares, and the best route.

use super::layout::{Explanation, cell, difficulty};
use super::map::{self, Marks};
use super::steps::{legs, steps};
use crate::dungeon::chance::route::Route;
use crate::dungeon::replay::Replay;
use crate::dungeon::rules::directions;
use crate::dungeon::{Aim, Choice, Map, Moves, Solution, SolvedDungeon};
use crate::report::lints::doubt_in_words;
use crate::result::outcome::{Insight, Spot};
use crate::result::row::{Row, Status};
use crate::support::budget::{Budget, Stopped};
use crate::support::words::{clip, estimate, list, percent, share};

/// The most moves of a path that are spelt out.
const MOST_MOVES: usize = 400;

pub fn explain(row: &Row, solved: &SolvedDungeon, budget: &Budget<'_>) -> String {
    let level = &solved.level;
    let mut text = Explanation::new(verdict(row, solved));
    say_figures(row, solved, &mut text);
    if solved.lacks_fights() {
        return text.render();
    }
    let path = solved.path();
    let moves: String = directions(level, path).map(|direction| direction.to_string()).take(MOST_MOVES + 1).collect();
    if !moves.is_empty() {
        text.say(format!("Path: {}", clip(&moves, MOST_MOVES)));
    }
    let (tightest, table) = follow_route(row, solved, budget).unwrap_or_else(|Stopped| {
        text.say("Time ran out before the route's steps were worked out.");
        (None, None)
    });
    let fatal = fatal_choice(row, &level.map);
    text.show(&map::draw(level, &Marks::new(path, tightest.map(|step| path[step]), fatal)));
    if let Some(table) = table {
        text.show(&table);
    }
    text.render()
}

/// The tightest step of the best route, and the table of its steps.
fn follow_route(
    row: &Row,
    solved: &SolvedDungeon,
    budget: &Budget<'_>,
) -> Result<(Option<usize>, Option<String>), Stopped> {
    let (Some(health), Some(_)) = (solved.level.fixed_start().or(row.required), row.computed()) else {
        return Ok((None, None));
    };
    // Following a route under fair dice takes work, and a row that was cut short gets no more.
    if solved.is_gamble() && !row.missing.is_empty() {
        return Err(Stopped);
    }
    let level = &solved.level;
    let path = solved.path();
    let tightest = solved.tightest_step(budget)?;
    let table = if solved.is_gamble() {
        let all = Route::new(level, path, budget)?.legs(health, &mut budget.meter())?;
        all.map(|all| format!("With {health} health:\n{}", legs(level, path, &all, tightest)))
    } else {
        let run = Replay::new(level, Some(health), directions(level, path).collect());
        Some(steps(&run, tightest, level.moves == Moves::FourWay))
    };
    Ok((tightest, table))
}

/// Says all that the row has beside its computed number.
fn say_figures(row: &Row, solved: &SolvedDungeon, text: &mut Explanation) {
    if let Some(grant) = row.grant() {
        let verb = if row.maximizes_health { "Its target is" } else { "It grants" };
        text.say(format!("{verb} {grant}{}.", difficulty(row)));
    }
    match row.win_chance.map(percent) {
        Some(chance) if row.is_chance_of_one_play() => text.say(format!(
            "The route below wins {chance} of runs. The level is too large to tell if a player can do better."
        )),
        Some(chance) => text.say(format!("The best player wins {chance} of runs.")),
        None => {}
    }
    let map = &solved.level.map;
    let choices = match (map.has_shops(), map.has_one_way_steps()) {
        (false, false) => "doors",
        (true, false) => "doors and purchases",
        (false, true) => "doors and one-way steps",
        (true, true) => "doors, purchases and one-way steps",
    };
    match row.soft_lock.as_deref() {
        Some("no") => text.say(format!("No order of {choices} leaves a player stuck.")),
        Some("unknown") => {
            text.say(format!("There are too many orders of {choices} to tell whether one leaves a player stuck."));
        }
        _ => {}
    }
    for doubt in row.insights.iter().filter_map(doubt_in_words) {
        text.say(format!("{}{}.", doubt[..1].to_uppercase(), &doubt[1..]));
    }
    for insight in &row.insights {
        say_novice(insight, text);
    }
    // The verdict on a level without a computed number has given the message already.
    if !row.missing.is_empty() && row.computed().is_some() {
        text.say_message(row);
    }
    text.say_bottleneck(row);
}

fn fatal_choice(row: &Row, map: &Map) -> Option<Choice> {
    let spot = row.insights.iter().find_map(|insight| match insight {
        Insight::SoftLock { doors } => doors.last(),
        _ => None,
    })?;
    Some(Choice { cell: map.cell_at(&spot.cell), kind: spot.choice? })
}

fn verdict(row: &Row, answer: &SolvedDungeon) -> String {
    let label = row.label();
    let wanted = share(answer.level.confidence.0);
    let aim = if answer.is_gamble() { format!("win {wanted} of runs") } else { "reach the goal".to_owned() };
    let start = answer.level.fixed_start();
    match answer.solution {
        Solution::Found { health, bound, .. } if let Some(start) = start => {
            if health == bound {
                return format!("{label} leaves at most {health} health on the goal, from a start of {start}.");
            }
            format!(
                "{label} leaves between {health} and {bound} health on the goal, from a start of {start}. Time ran out: the route below leaves {health}."
            )
        }
        Solution::Unknown { bound } if start.is_some() => {
            format!("{label} is unknown: {}. It leaves at most {bound} health.", cell(row.message.as_ref()))
        }
        Solution::Found { health, bound, .. } if health == bound => format!("{label} needs {health} health to {aim}."),
        Solution::Found { health, bound, .. } if row.rests_on_one_play() => format!(
            "{label} needs {health} health to {aim} by the route below. It is too large for a proof: the least is between {bound} and {health}."
        ),
        Solution::Found { health, bound, .. } => {
            format!(
                "{label} needs between {bound} and {health} health to {aim}. Time ran out: the route below needs {health}."
            )
        }
        Solution::Unknown { bound } => {
            format!("{label} is unknown: {}. It needs at least {bound} health.", cell(row.message.as_ref()))
        }
        _ => format!("{label} is impossible: {}.", cell(row.message.as_ref())),
    }
}

fn say_novice(insight: &Insight, text: &mut Explanation) {
    let Insight::Novice { wins, margin, deaths, stuck } = insight else { return };
    let show = if *margin > 0.0 { estimate } else { percent };
    let within = if *margin > 0.0 { format!(", to within {:.0}%", (margin * 100.0).ceil()) } else { String::new() };
    text.say(format!("A novice wins {} of runs{within}.", show(*wins)));
    for (fate, preposition, ends) in [("die", "at", deaths), ("get stuck", "after", stuck)] {
        if !ends.is_empty() {
            let all = show(ends.iter().map(|(_, share)| share).sum());
            text.say(format!("Of all novices {all} {fate}{}.", places(ends, preposition, show)));
        }
    }
}

/// The end of a sentence on where novices fail. `ends` has the commonest place first.
fn places(ends: &[(Spot, f64)], preposition: &str, show: fn(f64) -> String) -> String {
    if let [(spot, _)] = ends {
        return format!(", {preposition} {spot}");
    }
    let mut named = Vec::new();
    for (spot, share) in ends.iter().take(3) {
        if named.is_empty() || *share >= 0.005 {
            named.push(format!("{} {preposition} {spot}", show(*share)));
        }
    }
    let rest = if named.len() < ends.len() { ", and the rest elsewhere" } else { "" };
    format!(": {}{rest}", list(named))
}

/// `this_path` is the least health with which these same moves win.
pub fn replay(row: &Row, run: &Replay<'_>, this_path: Option<i64>, budget: &Budget<'_>) -> String {
    let mut text = Explanation::new(ending(&row.label(), run));
    match run.chance(budget) {
        Ok(Some(chance)) => text.say(format!("Under fair dice, this path wins {} of runs.", percent(chance))),
        Ok(None) => {}
        Err(Stopped) => text.say("Time ran out before this path's chance under fair dice was worked out."),
    }
    if let (Some(target), Some(left)) = (row.health_target(), run.health_left())
        && left < target
    {
        text.say(format!("That is short of its target of {target}."));
    }
    text.say(comparison(row, run, this_path));
    text.show(&steps(run, None, false));
    text.render()
}

/// How the run ends.
fn ending(label: &str, run: &Replay<'_>) -> String {
    let start = run.start;
    let left = run.steps.last().map_or(start, |step| step.health);
    match run.failure() {
        None => format!("{label} is won with {start} health, and {left} is left at the goal."),
        Some(failure) if run.illegal.is_some() => format!("{label}: {failure}."),
        Some(failure) if left <= 0 => format!("{label} is lost with {start} health: {failure}."),
        Some(failure) => format!("{label} is not won: {failure}."),
    }
}

/// How the run's path compares with the best.
fn comparison(row: &Row, run: &Replay<'_>, this_path: Option<i64>) -> String {
    if let Aim::MostLeft(health) = run.level.aim {
        return comparison_of_health_left(row, run, health);
    }
    if let (Some(confidence @ ..1.0), true) = (row.confidence, run.has_dice())
        && let Some(needed) = needed_in_words(row)
    {
        return format!("The level needs {needed} health to win {} of runs.", share(confidence));
    }
    if let (Status::Bounded | Status::Unknown, Some(bound)) = (row.status, row.bound) {
        return comparison_without_proof(row, this_path, bound);
    }
    match (this_path, row.required) {
        (Some(needed), Some(best)) if needed > best => {
            format!("This path needs {needed} health. The best path needs {best}, which is {} less.", needed - best)
        }
        (Some(needed), Some(best)) => format!("This path needs {needed} health. The best path needs {best} too."),
        (None, Some(best)) => format!("The best path needs {best} health."),
        (_, None) => format!("The level is {}: {}.", row.status, cell(row.message.as_ref())),
    }
}

/// "7", "between 1 and 30", or "at least 5".
fn needed_in_words(row: &Row) -> Option<String> {
    match (row.required, row.bound?) {
        (Some(required), bound) if required == bound => Some(required.to_string()),
        (Some(required), bound) => Some(format!("between {bound} and {required}")),
        (None, bound) => Some(format!("at least {bound}")),
    }
}

/// The search for the best path had only a moment, and may well have found none as good as this one.
fn comparison_without_proof(row: &Row, this_path: Option<i64>, bound: i64) -> String {
    const LONGER: &str = "`calibra solve` searches for longer.";
    let own = this_path.map(|needed| format!("This path needs {needed} health. ")).unwrap_or_default();
    match this_path.into_iter().chain(row.required).min() {
        Some(best) if best == bound => format!("{own}No path needs less."),
        Some(best) => format!("{own}The best path needs between {bound} and {best}. {LONGER}"),
        None => format!("The best path needs at least {bound} health. {LONGER}"),
    }
}

/// `health` is what the level's hero starts with, which need not be what the run does.
fn comparison_of_health_left(row: &Row, run: &Replay<'_>, health: i64) -> String {
    let own = if run.start == health { run.health_left() } else { None };
    match (own.max(row.available), row.bound) {
        (Some(best), Some(bound)) if best == bound => format!("From {health} health, the best path leaves {best}."),
        (Some(best), Some(bound)) => format!("From {health} health, the best path leaves between {best} and {bound}."),
        _ => format!("The level is {}: {}.", row.status, cell(row.message.as_ref())),
    }
}
