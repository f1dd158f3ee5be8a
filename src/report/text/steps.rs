//! A walk through a dungeon, as a table.

use super::layout::Align::{Left, Right};
use super::layout::{STEPS_IN_FULL, Table};
use super::map::describe;
use crate::dungeon::chance::route::Leg;
use crate::dungeon::moves::Direction;
use crate::dungeon::replay::Replay;
use crate::dungeon::{Cell, Dungeon};
use crate::support::words::percent;

/// A route with more things than this is told in part.
const MOST_TOLD: usize = 300;

/// Lists every step. If `is_brief`, or the walk is long, it lists only those at which something happens.
pub fn steps(run: &Replay<'_>, tightest: Option<usize>, is_brief: bool) -> String {
    let mut shown = eventful_steps(run);
    let is_long = run.steps.len() > STEPS_IN_FULL && shown.len() * 2 < run.steps.len();
    if !is_brief && !is_long {
        shown = (0..run.steps.len()).collect();
    }
    let mut table = Table::new([
        ("step", Right),
        ("move", Left),
        ("cell", Left),
        ("meets", Left),
        ("change", Right),
        ("health", Right),
        ("", Left),
    ]);
    let mut marks = Vec::new();
    if is_brief && shown.len() <= MOST_TOLD {
        marks.extend(0..shown.len());
    } else {
        marks.extend(shown.iter().position(|&index| Some(index) == tightest));
    }
    table.push_steps(shown.iter(), shown.len(), &marks, |_, &index| step_cells(run, index, tightest, is_brief));
    table.render() + if is_long && !is_brief { "Steps onto cells that do nothing are left out.\n" } else { "" }
}

/// The first step, the last, and those at which something happens.
fn eventful_steps(run: &Replay<'_>) -> Vec<usize> {
    let is_eventful = |&index: &usize| {
        let step = &run.steps[index];
        let does_something = step.acted != 0 || step.ware.is_some() || run.level.map.one_ways.contains_key(&step.cell);
        index == 0 || index + 1 == run.steps.len() || does_something || is_jump(run, index)
    };
    (0..run.steps.len()).filter(is_eventful).collect()
}

fn step_cells(run: &Replay<'_>, index: usize, tightest: Option<usize>, is_brief: bool) -> Vec<String> {
    let level = run.level;
    let step = &run.steps[index];
    let mut meets = Vec::new();
    let mut changes = Vec::new();
    if is_jump(run, index) {
        meets.push("stairs or portal".to_owned());
    }
    if step.ware.is_none() && level.map.one_ways.contains_key(&step.cell) {
        meets.push("one-way step".to_owned());
    }
    for (content, change) in step.met(level) {
        match level.map.feature_of(content) {
            Some(ware) if step.ware.is_some() => {
                meets.push(format!("{}: {}", run.directions[index - 1], ware.as_ware()));
            }
            feature => meets.extend(feature.map(describe)),
        }
        match change {
            Some(0) => {}
            Some(change) => changes.push(format!("{change:+}")),
            None => changes.push("unbeatable".to_owned()),
        }
    }
    let moved = match index {
        _ if is_brief => "",
        0 => "start",
        _ => run.directions[index - 1].word(),
    };
    let note = match step.health {
        ..=0 => "dead",
        _ if tightest == Some(index) => "< tightest",
        _ if level.is_goal(step.cell) => "goal",
        _ if is_brief && index == 0 => "start",
        _ => "",
    };
    vec![
        index.to_string(),
        moved.to_owned(),
        format!("{:?}", level.map.address(step.cell)),
        meets.join(", "),
        changes.join(" "),
        step.health.to_string(),
        note.to_owned(),
    ]
}

/// Whether a step goes by stairs or a portal.
fn is_jump(run: &Replay<'_>, index: usize) -> bool {
    index > 0 && matches!(run.directions[index - 1], Direction::Through(_))
}

/// The things on a path under fair dice.
pub fn legs(level: &Dungeon, path: &[usize], legs: &[Leg], deadliest: Option<usize>) -> String {
    let titles =
        [("step", Right), ("cell", Left), ("meets", Left), ("change", Right), ("health", Right), ("runs end", Right)];
    let mut table = Table::new(titles);
    let is_marked = |&index: &usize| legs.len() <= MOST_TOLD || Some(legs[index].meeting.step) == deadliest;
    let marks: Vec<usize> = (0..legs.len()).filter(is_marked).collect();
    table.push_steps(legs.iter(), legs.len(), &marks, |_, &Leg { meeting, damage, deaths, health }| {
        let is_amount = matches!(meeting.content, Cell::Amount(_));
        vec![
            meeting.step.to_string(),
            format!("{:?}", level.map.address(path[meeting.step])),
            level.map.feature_of(meeting.content).map(describe).unwrap_or_default(),
            if damage == 0.0 && !is_amount { String::new() } else { format!("{:+.1}", -damage) },
            format!("{health:.1}"),
            if deaths > 0.0 { percent(deaths) } else { String::new() },
        ]
    });
    table.render() + "Changes and health are averages over the runs that keep to this route.\n"
}
