//! Joins the stairs and the portals of a drawing, lays its one-way floor, and stocks its shops.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::dungeon::{Cell, Map};
use crate::maps::{Drawing, Mark, MarkKind};
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::{list, quote};

/// A map with its stairs and portals joined. Every mode and variant of a level can share it.
#[derive(Debug)]
pub struct JoinedMap {
    pub map: Arc<Map>,
    pub marks: Vec<Mark>,
    /// Warnings on stairs and portals that lead nowhere, or the wrong way.
    pub warnings: Vec<Error>,
}

/// What joins cells.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Passage<'a> {
    /// The stairs between this floor and the one below.
    Stairs(usize),
    Portal(&'a str),
}

impl JoinedMap {
    pub fn new(Drawing { mut map, marks, .. }: Drawing) -> Result<Self> {
        let mut warnings = Vec::new();
        for (passage, ends) in passages(&map, &marks) {
            check_passage(&map, &passage, &ends)?;
            if let [only] = ends[..] {
                warnings.push(leads_nowhere(&map, only));
                continue;
            }
            let exits: Vec<_> = ends.iter().filter(|mark| matches!(mark.kind, MarkKind::PortalExit(_))).collect();
            if exits.len() == ends.len() {
                warnings.push(has_no_way_in(&map, ends[0]));
                continue;
            }
            map.exits_only.extend(exits.iter().map(|mark| mark.cell));
            let cells: Arc<[usize]> = ends.iter().map(|mark| mark.cell).collect();
            for &cell in cells.iter() {
                map.passages.insert(cell, cells.clone());
            }
        }
        lay_one_way_floor(&mut map, &marks)?;
        map.stock_shops();
        check_shops(&map)?;
        warnings.extend(Stairs { map: &map, marks: &marks }.swap_warnings());
        Ok(Self { map: Arc::new(map), marks, warnings })
    }
}

/// The ends of each passage, one for each cell. Stairs that lead out of the dungeon belong to none.
fn passages<'a>(map: &Map, marks: &'a [Mark]) -> BTreeMap<Passage<'a>, Vec<&'a Mark>> {
    let mut passages: BTreeMap<Passage<'_>, Vec<&Mark>> = BTreeMap::new();
    for mark in marks {
        let (floor, _) = map.floor_of(mark.cell);
        let passage = match &mark.kind {
            MarkKind::Portal(name) | MarkKind::PortalExit(name) => Passage::Portal(name),
            MarkKind::Up if floor + 1 < map.floors.len() => Passage::Stairs(floor + 1),
            MarkKind::Down if floor > 0 => Passage::Stairs(floor),
            _ => continue,
        };
        passages.entry(passage).or_default().push(mark);
    }
    for ends in passages.values_mut() {
        ends.sort_by_key(|mark| mark.cell);
        ends.dedup_by_key(|mark| mark.cell);
    }
    passages
}

fn check_passage(map: &Map, passage: &Passage<'_>, ends: &[&Mark]) -> Result<()> {
    if matches!(passage, Passage::Stairs(_))
        && let Some(pair) = ends.array_windows().find(|[a, b]| a.kind == b.kind)
    {
        let names = list(pair.map(|mark| mark.title(map)));
        let error = Error::invalid(format!("a floor has two staircases that lead the same way: {names}"));
        return Err(error.fix("keep one, and join the other with { portal = \"a name\" }"));
    }
    if ends.len() > Map::WIDEST_PORTAL {
        let cause = format!("the portal of {} is past the limit of {} cells", ends[0].title(map), Map::WIDEST_PORTAL);
        return Err(Error::invalid(cause).fix("use fewer"));
    }
    if let Some(mark) = ends.iter().find(|mark| map.cell(mark.cell) == Cell::Wall) {
        return Err(Error::invalid(format!("{} is in a wall", mark.title(map))).fix("move it onto the floor"));
    }
    if let Some(mark) = ends.iter().find(|mark| map.passages.contains_key(&mark.cell)) {
        let cause = format!("{} shares its cell with other stairs or another portal", mark.title(map));
        return Err(Error::invalid(cause).fix("move one of them"));
    }
    Ok(())
}

