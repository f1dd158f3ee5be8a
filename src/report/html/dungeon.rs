//! The picture of a dungeon: its map, with the path.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use maud::{Markup, html};

use crate::dungeon::{Action, Answer, Cell, Dungeon};
use crate::words::{gains, shown};

/// A larger map is drawn in square blocks of cells.
const MOST_BLOCKS: usize = 100;
/// Up to this many rows and columns, cells show their numbers.
const NUMBERED: usize = 24;
const MOST_LOCKS: usize = 150;
const MOST_TURNS: usize = 3000;
/// Units of the drawing to a block.
const UNIT: usize = 10;

/// The map, cut into blocks of `side` × `side` cells.
struct Blocks<'a> {
    level: &'a Dungeon,
    side: usize,
    rows: usize,
    columns: usize,
}

impl<'a> Blocks<'a> {
    fn new(level: &'a Dungeon) -> Self {
        let side = level.map.rows().max(level.map.columns).div_ceil(MOST_BLOCKS);
        Self { level, side, rows: level.map.rows().div_ceil(side), columns: level.map.columns.div_ceil(side) }
    }

    /// The middle of the block that holds a cell.
    fn centre(&self, cell: usize) -> (usize, usize) {
        let [row, column] = self.level.map.position(cell).map(|along| along / self.side * UNIT + UNIT / 2);
        (column, row)
    }

    /// Each block's mean change to health, or nothing where it is mostly wall.
    fn means(&self) -> Vec<Option<f64>> {
        let map = &self.level.map;
        let mut sums = vec![(0_i64, 0_u32, 0_u32); self.rows * self.columns];
        for row in 0..map.rows() {
            for (block, (sum, floors, walls)) in
                sums[row / self.side * self.columns..][..self.columns].iter_mut().enumerate()
            {
                for cell in (block * self.side..map.columns.min((block + 1) * self.side))
                    .map(|column| row * map.columns + column)
                {
                    *(if map.cell(cell) == Cell::Wall { &mut *walls } else { &mut *floors }) += 1;
                    *sum += self.level.first_change(cell).unwrap_or(0);
                }
            }
        }
        sums.into_iter().map(|(sum, floors, walls)| (floors >= walls).then(|| sum as f64 / f64::from(floors))).collect()
    }

    /// An outline for each colour's class, made of the runs of that colour in each row.
    fn fills(&self, means: &[Option<f64>]) -> BTreeMap<String, String> {
        let sizes = || means.iter().flatten().map(|mean| mean.abs());
        // Means of many cells lie close together, so there the shades span only what occurs.
        let (weakest, strongest) =
            (if self.side > 1 { sizes().fold(f64::MAX, f64::min) } else { 0.0 }, sizes().fold(0.0, f64::max));
        let shade = |mean: f64| ((mean.abs() - weakest) / (strongest - weakest) * 4.0).ceil().max(1.0);
        let class = |mean: &Option<f64>| match *mean {
            None => "wall".to_owned(),
            Some(0.0) => String::new(),
            Some(mean) => format!("{}{}", if mean < 0.0 { "d" } else { "h" }, shade(mean)),
        };
        let mut fills: BTreeMap<String, String> = BTreeMap::new();
        for (row, classes) in means.iter().map(class).collect::<Vec<_>>().chunks(self.columns).enumerate() {
            let mut column = 0;
            for run in classes.chunk_by(String::eq) {
                _ = write!(fills.entry(run[0].clone()).or_default(), "M{column} {row}h{0}v1h-{0}", run.len());
                column += run.len();
            }
        }
        fills.remove("");
        fills
    }

    /// The blocks in which the path starts, turns and ends.
    fn turns(&self, path: &[usize]) -> Vec<(usize, usize)> {
        let mut turns: Vec<(usize, usize)> = Vec::new();
        for point in path.iter().map(|&cell| self.centre(cell)) {
            let heading = |from: (usize, usize), to: (usize, usize)| (to.0.cmp(&from.0), to.1.cmp(&from.1));
            match turns[..] {
                [.., last] if last == point => {}
                [.., before, ref mut last] if heading(before, *last) == heading(*last, point) => *last = point,
                _ => turns.push(point),
            }
        }
        turns
    }
}

