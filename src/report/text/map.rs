//! A dungeon drawn in characters, floor by floor, with a path on it.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use indexmap::IndexMap;

use super::layout::{GREEN, RED};
use crate::dungeon::{Action, Cell, Choice, Dungeon, Feature, Floor, Heading};
use crate::hero::foes::Strength;
use crate::support::words::{count, gains, list, printable, shown};

const MOST_ROWS: usize = 48;
const MOST_CHARACTERS: usize = 160;
/// The rows and the columns of the largest floor that is drawn whole, at one character a cell.
const LONGEST_SIDE: usize = 200;
const MOST_FLOORS: usize = 60;
const MOST_SHOPS: usize = 20;

const MEANINGS: [(char, &str); 19] = [
    ('S', "start"),
    ('G', "goal"),
    ('#', "wall"),
    ('k', "key"),
    ('D', "door"),
    ('T', "stairs or portal"),
    ('t', "portal's exit"),
    ('^', "only up"),
    ('v', "only down"),
    ('<', "only left"),
    ('>', "only right"),
    ('$', "shop"),
    ('g', "gain"),
    ('X', "unbeatable"),
    ('-', "hurts"),
    ('+', "heals"),
    ('*', "path"),
    ('!', "tightest"),
    ('?', "fatal"),
];

/// The cells that stand out.
pub struct Marks {
    walked: HashSet<usize>,
    tightest: Option<usize>,
    fatal: Option<Choice>,
}

impl Marks {
    pub fn new(path: &[usize], tightest: Option<usize>, fatal: Option<Choice>) -> Self {
        Self { walked: path.iter().copied().collect(), tightest, fatal }
    }

    fn fatal_cell(&self) -> Option<usize> {
        self.fatal.map(|fatal| fatal.cell)
    }

    /// The character that warns of a cell.
    fn alarm(&self, cell: usize) -> Option<char> {
        if self.fatal_cell() == Some(cell) {
            Some('?')
        } else if self.tightest == Some(cell) {
            Some('!')
        } else {
            None
        }
    }
}

/// The map, its key, and the named things on it.
pub fn draw(level: &Dungeon, marks: &Marks) -> String {
    let floors = level.map.storeys();
    let mut sketch = Sketch { level, marks, used: BTreeSet::new(), notes: Vec::new() };
    let mut lines = Vec::new();
    for (number, &floor) in floors.iter().enumerate().take(MOST_FLOORS) {
        if number > 0 {
            lines.push(String::new());
        }
        if floors.len() > 1 {
            lines.push(format!("Floor {number}"));
        }
        lines.extend(sketch.floor(floor));
    }
    lines.push(sketch.key());
    lines.extend(sketch.notes);
    if floors.len() > MOST_FLOORS {
        lines.push(format!("{} left out.", count(floors.len() - MOST_FLOORS, "floor is", "floors are")));
    }
    if !level.foes.gains.is_empty() {
        lines.push("Fights are drawn as they go before any gain.".to_owned());
    }
    lines.extend(things(level));
    lines.extend(shops(level));
    lines.join("\n") + "\n"
}

/// A thing's name, and what it does.
pub fn describe(feature: &Feature) -> String {
    let mut details = Vec::new();
    match &feature.action {
        Action::Effect(effect) => details.push(effect.to_string()),
        Action::Gain(gain) => details.push(gains(gain)),
        Action::MasterKey(_) => details.push("kept".to_owned()),
        Action::Fight(fighter) => details.extend(fighter.stats.iter().map(|(stat, value)| format!("{stat} {value}"))),
        Action::Door(_) if feature.count > 1 => details.push(format!("takes {}", feature.count)),
        Action::Key(_) | Action::Door(_) | Action::Shop(_) => {}
    }
    for (colour, count) in &feature.drops {
        details.push(if *count == 1 { format!("drops a {colour} key") } else { format!("drops {count} {colour}") });
    }
    if details.is_empty() { feature.title() } else { format!("{} ({})", feature.title(), details.join(", ")) }
}