/// One-way floor that a wall has been drawn over is a wall.
fn lay_one_way_floor(map: &mut Map, marks: &[Mark]) -> Result<()> {
    for mark in marks {
        let MarkKind::OneWay(heading) = mark.kind else { continue };
        if map.cell(mark.cell) == Cell::Wall {
            continue;
        }
        let other = if map.passages.contains_key(&mark.cell) {
            "stairs or a portal"
        } else if map.one_ways.insert(mark.cell, heading).is_some_and(|other| other != heading) {
            "floor that leads another way"
        } else {
            continue;
        };
        return Err(Error::invalid(format!("{} shares its cell with {other}", mark.title(map))).fix("move one of them"));
    }
    Ok(())
}

fn check_shops(map: &Map) -> Result<()> {
    for &cell in map.stacked.keys() {
        if map.contents(cell).filter(|&content| map.is_shop(content)).count() > 1 {
            let error = Error::invalid(format!("cell {:?} has two shops", map.address(cell)));
            return Err(error.fix("move one of them, or list all the offers in one"));
        }
    }
    Ok(())
}

fn has_no_way_in(map: &Map, mark: &Mark) -> Error {
    let error = Error::invalid(format!("every cell of the portal of {} is only an exit", mark.title(map)));
    error.fix("remove `exit_only` from the cell that leads into it").linted(Lint::IgnoredInMap)
}

fn leads_nowhere(map: &Map, mark: &Mark) -> Error {
    let remedy = match &mark.kind {
        MarkKind::Portal(name) | MarkKind::PortalExit(name) => {
            format!("add another cell of the portal {}", quote(name))
        }
        MarkKind::Up => "mark a \"down\" on the next floor".to_owned(),
        _ => "mark an \"up\" on the floor before".to_owned(),
    };
    Error::invalid(format!("{} leads nowhere", mark.title(map))).fix(remedy).linted(Lint::IgnoredInMap)
}

/// The stairs of all floors, to check whether `up` and `down` were mixed up.
struct Stairs<'a> {
    map: &'a Map,
    marks: &'a [Mark],
}

impl Stairs<'_> {
    /// Stairs that lead out of the dungeon are fine as its entrance or exit, or where its floors are part of a taller
    /// tower. So they get a warning only if something else points to a swap too.
    fn swap_warnings(&self) -> Vec<Error> {
        let Some(top) = self.map.floors.len().checked_sub(1) else { return Vec::new() };
        let mut warnings = Vec::new();
        for (floor, outward, inward, what) in [
            (0, MarkKind::Down, MarkKind::Up, "down from the lowest floor, which has no stairs up"),
            (top, MarkKind::Up, MarkKind::Down, "up from the highest floor, which has no stairs down"),
        ] {
            if let Some(mark) = self.find(&outward, floor)
                && self.find(&inward, floor).is_none()
            {
                let cause = format!("{} leads {what}", mark.title(self.map));
                warnings.push(swap_warning(cause, "if it is not meant to join two floors, call it \"floor\""));
            }
        }
        if warnings.is_empty() && (0..top).all(|floor| self.line_up_only_if_swapped(floor)) {
            let cause = "each floor's stairs down, and not its stairs up, lie right below the next floor's stairs up";
            let otherwise = "if they are right, remove the stairs down from the lowest floor";
            warnings.push(swap_warning(cause.to_owned(), otherwise));
        }
        warnings
    }

    fn find(&self, kind: &MarkKind, floor: usize) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.kind == *kind && self.map.floor_of(mark.cell).0 == floor)
    }

    fn line_up_only_if_swapped(&self, floor: usize) -> bool {
        self.line_up(floor, &MarkKind::Down, &MarkKind::Up) && !self.line_up(floor, &MarkKind::Up, &MarkKind::Down)
    }

    /// Whether the `lower` stairs of a floor lie right below the `upper` stairs of the next.
    fn line_up(&self, floor: usize, lower: &MarkKind, upper: &MarkKind) -> bool {
        let Some(lower) = self.find(lower, floor) else { return false };
        let Some(upper) = self.find(upper, floor + 1) else { return false };
        self.map.address(lower.cell)[1..] == self.map.address(upper.cell)[1..]
    }
}

fn swap_warning(cause: String, otherwise: &str) -> Error {
    let remedy = format!("swap \"up\" and \"down\", or list the floors from the lowest up; {otherwise}");
    Error::invalid(cause).fix(remedy).linted(Lint::SwappedStairs)
}
