//! A dungeon in words: whether it can be won, whether a player can get stuck, how a novice fares, and the best route.

use super::map::{self, Marks};
use super::page::{bottleneck, difficulty, page};
use super::steps::{legs, steps, word};
use super::table::cell;
use crate::dungeon::chance::route::Route;
use crate::dungeon::replay::Replay;
use crate::dungeon::rules::{Illegal, directions};
use crate::dungeon::{Answer, Moves, Solution};
use crate::outcome::{Insight, Spot};
use crate::report::lints::doubt_in_words;
use crate::row::{Row, Status};
use crate::words::{clip, estimate, list, percent, share};

pub fn explain(row: &Row, answer @ Answer { level, solution, .. }: &Answer) -> String {
    let (path, tightest) = (answer.path(), answer.tightest_step());
    let mut sentences = vec![verdict(row, answer)];
    sentences.extend(row.available.map(|granted| format!("It grants {granted}{}.", difficulty(row))));
    sentences.extend(row.win_chance.map(|chance| {
        if row.is_chance_of_one_play() {
            format!(
                "The route below wins {} of runs. The level is too large to tell if a player can do better.",
                percent(chance)
            )
        } else {
            format!("The best player wins {} of runs.", percent(chance))
        }
    }));
    sentences.extend(match row.soft_lock.as_deref() {
        Some("no") => Some("No order of doors leaves a player stuck.".to_owned()),
        Some("unknown") => {
            Some("There are too many orders of doors to tell whether one leaves a player stuck.".to_owned())
        }
        _ => None,
    });
    let doubts = row.insights.iter().filter_map(doubt_in_words);
    sentences.extend(doubts.map(|doubt| format!("{}{}.", doubt[..1].to_uppercase(), &doubt[1..])));
    sentences.extend(row.insights.iter().flat_map(novice));
    sentences.extend(bottleneck(row));
    let letters: String = directions(level, path).map(|direction| direction.to_string()).take(401).collect();
    sentences.extend((!letters.is_empty()).then(|| format!("Path: {}", clip(&letters, 400))));
    let fatal =
        row.insights.iter().find_map(|it| if let Insight::SoftLock { doors } = it { doors.last() } else { None });
    let fatal = fatal.map(|door| level.map.cell_at(&door.cell));
    let mut blocks = vec![map::draw(level, &Marks::new(path, tightest.map(|step| path[step]), fatal))];
    blocks.extend(match *solution {
        Solution::Found { health, .. } if answer.is_gamble() => Route::new(level, path)
            .legs(health)
            .map(|all| format!("With {health} health:\n{}", legs(level, path, &all, tightest))),
        Solution::Found { health, .. } => {
            let run = Replay::new(level, Some(health), directions(level, path).collect());
            Some(steps(&run, tightest, level.moves == Moves::FourWay))
        }
        _ => None,
    });
    page(&sentences, &blocks)
}

fn verdict(row: &Row, answer: &Answer) -> String {
    let (label, wanted) = (row.label(), share(answer.level.confidence.0));
    let aim = if answer.is_gamble() { format!("win {wanted} of runs") } else { "reach the goal".to_owned() };
    match answer.solution {
        Solution::Found { health, bound, .. } if health == bound => format!("{label} needs {health} health to {aim}."),
        Solution::Found { health, bound, .. } if row.rests_on_one_play() => format!(
            "{label} needs {health} health to {aim} by the route below. It is too large for a proof: the least is {bound} to {health}."
        ),
        Solution::Found { health, bound, .. } => {
            format!("{label} can be won with {health} health. Time ran out: the least is {bound} to {health}.")
        }
        Solution::Unknown { bound } => {
            format!("{label} is unknown: {}. It needs at least {bound} health.", cell(row.message.as_ref()))
        }
        _ => format!("{label} is impossible: {}.", cell(row.message.as_ref())),
    }
}

