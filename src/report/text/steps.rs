//! A walk through a dungeon, as a table.

use super::map::describe;
use super::table::Align::{Left, Right};
use super::table::Table;
use crate::dungeon::chance::route::Leg;
use crate::dungeon::replay::Replay;
use crate::dungeon::rules::{Direction, Step};
use crate::dungeon::{Cell, Dungeon};
use crate::words::percent;

pub fn word(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "up",
        Direction::Down => "down",
        Direction::Left => "left",
        Direction::Right => "right",
        Direction::Through(_) => "through",
    }
}

/// Every step; or, if `is_brief` or the walk is long, those at which something happens.
pub fn steps(run: &Replay<'_>, tightest: Option<usize>, is_brief: bool) -> String {
    let level = run.level;
    let events = (0..run.steps.len()).filter(|&index| run.steps[index].acted != 0 || is_jump(run, index));
    let mut shown: Vec<usize> = [0].into_iter().chain(events).chain(run.steps.len().checked_sub(1)).collect();
    shown.dedup();
    let is_long = run.steps.len() > 64 && shown.len() * 2 < run.steps.len();
    if !is_brief && !is_long {
        shown = (0..run.steps.len()).collect();
    }
    let titles = [
        ("step", Right),
        ("move", Left),
        ("cell", Left),
        ("meets", Left),
        ("change", Right),
        ("health", Right),
        ("", Left),
    ];
    let cells = |index: usize, step: &Step| {
        let features = step.met(level).filter_map(|(content, _)| level.map.feature_of(content)).map(describe);
        let meets: Vec<String> =
            is_jump(run, index).then(|| "stairs or portal".to_owned()).into_iter().chain(features).collect();
        let changes = step.met(level).map(|(_, change)| change).filter(|&change| change != Some(0));
        let changes: Vec<String> =
            changes.map(|change| change.map_or("unbeatable".to_owned(), |it| format!("{it:+}"))).collect();
        let note = match step.health {
            ..=0 => "dead",
            _ if tightest == Some(index) => "< tightest",
            _ if step.cell == level.goal => "goal",
            _ if is_brief && index == 0 => "start",
            _ => "",
        };
        vec![
            index.to_string(),
            if is_brief { "" } else { index.checked_sub(1).map_or("start", |before| word(run.directions[before])) }
                .to_owned(),
            format!("{:?}", level.map.address(step.cell)),
            meets.join(", "),
            changes.join(" "),
            step.health.to_string(),
            note.to_owned(),
        ]
    };
    let (mut table, mark) = (Table::new(titles), shown.iter().position(|&index| Some(index) == tightest));
    let marks: Vec<usize> =
        if is_brief && shown.len() <= MOST_TOLD { (0..shown.len()).collect() } else { Vec::from_iter(mark) };
    table.push_steps(shown.iter(), shown.len(), &marks, |_, &index| cells(index, &run.steps[index]));
    table.render() + if is_long && !is_brief { "Steps onto cells that do nothing are left out.\n" } else { "" }
}

/// A route with more things than this is told in part.
const MOST_TOLD: usize = 300;

fn is_jump(run: &Replay<'_>, index: usize) -> bool {
    index.checked_sub(1).is_some_and(|before| matches!(run.directions[before], Direction::Through(_)))
}

/// The things on a path under fair dice.
pub fn legs(level: &Dungeon, path: &[usize], legs: &[Leg], deadliest: Option<usize>) -> String {
    let titles =
        [("step", Right), ("cell", Left), ("meets", Left), ("change", Right), ("health", Right), ("runs end", Right)];
    let mut table = Table::new(titles);
    let marks = (0..legs.len()).filter(|&at| legs.len() <= MOST_TOLD || Some(legs[at].meeting.step) == deadliest);
    table.push_steps(
        legs.iter(),
        legs.len(),
        &marks.collect::<Vec<_>>(),
        |_, &Leg { meeting, damage, deaths, health }| {
            let is_amount = matches!(meeting.content, Cell::Amount(_));
            vec![
                meeting.step.to_string(),
                format!("{:?}", level.map.address(path[meeting.step])),
                level.map.feature_of(meeting.content).map(describe).unwrap_or_default(),
                if damage == 0.0 && !is_amount { String::new() } else { format!("{:+.1}", -damage) },
                format!("{health:.1}"),
                if deaths > 0.0 { percent(deaths) } else { String::new() },
            ]
        },
    );
    table.render() + "Changes and health are averages over the runs that keep to this route.\n"
}
