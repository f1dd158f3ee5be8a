//! A dungeon level, cell by cell.

use super::map::{self, describe};
use super::page::{bottleneck, difficulty, page};
use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::dungeon::replay::Replay;
use crate::dungeon::rules::{Direction, Illegal, Step, directions};
use crate::dungeon::{Answer, Solution};
use crate::row::{Row, Status};
use crate::words::clip;

fn word(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "up",
        Direction::Down => "down",
        Direction::Left => "left",
        Direction::Right => "right",
    }
}

pub fn explain(row: &Row, answer @ Answer { level, solution }: &Answer) -> String {
    let label = row.label();
    let (health, bound, path) = match solution {
        Solution::Found { health, bound, path } => (*health, *bound, path),
        Solution::Impossible(why) => {
            return page(&[format!("{label} is impossible: {why}.")], &[map::draw(level, &[], None)]);
        }
        Solution::Unknown { bound } => {
            let sentence = format!(
                "{label} is unknown: time ran out before any way to win was found. It needs at least {bound} health."
            );
            return page(&[sentence], &[map::draw(level, &[], None)]);
        }
    };
    let mut sentences = vec![if health == bound {
        format!("{label} needs {health} health to reach the goal.")
    } else {
        format!("{label} can be won with {health} health. Time ran out: the least is {bound} to {health}.")
    }];
    sentences.extend(row.available.map(|granted| format!("It grants {granted}{}.", difficulty(row))));
    sentences.extend(bottleneck(row));
    let (run, tightest) = (Replay::new(level, Some(health), directions(level, path).collect()), answer.tightest_step());
    let letters: String =
        run.directions.iter().map(|&direction| word(direction)[..1].to_uppercase()).take(401).collect();
    sentences.extend((!letters.is_empty()).then(|| format!("Path: {}", clip(&letters, 400))));
    page(&sentences, &[map::draw(level, path, tightest.map(|step| path[step])), steps(&run, tightest)])
}

/// `this_path` is the least health with which these same moves win.
pub fn replay(row: &Row, run: &Replay<'_>, this_path: Option<i64>) -> String {
    let (label, start, moves) = (row.label(), run.start, run.steps.len().saturating_sub(1));
    let last =
        run.steps.last().copied().unwrap_or(Step { cell: run.level.start, acted: 0, lowest: start, health: start });
    let place = run.level.map.position(last.cell);
    let mut sentences = vec![match (&run.illegal, run.directions.get(moves)) {
        (Some(illegal), Some(&direction)) if !run.steps.is_empty() => {
            format!("{label}: move {}, {} from {place:?}, is illegal: {}.", moves + 1, word(direction), rule(illegal))
        }
        (Some(illegal), _) => format!("{label}: entering the start is illegal: {}.", rule(illegal)),
        _ if last.health <= 0 => {
            format!("{label} is lost with {start} health: the hero dies at {place:?}, on move {moves}.")
        }
        _ if run.is_won() => format!("{label} is won with {start} health, and {} is left at the goal.", last.health),
        _ => format!(
            "{label} is not won: the path ends at {place:?}, and the goal is {:?}.",
            run.level.map.position(run.level.goal)
        ),
    }];
    let optimum = if row.status == Status::Optimal { "The best path" } else { "The best path found" };
    sentences.push(match (this_path, row.required) {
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
    page(&sentences, &[steps(run, None)])
}

fn rule(illegal: &Illegal) -> String {
    match illegal {
        Illegal::Over => "entering the goal has ended the level".to_owned(),
        Illegal::Backwards => "moves = \"right-down\" allows only right and down".to_owned(),
        Illegal::OffTheMap => "it leads off the edge of the map".to_owned(),
        Illegal::Wall => "that cell is a wall".to_owned(),
        Illegal::Locked(colour) => format!("that cell is a {colour} door, and the hero has no {colour} key"),
    }
}

fn steps(run: &Replay<'_>, tightest: Option<usize>) -> String {
    let level = run.level;
    let mut table = Table::new([
        ("step", Right),
        ("move", Left),
        ("cell", Left),
        ("meets", Left),
        ("change", Right),
        ("health", Right),
        ("", Left),
    ]);
    let cells = |index: usize, step: &Step| {
        let features = step.met(&level.map).filter_map(|content| level.map.feature_of(content));
        let meets: Vec<String> = features.map(describe).collect();
        let changes = step.met(&level.map).map(|content| level.change_of(content)).filter(|&change| change != 0);
        let changes: Vec<String> = changes.map(|change| format!("{change:+}")).collect();
        let note = match step.health {
            ..=0 => "dead",
            _ if tightest == Some(index) => "< tightest",
            _ if step.cell == level.goal => "goal",
            _ => "",
        };
        vec![
            index.to_string(),
            index.checked_sub(1).map_or("start", |before| word(run.directions[before])).to_owned(),
            format!("{:?}", level.map.position(step.cell)),
            meets.join(", "),
            changes.join(" "),
            step.health.to_string(),
            note.to_owned(),
        ]
    };
    // In a long walk the cells that act are the story.
    let events: Vec<usize> =
        run.steps.iter().enumerate().filter(|(_, step)| step.acted != 0).map(|(index, _)| index).collect();
    if run.steps.len() > 64 && events.len() * 2 < run.steps.len() {
        let mut shown = [&[0][..], &events, &[run.steps.len() - 1]].concat();
        shown.dedup();
        let mark = shown.iter().position(|&index| Some(index) == tightest);
        table.push_steps(shown.iter(), shown.len(), mark.as_slice(), |_, &index| cells(index, &run.steps[index]));
        return table.render() + "Steps onto cells that do nothing are left out.\n";
    }
    table.push_steps(run.steps.iter(), run.steps.len(), tightest.as_slice(), cells);
    table.render()
}