pub fn figure(answer @ Answer { level, .. }: &Answer) -> Markup {
    let (map, blocks) = (&level.map, Blocks::new(level));
    let (path, tightest) = (answer.path(), answer.tightest_step().map(|step| answer.path()[step]));
    let (fills, change) = (blocks.fills(&blocks.means()), |cell| level.first_change(cell).unwrap_or(0));
    // Stairs and portals break the line.
    let legs = path.chunk_by(|&from, &to| from.abs_diff(to) == 1 || from.abs_diff(to) == map.columns);
    let legs: Vec<Vec<(usize, usize)>> = legs.map(|leg| blocks.turns(leg)).collect();
    let turns: usize = legs.iter().map(Vec::len).sum();
    let line = |leg: &Vec<(usize, usize)>| {
        let shown = leg.iter().step_by(turns.div_ceil(MOST_TURNS).max(1)).chain(leg.last());
        shown.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    };
    let routes: Vec<String> = legs.iter().take(MOST_TURNS).map(line).collect();
    let lock = |cell| match map.feature(cell).map(|feature| (feature, &feature.action)) {
        Some((key, Action::Key(_) | Action::MasterKey(_))) => Some((cell, "K", key.title())),
        Some((door, Action::Door(_))) => Some((cell, "D", door.title())),
        Some((_, Action::Gain(gain))) => Some((cell, "B", gains(gain))),
        Some((enemy, _)) if level.first_change(cell).is_none() => {
            Some((cell, "X", format!("{}, unbeatable at first", enemy.name)))
        }
        _ => map.passages.contains_key(&cell).then(|| (cell, "T", "stairs or a portal".to_owned())),
    };
    let mut badges: Vec<_> = (0..map.cells.len()).filter_map(lock).take(MOST_LOCKS + 1).collect();
    let are_locks_cut = badges.drain(badges.len().min(MOST_LOCKS)..).count() > 0;
    let letters: BTreeSet<&str> = badges.iter().map(|badge| badge.1).collect();
    badges.extend([(level.start, "S", "start".to_owned()), (level.goal, "G", "goal".to_owned())]);
    let is_numbered = map.rows().max(map.columns) <= NUMBERED;
    // A disc under each number on the path keeps the line from crossing out its sign.
    let stops = path.iter().filter(|&&cell| is_numbered && change(cell) != 0).map(|&cell| blocks.centre(cell));
    let stops = stops.collect::<BTreeSet<_>>().iter().map(|(x, y)| format!("M{x} {y}h0")).collect::<Vec<_>>().concat();
    // Marks keep their size on the page however fine the blocks are.
    let scale = (blocks.rows.max(blocks.columns) as f64 / 30.0).max(1.0);
    let pixels = (520.0 / blocks.rows as f64).min(1040.0 / blocks.columns as f64).min(44.0) * blocks.columns as f64;
    let (width, height) = (blocks.columns * UNIT, blocks.rows * UNIT);
    html! { figure.map {
        @if map.floors.is_empty() {
            figcaption { "The map, " (map.rows()) " × " (map.columns) " cells" }
        } @else {
            figcaption { "The map's " (map.floors.len()) " floors, the first at the top" }
        }
        (legend(!path.is_empty(), &letters))
        svg viewBox=(format!("0 0 {width} {height}")) width=(format!("{pixels:.0}")) role="img" aria-label="The map with its path" {
            rect.floor width=(width) height=(height) {}
            g.cells transform=(format!("scale({UNIT})")) { @for (class, outline) in &fills { path class=(class) d=(outline) {} } }
            @for route in &routes {
                polyline.halo points=(route) stroke-width=(format!("{:.1}", 1.7 * scale)) {}
                polyline.route points=(route) stroke-width=(format!("{:.1}", 0.8 * scale)) {}
            }
            path.stop d=(stops) {}
            @if let Some(cell) = tightest {
                @let (x, y) = blocks.centre(cell);
                circle.tightest cx=(x) cy=(y) r=(format!("{:.1}", 4.7 * scale)) stroke-width=(format!("{:.1}", 0.9 * scale)) {
                    title { "the tightest cell, " (format!("{:?}", map.address(cell))) }
                }
            }
            @for cell in (0..map.cells.len()).take_while(|_| is_numbered).filter(|&cell| change(cell) != 0) {
                @let ((x, y), number) = (blocks.centre(cell), format!("{:+}", change(cell)));
                text x=(x) y=(y) textLength=[(number.len() > 4).then_some(9)] lengthAdjust=[(number.len() > 4).then_some("spacingAndGlyphs")] { (number) }
            }
            @for (cell, letter, title) in &badges {
                @let (x, y) = blocks.centre(*cell);
                @let corner = if is_numbered && change(*cell) != 0 { " translate(-3 -3) scale(.5)" } else { "" };
                g class={ "badge " (letter) } transform=(format!("translate({x} {y}) scale({scale:.2}){corner}")) {
                    title { (shown(title)) " at " (format!("{:?}", map.address(*cell))) }
                    @if *letter == "D" { rect x="-3.4" y="-3.4" width="6.8" height="6.8" {} } @else { circle r="3.4" {} }
                    text { (letter) }
                }
            }
        }
        @if blocks.side > 1 { p.note { "Thinned out: each square is the mean of " (blocks.side) " × " (blocks.side) " cells, shaded from the mildest to the strongest." } }
        @if turns > MOST_TURNS { p.note { "Some of the path's " (turns) " turns are left out." } }
        @if are_locks_cut { p.note { "Keys and doors past the first " (MOST_LOCKS) " are left out." } }
    } }
}

fn legend(has_path: bool, letters: &BTreeSet<&str>) -> Markup {
    let swatches = |classes: &[&str]| {
        html! { svg width=(classes.len() * 12) height="12" aria-hidden="true" {
            @for (at, class) in classes.iter().enumerate() { rect class=(class) x=(at * 12) width="12" height="12" {} }
        } }
    };
    html! { ul.legend {
        li { (swatches(&["d1", "d2", "d3", "d4"])) "damage" }
        li { (swatches(&["h1", "h2", "h3", "h4"])) "healing" }
        li { (swatches(&["wall"])) "wall" }
        @if has_path {
            li { svg width="26" height="12" aria-hidden="true" { path.route d="M0 6H26" stroke-width="3" {} } "best path" }
            li { svg width="14" height="14" aria-hidden="true" { circle.tightest cx="7" cy="7" r="5.5" stroke-width="2" {} } "tightest cell" }
        }
        li { "S start, G goal"
            @for (letter, meaning) in [("K", "key"), ("D", "door"), ("B", "bonus"), ("X", "unbeatable"), ("T", "stairs or portal")] {
                @if letters.contains(letter) { ", " (letter) " " (meaning) }
            }
        }
    } }
}
