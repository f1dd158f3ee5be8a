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
    /// On stairs and portals that lead nowhere.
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
        Ok(Self { map: Arc::new(map), marks, warnings })
    }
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
