//! A drawing with its stairs and portals joined, which every mode and variant of its level can share.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::map::{Drawing, Mark, Sign};
use crate::dungeon::{Cell, Map};
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::words::{list, quote};

#[derive(Debug)]
pub struct Plan {
    pub map: Arc<Map>,
    pub marks: Vec<Mark>,
    /// On stairs and portals that lead nowhere, or the wrong way.
    pub warnings: Vec<Error>,
}

/// What joins cells.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Passage<'a> {
    /// Between the floor below this one and this one.
    Stairs(usize),
    Portal(&'a str),
}

impl Plan {
    pub fn new(Drawing { mut map, marks, .. }: Drawing) -> Result<Self> {
        let mut passages: BTreeMap<Passage<'_>, Vec<&Mark>> = BTreeMap::new();
        for mark in &marks {
            let passage = match (&mark.sign, map.floor_of(mark.cell).0) {
                (Sign::Portal(name), _) => Passage::Portal(name),
                (Sign::Up, floor) if floor + 1 < map.floors.len() => Passage::Stairs(floor + 1),
                (Sign::Down, floor @ 1..) => Passage::Stairs(floor),
                _ => continue,
            };
            passages.entry(passage).or_default().push(mark);
        }
        let mut warnings = Vec::new();
        for (passage, mut ends) in passages {
            ends.sort_by_key(|mark| mark.cell);
            ends.dedup_by_key(|mark| mark.cell);
            check(&map, &passage, &ends)?;
            if let [only] = ends[..] {
                let remedy = match (passage, &only.sign) {
                    (Passage::Portal(name), _) => format!("add another cell of the portal {}", quote(name)),
                    (_, Sign::Up) => "mark a \"down\" on the next floor".to_owned(),
                    _ => "mark an \"up\" on the floor before".to_owned(),
                };
                let warning = Error::invalid(format!("{} leads nowhere", only.title(&map)));
                warnings.push(warning.fix(remedy).linted(Lint::IgnoredInMap));
            } else {
                let joined: Arc<[usize]> = ends.iter().map(|mark| mark.cell).collect();
                map.passages.extend(joined.iter().map(|&cell| (cell, joined.clone())));
            }
        }
        warnings.extend(swapped_stairs(&map, &marks));
        Ok(Self { map: Arc::new(map), marks, warnings })
    }
}

/// Warnings on stairs that lead out of the dungeon. Those are fine as its entrance or exit, or where its floors are part
/// of a taller tower, so this takes a second sign that `up` and `down` were mixed up.
fn swapped_stairs(map: &Map, marks: &[Mark]) -> Vec<Error> {
    let Some(top) = map.floors.len().checked_sub(1) else { return Vec::new() };
    let stairs = |sign: Sign, floor: usize| marks.iter().find(|it| it.sign == sign && map.floor_of(it.cell).0 == floor);
    let warning = |cause: String, remedy: &str| {
        let remedy = format!("swap \"up\" and \"down\", or list the floors from the lowest up; {remedy}");
        Error::invalid(cause).fix(remedy).linted(Lint::SwappedStairs)
    };
    let mut warnings = Vec::new();
    for (floor, outward, inward, what) in [
        (0, Sign::Down, Sign::Up, "down from the lowest floor, which has no stairs up"),
        (top, Sign::Up, Sign::Down, "up from the highest floor, which has no stairs down"),
    ] {
        if let (Some(mark), None) = (stairs(outward, floor), stairs(inward, floor)) {
            let cause = format!("{} leads {what}", mark.title(map));
            warnings.push(warning(cause, "if it is not meant to join two floors, call it \"floor\""));
        }
    }
    // Whether the stairs of this sign on a floor lie right below the opposite stairs on the next.
    let line_up = |lower: Sign, upper: Sign, floor: usize| match (stairs(lower, floor), stairs(upper, floor + 1)) {
        (Some(lower), Some(upper)) => map.address(lower.cell)[1..] == map.address(upper.cell)[1..],
        _ => false,
    };
    let fit_only_if_swapped = |floor| line_up(Sign::Down, Sign::Up, floor) && !line_up(Sign::Up, Sign::Down, floor);
    if warnings.is_empty() && (0..top).all(fit_only_if_swapped) {
        let cause = "each floor's stairs down, and not its stairs up, lie right below the next floor's stairs up";
        warnings.push(warning(cause.to_owned(), "if they are right, remove the stairs down from the lowest floor"));
    }
    warnings
}

fn check(map: &Map, passage: &Passage<'_>, ends: &[&Mark]) -> Result<()> {
    let refuse = |cause: String, remedy: &str| Err(Error::invalid(cause).fix(remedy));
    let twins = ends.array_windows().find(|[a, b]| a.sign == b.sign);
    if let (Passage::Stairs(_), Some(twins)) = (passage, twins) {
        let cause =
            format!("a floor has two staircases that lead the same way: {}", list(twins.map(|it| it.title(map))));
        refuse(cause, "keep one, and join the other with { portal = \"a name\" }")
    } else if ends.len() > Map::WIDEST_PORTAL {
        refuse(
            format!("the portal of {} is past the limit of {} cells", ends[0].title(map), Map::WIDEST_PORTAL),
            "use fewer",
        )
    } else if let Some(mark) = ends.iter().find(|mark| map.cell(mark.cell) == Cell::Wall) {
        refuse(format!("{} is in a wall", mark.title(map)), "move it onto the floor")
    } else if let Some(mark) = ends.iter().find(|mark| map.passages.contains_key(&mark.cell)) {
        refuse(format!("{} shares its cell with other stairs or another portal", mark.title(map)), "move one of them")
    } else {
        Ok(())
    }
}

impl Mark {
    pub fn title(&self, map: &Map) -> String {
        format!("{} at {:?}", self.name, map.address(self.cell))
    }
}