/// A line for each sort of shop, with its offers as a path buys them.
fn shops(level: &Dungeon) -> Vec<String> {
    let map = &level.map;
    let mut cells = IndexMap::<usize, Vec<String>>::new();
    if !level.prices.is_empty() {
        for cell in 0..map.cells.len() {
            if let Some(shop) = map.shop_at(cell) {
                cells.entry(shop).or_default().push(format!("{:?}", map.address(cell)));
            }
        }
    }
    let line = |(&shop, cells): (&usize, &Vec<String>)| {
        format!("The shop at {} sells {}.", list(cells), printable(&map.features[shop].price_list()))
    };
    cells.iter().take(MOST_SHOPS).map(line).collect()
}

/// How many there are of each named thing, so that a designer can see if the legend missed one.
fn things(level: &Dungeon) -> Option<String> {
    let map = &level.map;
    if map.features.is_empty() {
        return None;
    }
    let mut counts = IndexMap::<String, usize>::new();
    for (feature, count) in map.census() {
        *counts.entry(shown(&describe(feature))).or_default() += count;
    }
    let contents = (0..map.cells.len()).flat_map(|cell| map.contents(cell));
    let amounts = contents.filter(|content| matches!(content, Cell::Amount(amount) if *amount != 0)).count();
    if amounts > 0 {
        counts.insert("plain amount".to_owned(), amounts);
    }
    if counts.is_empty() {
        return None;
    }
    Some(format!("On the map: {}.", list(counts.iter().map(|(thing, count)| format!("{count} × {thing}")))))
}

struct Sketch<'a> {
    level: &'a Dungeon,
    marks: &'a Marks,
    /// The characters that the key must explain.
    used: BTreeSet<char>,
    /// What is to be said under the map.
    notes: Vec<String>,
}

impl Sketch<'_> {
    /// A floor is drawn with its amounts if they fit. Otherwise a maze is drawn whole without them, and any other floor
    /// in part.
    fn floor(&mut self, floor: Floor) -> Vec<String> {
        let map = &self.level.map;
        let (rows, columns) = self.window(floor);
        if rows.len() * columns.len() < floor.rows * floor.columns {
            if floor.rows.max(floor.columns) <= LONGEST_SIDE && map.cells.contains(&Cell::Wall.pack()) {
                return self.in_outline(floor);
            }
            let first = map.address(rows.start * map.columns + columns.start);
            let last = map.address((rows.end - 1) * map.columns + columns.end - 1);
            self.notes.push(format!("Cells {first:?} to {last:?} of {} × {}.", floor.rows, floor.columns));
        }
        self.in_detail(rows, &columns)
    }

    /// What each character that was drawn means.
    fn key(&self) -> String {
        let meanings = MEANINGS.iter().filter(|(mark, _)| self.used.contains(mark));
        let explain = |&(mark, meaning): &(char, &str)| match self.marks.fatal {
            Some(fatal) if mark == '?' => format!("{mark} {meaning} {}", fatal.kind.noun()),
            _ => format!("{mark} {meaning}"),
        };
        meanings.map(explain).collect::<Vec<_>>().join("   ")
    }

    /// The rows and columns of a floor that fit with their amounts: those round the cell that matters most.
    fn window(&self, floor: Floor) -> (Range<usize>, Range<usize>) {
        let map = &self.level.map;
        let mut by_importance =
            [self.marks.fatal_cell(), self.marks.tightest, Some(self.level.start)].into_iter().flatten();
        let [row, column] = match by_importance.find(|&cell| map.floor_of(cell).1 == floor) {
            Some(cell) => map.position(cell),
            None => [floor.top, 0],
        };
        let rows = around(row - floor.top, MOST_ROWS, floor.rows);
        let rows = floor.top + rows.start..floor.top + rows.end;
        let cell_width = self.width(&rows, &around(column, MOST_CHARACTERS / 2, floor.columns));
        let fitting = MOST_CHARACTERS / (cell_width + 1);
        (rows, around(column, fitting.max(1), floor.columns))
    }

    /// The length of the longest symbol in these rows and columns.
    fn width(&self, rows: &Range<usize>, columns: &Range<usize>) -> usize {
        let mut width = 1;
        for row in rows.clone() {
            for column in columns.clone() {
                width = width.max(symbol(self.level, row * self.level.map.columns + column).len());
            }
        }
        width
    }

    /// One character for each cell.
    fn in_outline(&mut self, floor: Floor) -> Vec<String> {
        let mut lines = Vec::new();
        for row in floor.top..floor.top + floor.rows {
            let first = row * self.level.map.columns;
            lines.push((0..floor.columns).map(|column| self.outline_cell(first + column)).collect());
        }
        lines
    }

    fn outline_cell(&mut self, cell: usize) -> String {
        let is_walked = self.marks.walked.contains(&cell);
        let mark = match (symbol(self.level, cell).chars().next().unwrap_or('.'), self.marks.alarm(cell)) {
            (end @ ('S' | 'G'), _) => end,
            (_, Some(alarm)) => alarm,
            ('.', _) if is_walked => '*',
            (mark, _) => mark,
        };
        self.used.insert(mark);
        match mark {
            '!' | '?' => format!("{RED}{mark}{RED:#}"),
            _ if is_walked => format!("{GREEN}{mark}{GREEN:#}"),
            _ => mark.to_string(),
        }
    }

    /// Each cell with its amounts.
    fn in_detail(&mut self, rows: Range<usize>, columns: &Range<usize>) -> Vec<String> {
        let width = self.width(&rows, columns);
        let gap = if columns.len() * (width + 2) <= MOST_CHARACTERS / 2 { " " } else { "" };
        let mut lines = Vec::new();
        for row in rows {
            let first = row * self.level.map.columns;
            let cells: Vec<String> = columns.clone().map(|column| self.detailed_cell(first + column, width)).collect();
            lines.push(cells.join(gap).trim_end().to_owned());
        }
        lines
    }

    fn detailed_cell(&mut self, cell: usize, width: usize) -> String {
        let symbol = symbol(self.level, cell);
        let alarm = self.marks.alarm(cell);
        let is_walked = self.marks.walked.contains(&cell);
        // The sign of a number needs no explaining.
        self.used.extend(symbol.chars().filter(|&c| c != '-' && c != '+'));
        self.used.extend(alarm);
        if is_walked {
            self.used.insert('*');
        }
        match alarm {
            Some(alarm) => format!("{RED}{symbol:>width$}{alarm}{RED:#}"),
            None if is_walked && symbol == "." => format!("{GREEN}{:>width$}{GREEN:#} ", "*"),
            None if is_walked => format!("{GREEN}{symbol:>width$}*{GREEN:#}"),
            None => format!("{symbol:>width$} "),
        }
    }
}