fn novice(insight: &Insight) -> Vec<String> {
    let Insight::Novice { wins, margin, deaths, stuck } = insight else { return Vec::new() };
    let show = if *margin > 0.0 { estimate } else { percent };
    let within = if *margin > 0.0 { format!(", to within {:.0}%", (margin * 100.0).ceil()) } else { String::new() };
    let ends = |what: &str, place: &str, ends: &[(Spot, f64)]| {
        let all = show(ends.iter().map(|end| end.1).sum());
        let places = ends.iter().take(3).enumerate().filter(|(rank, (_, share))| *rank == 0 || *share >= 0.005);
        let rest = if places.clone().count() < ends.len() { ", and the rest elsewhere" } else { "" };
        let places = list(places.map(|(_, (spot, share))| format!("{} {place} {spot}", show(*share))));
        match ends {
            [] => None,
            [(spot, _)] => Some(format!("Of all novices {all} {what}, {place} {spot}.")),
            _ => Some(format!("Of all novices {all} {what}: {places}{rest}.")),
        }
    };
    let wins = format!("A novice wins {} of runs{within}.", show(*wins));
    [Some(wins), ends("die", "at", deaths), ends("get stuck", "after", stuck)].into_iter().flatten().collect()
}

/// `this_path` is the least health with which these same moves win.
pub fn replay(row: &Row, run: &Replay<'_>, this_path: Option<i64>) -> String {
    let (label, start, moves) = (row.label(), run.start, run.steps.len().saturating_sub(1));
    let (last, left) = run.steps.last().map_or((run.level.start, start), |step| (step.cell, step.health));
    let place = run.level.map.address(last);
    let mut sentences = vec![match (&run.illegal, run.directions.get(moves)) {
        (Some(illegal), Some(&direction)) if !run.steps.is_empty() => {
            format!("{label}: move {}, {} from {place:?}, is illegal: {}.", moves + 1, word(direction), rule(illegal))
        }
        (Some(illegal), _) => format!("{label}: entering the start is illegal: {}.", rule(illegal)),
        _ if left <= 0 => {
            format!("{label} is lost with {start} health: the hero dies at {place:?}, on move {moves}.")
        }
        _ if run.is_won() => format!("{label} is won with {start} health, and {left} is left at the goal."),
        _ => format!(
            "{label} is not won: the path ends at {place:?}, and the goal is {:?}.",
            run.level.map.address(run.level.goal)
        ),
    }];
    let optimum = if row.status == Status::Optimal { "The best path" } else { "The best path found" };
    sentences
        .extend(run.chance().map(|chance| format!("Under fair dice, this path wins {} of runs.", percent(chance))));
    sentences.push(match (this_path, row.required) {
        (_, Some(best)) if let Some(confidence @ ..1.0) = row.confidence.filter(|_| run.has_dice()) => {
            format!("The level needs {best} health to win {} of runs.", share(confidence))
        }
        (Some(needed), Some(best)) if needed > best => {
            format!("This path needs {needed} health. {optimum} needs {best}, which is {} less.", needed - best)
        }
        (Some(needed), Some(best)) if needed == best => {
            format!("This path needs {needed} health. {optimum} needs {best} too.")
        }
        (Some(needed), _) => format!("This path needs {needed} health, which is better than the search found in time."),
        (None, Some(best)) => format!("{optimum} needs {best} health."),
        (None, None) => format!("The level is {}: {}.", row.status, cell(row.message.as_ref())),
    });
    page(&sentences, &[steps(run, None, false)])
}

fn rule(illegal: &Illegal) -> String {
    match illegal {
        Illegal::Over => "entering the goal has ended the level".to_owned(),
        Illegal::Backwards => "moves = \"right-down\" allows only right and down".to_owned(),
        Illegal::OffTheMap => "it leads off the edge of the map".to_owned(),
        Illegal::Passage(0) => "there are no stairs and no portal here".to_owned(),
        Illegal::Passage(1) => "there is only one way through here: write T".to_owned(),
        Illegal::Passage(count) => format!("the portal leads to {count} cells: write T1 to T{count}"),
        Illegal::Wall => "that cell is a wall".to_owned(),
        Illegal::Locked(colour) => format!("that cell is a {colour} door, and the hero has no {colour} key"),
    }
}
