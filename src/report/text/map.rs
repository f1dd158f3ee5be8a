//! A dungeon drawn in characters, floor by floor, with a path on it.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use indexmap::IndexMap;

use super::style::{GREEN, RED};
use crate::dungeon::{Action, Cell, Dungeon, Feature, Floor};
use crate::hero::foes::Strength;
use crate::words::{count, gains, list, shown};

const MOST_ROWS: usize = 48;
const MOST_CHARACTERS: usize = 160;
/// The rows and the columns of the largest floor that is drawn whole, at one character a cell.
const LONGEST_SIDE: usize = 200;
const MOST_FLOORS: usize = 60;

const MEANINGS: [(char, &str); 13] = [
    ('S', "start"),
    ('G', "goal"),
    ('#', "wall"),
    ('k', "key"),
    ('D', "door"),
    ('T', "stairs or portal"),
    ('g', "gain"),
    ('X', "unbeatable"),
    ('-', "hurts"),
    ('+', "heals"),
    ('*', "path"),
    ('!', "tightest"),
    ('?', "fatal door"),
];

/// The cells that stand out.
pub struct Marks {
    walked: HashSet<usize>,
    tightest: Option<usize>,
    fatal: Option<usize>,
}

impl Marks {
    pub fn new(path: &[usize], tightest: Option<usize>, fatal: Option<usize>) -> Self {
        Self { walked: path.iter().copied().collect(), tightest, fatal }
    }

    fn alarm(&self, cell: usize) -> Option<char> {
        [(self.fatal, '?'), (self.tightest, '!')].into_iter().find(|(at, _)| *at == Some(cell)).map(|(_, mark)| mark)
    }
}

/// The map, and the named things on it.
pub fn draw(level: &Dungeon, marks: &Marks) -> String {
    let (floors, mut lines, mut notes) = (level.map.storeys(), Vec::new(), Vec::new());
    let mut sketch = Sketch { level, marks, used: BTreeSet::new() };
    for (number, &floor) in floors.iter().enumerate().take(MOST_FLOORS) {
        lines.extend((floors.len() > 1).then(|| format!("{}Floor {number}", if number > 0 { "\n" } else { "" })));
        let (rows, columns) = sketch.window(floor);
        let is_whole = rows.len() * columns.len() == floor.rows * floor.columns;
        if !is_whole && floor.rows.max(floor.columns) <= LONGEST_SIDE && level.map.cells.contains(&Cell::Wall.pack()) {
            lines.extend(sketch.in_outline(floor));
            continue;
        }
        let corners = [[rows.start, columns.start], [rows.end - 1, columns.end - 1]];
        let [first, last] = corners.map(|[row, column]| level.map.address(row * level.map.columns + column));
        notes
            .extend((!is_whole).then(|| format!("Cells {first:?} to {last:?} of {} × {}.", floor.rows, floor.columns)));
        lines.extend(sketch.in_detail(rows, &columns));
    }
    let meanings = MEANINGS.iter().filter(|(mark, _)| sketch.used.contains(mark));
    lines.push(meanings.map(|(mark, meaning)| format!("{mark} {meaning}")).collect::<Vec<_>>().join("   "));
    notes.extend(
        (floors.len() > MOST_FLOORS)
            .then(|| format!("{} left out.", count(floors.len() - MOST_FLOORS, "floor is", "floors are"))),
    );
    notes.extend((!level.foes.gains.is_empty()).then(|| "Fights are drawn as they go before any gain.".to_owned()));
    lines.into_iter().chain(notes).chain(things(level)).map(|line| line + "\n").collect()
}

pub fn describe(feature: &Feature) -> String {
    let drops = feature.drops.iter().map(|colour| format!("drops a {colour} key"));
    let does = match &feature.action {
        Action::Effect(effect) => Some(effect.to_string()),
        Action::Gain(gain) => Some(gains(gain)),
        Action::MasterKey(_) => Some("kept".to_owned()),
        Action::Fight(fighter) => {
            fighter.stats.iter().map(|(stat, value)| format!("{stat} {value}")).reduce(|a, b| a + ", " + &b)
        }
        Action::Key(_) | Action::Door(_) => None,
    };
    let details = does.into_iter().chain(drops).reduce(|all, next| all + ", " + &next);
    feature.title() + &details.map(|details| format!(" ({details})")).unwrap_or_default()
}

/// How many there are of each named thing, so that one that the legend missed is seen to be missing.
fn things(level: &Dungeon) -> Option<String> {
    let (map, mut counts) = (&level.map, IndexMap::<String, usize>::new());
    map.features.first()?;
    for (feature, count) in map.census() {
        *counts.entry(shown(&describe(feature))).or_default() += count;
    }
    let contents = (0..map.cells.len()).flat_map(|cell| map.contents(cell));
    let amounts = contents.filter(|content| matches!(content, Cell::Amount(amount) if *amount != 0)).count();
    counts.extend((amounts > 0).then(|| ("plain amount".to_owned(), amounts)));
    (!counts.is_empty())
        .then(|| format!("On the map: {}.", list(counts.iter().map(|(thing, count)| format!("{count} × {thing}")))))
}