/// Up to `length` places round `middle`, within `0..total`.
fn around(middle: usize, length: usize, total: usize) -> Range<usize> {
    let start = middle.saturating_sub(length / 2).min(total.saturating_sub(length));
    start..total.min(start + length)
}

/// All that a cell holds, such as `S-3`, or `.` if it is empty.
fn symbol(level: &Dungeon, cell: usize) -> String {
    let mut symbol = String::new();
    if cell == level.start {
        symbol.push('S');
    }
    if level.is_goal(cell) {
        symbol.push('G');
    }
    if level.map.passages.contains_key(&cell) {
        symbol.push(if level.map.exits_only.contains(&cell) { 't' } else { 'T' });
    }
    symbol.extend(level.map.one_ways.get(&cell).map(|heading| match heading {
        Heading::Up => '^',
        Heading::Down => 'v',
        Heading::Left => '<',
        Heading::Right => '>',
    }));
    for content in level.map.contents(cell) {
        symbol += &content_symbol(level, content);
    }
    if symbol.is_empty() { ".".to_owned() } else { symbol }
}

fn content_symbol(level: &Dungeon, content: Cell) -> String {
    match (level.map.action(content), level.change(content, Strength::default())) {
        (Some(Action::Key(_) | Action::MasterKey(_)), _) => "k".to_owned(),
        (Some(Action::Door(_)), _) => "D".to_owned(),
        (Some(Action::Gain(_)), _) => "g".to_owned(),
        (Some(Action::Shop(_)), _) => "$".to_owned(),
        (_, None) => "X".to_owned(),
        _ if content == Cell::Wall => "#".to_owned(),
        (Some(Action::Fight(_)), Some(0)) => "-0".to_owned(),
        (_, Some(0)) => String::new(),
        (_, Some(change)) => format!("{change:+}"),
    }
}