struct Sketch<'a> {
    level: &'a Dungeon,
    marks: &'a Marks,
    /// The characters that the key must explain.
    used: BTreeSet<char>,
}

impl Sketch<'_> {
    /// The rows and columns of a floor that fit with their amounts: those round the cell that matters most.
    fn window(&self, floor: Floor) -> (Range<usize>, Range<usize>) {
        let map = &self.level.map;
        let mut cells = [self.marks.fatal, self.marks.tightest, Some(self.level.start)].into_iter().flatten();
        let [row, column] =
            cells.find(|&cell| map.floor_of(cell).1 == floor).map_or([floor.top, 0], |cell| map.position(cell));
        let around = |middle: usize, length: usize, total: usize| {
            let start = middle.saturating_sub(length / 2).min(total.saturating_sub(length));
            start..total.min(start + length)
        };
        let rows = around(row - floor.top, MOST_ROWS, floor.rows);
        let rows = floor.top + rows.start..floor.top + rows.end;
        let fitting = MOST_CHARACTERS / (self.width(&rows, &around(column, MOST_CHARACTERS / 2, floor.columns)) + 1);
        (rows, around(column, fitting.max(1), floor.columns))
    }

    fn width(&self, rows: &Range<usize>, columns: &Range<usize>) -> usize {
        let cells =
            rows.clone().flat_map(|row| columns.clone().map(move |column| row * self.level.map.columns + column));
        cells.map(|cell| symbol(self.level, cell).len()).max().unwrap_or(1)
    }

    /// One character for each cell.
    fn in_outline(&mut self, floor: Floor) -> Vec<String> {
        let (level, marks) = (self.level, self.marks);
        let mut drawn = |cell: usize| {
            let mark = match (symbol(level, cell).chars().next().unwrap_or('.'), marks.alarm(cell)) {
                (end @ ('S' | 'G'), _) => end,
                (_, Some(alarm)) => alarm,
                ('.', _) if marks.walked.contains(&cell) => '*',
                (mark, _) => mark,
            };
            self.used.insert(mark);
            match mark {
                '!' | '?' => format!("{RED}{mark}{RED:#}"),
                _ if marks.walked.contains(&cell) => format!("{GREEN}{mark}{GREEN:#}"),
                _ => mark.to_string(),
            }
        };
        let row = |row: usize| (0..floor.columns).map(|column| drawn(row * level.map.columns + column)).collect();
        (floor.top..floor.top + floor.rows).map(row).collect()
    }

    /// Each cell with its amounts.
    fn in_detail(&mut self, rows: Range<usize>, columns: &Range<usize>) -> Vec<String> {
        let (level, marks, width) = (self.level, self.marks, self.width(&rows, columns));
        let mut drawn = |cell: usize| {
            let (symbol, is_walked) = (symbol(level, cell), marks.walked.contains(&cell));
            self.used.extend(
                symbol
                    .chars()
                    .filter(|&c| c != '-' && c != '+')
                    .chain(marks.alarm(cell))
                    .chain(is_walked.then_some('*')),
            );
            match marks.alarm(cell) {
                Some(alarm) => format!("{RED}{symbol:>width$}{alarm}{RED:#}"),
                None if is_walked && symbol == "." => format!("{GREEN}{:>width$}{GREEN:#} ", "*"),
                None if is_walked => format!("{GREEN}{symbol:>width$}*{GREEN:#}"),
                None => format!("{symbol:>width$} "),
            }
        };
        let gap = if columns.len() * (width + 2) <= MOST_CHARACTERS / 2 { " " } else { "" };
        let row = |row: usize| {
            let cells: Vec<String> = columns.clone().map(|column| drawn(row * level.map.columns + column)).collect();
            cells.join(gap).trim_end().to_owned()
        };
        rows.map(row).collect()
    }
}

fn symbol(level: &Dungeon, cell: usize) -> String {
    let part = |content| match (level.map.action(content), level.change(content, Strength::default())) {
        (Some(Action::Key(_) | Action::MasterKey(_)), _) => "k".to_owned(),
        (Some(Action::Door(_)), _) => "D".to_owned(),
        (Some(Action::Gain(_)), _) => "g".to_owned(),
        (_, None) => "X".to_owned(),
        _ if content == Cell::Wall => "#".to_owned(),
        (Some(Action::Fight(_)), Some(0)) => "-0".to_owned(),
        (_, Some(0)) => String::new(),
        (_, Some(change)) => format!("{change:+}"),
    };
    let signs = [(cell == level.start, "S"), (cell == level.goal, "G"), (level.map.passages.contains_key(&cell), "T")];
    let signs = signs.into_iter().filter(|(is_here, _)| *is_here).map(|(_, sign)| sign.to_owned());
    let symbol: String = signs.chain(level.map.contents(cell).map(part)).collect();
    if symbol.is_empty() { ".".to_owned() } else { symbol }
}
