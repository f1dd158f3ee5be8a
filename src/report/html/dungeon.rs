//! The picture of a dungeon: each floor, with the route, the fatal choice and where novices fail.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use indexmap::IndexSet;
use maud::{Markup, html};

use super::blocks::{Blocks, Centre, Ruler, UNIT};
use super::wording::stopped_note;
use crate::calibrate::figures::DungeonFigures;
use crate::dungeon::{Action, Aim, Cell, Choice, Dungeon, Heading, Moves, Path, meetings};
use crate::hero::foes::Strength;
use crate::support::words::{clip, estimate, gains, printable, shown};

/// Up to this many rows and columns, cells show their numbers.
const NUMBERED: usize = 24;
const MOST_FLOORS: usize = 24;
const MOST_BADGES: usize = 150;
const MOST_TURNS: usize = 3000;
/// The things on the route that are numbered.
const MOST_STOPS: usize = 99;
/// The places where novices fail that are marked.
const MOST_ENDINGS: usize = 6;
/// Characters in a tooltip, which may list all that a shop sells.
const LONGEST_TOOLTIP: usize = 400;

/// The colour of a key whose name starts with one of these words. Other keys take the colours that are left, in order.
const COLOURS: [(&str, &str); 12] = [
    ("yellow gold golden", "#f0e442"),
    ("blue", "#6db4f5"),
    ("red", "#f76d64"),
    ("green", "#5fcf80"),
    ("purple violet", "#c79bf2"),
    ("orange", "#ffa940"),
    ("pink magenta", "#ff9ed0"),
    ("cyan teal", "#62e0dc"),
    ("brass bronze copper brown", "#d0a065"),
    ("silver iron steel grey gray", "#bcc3cc"),
    ("white", "#ffffff"),
    ("black", "#80858f"),
];

/// What is drawn on the floors.
struct Marks<'a> {
    level: &'a Dungeon,
    path: &'a [usize],
    tightest: Option<usize>,
    fatal: Option<Choice>,
    /// The cells at which the route meets something, in order.
    stops: Vec<usize>,
    /// The share of novices who die or are stuck in a cell.
    endings: Vec<(usize, f64)>,
    colours: BTreeMap<&'a str, &'static str>,
}

struct Badge {
    cell: usize,
    letter: &'static str,
    title: String,
    colour: Option<&'static str>,
}

pub fn draw(figures: &DungeonFigures<'_>) -> Markup {
    if !figures.has_map {
        return stopped_note("the map");
    }
    let level = figures.level;
    let marks = Marks {
        level,
        path: figures.path,
        tightest: figures.tightest,
        fatal: figures.fatal,
        stops: stops(level, figures.path),
        endings: commonest(&figures.novice_endings),
        colours: colours(level),
    };
    let floors = level.map.storeys();
    let mut letters = BTreeSet::new();
    let mut drawn = Vec::new();
    for &floor in floors.iter().take(MOST_FLOORS) {
        drawn.push(FloorPicture::new(&marks, Blocks::new(level, floor)).render(&mut letters));
    }
    html! { div.map {
        (marks.legend(&letters))
        div.floors { @for ((number, floor), drawn) in floors.iter().enumerate().zip(&drawn) { figure {
            figcaption {
                @if floors.len() > 1 { "Floor " (number) } @else { "The map" }
                ", " (floor.rows) " × " (floor.columns) " cells"
            }
            (drawn)
        } } }
        @if floors.len() > MOST_FLOORS { p.note { "Floors past the first " (MOST_FLOORS) " are left out." } }
        @if marks.stops.len() == MOST_STOPS { p.note { "The route's numbers stop at " (MOST_STOPS) "." } }
        @if figures.was_stopped { (stopped_note("some of the marks for the tightest cell, a fatal choice and novices")) }
    } }
}

/// The cells in which the most novices fail, with their shares.
fn commonest(endings: &BTreeMap<usize, f64>) -> Vec<(usize, f64)> {
    let mut endings: Vec<(usize, f64)> = endings.iter().map(|(&cell, &share)| (cell, share)).collect();
    endings.retain(|&(_, share)| share >= 0.01);
    endings.sort_by(|a, b| b.1.total_cmp(&a.1));
    endings.truncate(MOST_ENDINGS);
    endings
}

fn stops(level: &Dungeon, path: &Path) -> Vec<usize> {
    // A right-down route needs no numbers.
    if level.moves != Moves::FourWay {
        return Vec::new();
    }
    // One cell may hold many things, and a shop is numbered only as it is first met.
    let steps = meetings(level, path).map(|meeting| meeting.step).filter(|&step| !path.is_purchase(step));
    let steps: IndexSet<usize> = steps.take(32 * MOST_STOPS).collect();
    steps.into_iter().take(MOST_STOPS).map(|step| path[step]).collect()
}

fn without_purchases(cells: &[usize]) -> Vec<usize> {
    let mut cells = cells.to_vec();
    cells.dedup();
    cells
}

/// The name of the key that an action gives or takes.
fn key_name(action: &Action) -> Option<&str> {
    match action {
        Action::Key(name) | Action::MasterKey(name) | Action::Door(name) => Some(name),
        _ => None,
    }
}

fn named_colour(key: &str) -> Option<&'static str> {
    let key = key.to_lowercase();
    let (_, colour) = COLOURS.iter().find(|(words, _)| words.split(' ').any(|word| key.starts_with(word)))?;
    Some(colour)
}

/// The colour of each key, by its name.
fn colours(level: &Dungeon) -> BTreeMap<&str, &'static str> {
    let keys: IndexSet<&str> = level.map.features.iter().filter_map(|feature| key_name(&feature.action)).collect();
    let taken: Vec<&str> = keys.iter().filter_map(|key| named_colour(key)).collect();
    let mut spare = COLOURS.iter().map(|&(_, colour)| colour).filter(|colour| !taken.contains(colour)).cycle();
    let mut colours = BTreeMap::new();
    for key in keys {
        colours.insert(key, named_colour(key).or_else(|| spare.next()).unwrap_or(COLOURS[0].1));
    }
    colours
}

/// One floor, with its share of the marks.
struct FloorPicture<'a> {
    marks: &'a Marks<'a>,
    level: &'a Dungeon,
    blocks: Blocks<'a>,
    /// The factor that keeps marks at one size on the page, however fine the blocks are.
    scale: f64,
    /// What each cell does to health. It is empty where the floor is too large for numbers.
    amounts: BTreeMap<usize, i64>,
    /// The outlines of the objects that cover several cells.
    outlines: String,
}

impl<'a> FloorPicture<'a> {
    fn new(marks: &'a Marks<'a>, blocks: Blocks<'a>) -> Self {
        let longest = blocks.rows.max(blocks.columns);
        let scale = (longest as f64 / 30.0).max(1.0);
        let mut picture =
            Self { marks, level: marks.level, blocks, scale, amounts: BTreeMap::new(), outlines: String::new() };
        if longest <= NUMBERED {
            picture.amounts = picture.find_amounts();
            picture.outlines = picture.find_outlines();
        }
        picture
    }

    fn is_object(&self, content: Cell) -> bool {
        self.level.map.feature_of(content).is_some_and(|feature| feature.is_one_object)
    }

    /// An object of several cells acts once, so only its first cell gets its number.
    fn find_amounts(&self) -> BTreeMap<usize, i64> {
        let mut amounts = BTreeMap::new();
        let mut objects_seen = HashSet::new();
        for cell in self.blocks.cells() {
            let mut change = 0;
            for content in self.level.map.contents(cell) {
                if !self.is_object(content) || objects_seen.insert(content) {
                    change += self.level.change(content, Strength::default()).unwrap_or(0);
                }
            }
            if change != 0 {
                amounts.insert(cell, change);
            }
        }
        amounts
    }

    fn find_outlines(&self) -> String {
        let map = &self.level.map;
        let mut outlines = String::new();
        for cell in self.blocks.cells() {
            let Some(object) = map.contents(cell).find(|&content| self.is_object(content)) else { continue };
            let [row, column] = map.position(cell);
            let holds_it =
                |other: usize| other < map.cells.len() && map.contents(other).any(|content| content == object);
            // Each side of the cell, with whether the object goes on beyond it.
            let sides = [
                ("m-5-5h10", row > 0 && holds_it(cell - map.columns)),
                ("m-5 5h10", holds_it(cell + map.columns)),
                ("m-5-5v10", column > 0 && holds_it(cell - 1)),
                ("m5-5v10", column + 1 < map.columns && holds_it(cell + 1)),
            ];
            if sides.iter().all(|(_, goes_on)| !goes_on) {
                continue;
            }
            let (x, y) = self.blocks.centre(cell);
            for (side, goes_on) in sides {
                if !goes_on {
                    _ = write!(outlines, "M{x} {y}{side}");
                }
            }
        }
        outlines
    }

    /// The turns of each stretch of the route on this floor. Stairs and portals break the route.
    fn legs(&self) -> IndexSet<Vec<Centre>> {
        let is_one_step = |&from: &usize, &to: &usize| {
            let [from_row, from_column] = self.level.map.position(from);
            let [to_row, to_column] = self.level.map.position(to);
            let distance = from_row.abs_diff(to_row) + from_column.abs_diff(to_column);
            distance <= 1 && self.blocks.has(from) == self.blocks.has(to)
        };
        let legs = self.marks.path.chunk_by(is_one_step);
        legs.filter(|leg| self.blocks.has(leg[0])).map(|leg| self.blocks.turns(&without_purchases(leg))).collect()
    }

    /// An arrowhead near the start of each straight piece of the route.
    fn arrows(&self, legs: &IndexSet<Vec<Centre>>) -> String {
        let pieces: IndexSet<&[Centre; 2]> = legs.iter().flat_map(|leg| leg.array_windows()).collect();
        let mut arrows = String::new();
        for &&[from, to] in pieces.iter().step_by(pieces.len().div_ceil(MOST_BADGES).max(1)) {
            let dx = f64::from(to.0.cmp(&from.0) as i8);
            let dy = f64::from(to.1.cmp(&from.1) as i8);
            // The tip stops just short of the first cell's edge, so that the arrow of the way back stands apart.
            let x = from.0 as f64 + 4.8 * dx;
            let y = from.1 as f64 + 4.8 * dy;
            let corner = |side: f64| {
                let corner_x = x - self.scale * (2.0 * dx + 1.4 * side * dy);
                let corner_y = y - self.scale * (2.0 * dy - 1.4 * side * dx);
                format!("{corner_x:.1} {corner_y:.1}")
            };
            _ = write!(arrows, "M{x:.1} {y:.1}L{} {}z", corner(1.0), corner(-1.0));
        }
        arrows
    }

    fn route(&self, legs: &IndexSet<Vec<Centre>>, turns: usize) -> Markup {
        let stride = turns.div_ceil(MOST_TURNS).max(1);
        let mut lines = Vec::new();
        for leg in legs.iter().take(MOST_TURNS) {
            let points: Vec<String> =
                leg.iter().step_by(stride).chain(leg.last()).map(|(x, y)| format!("{x},{y}")).collect();
            lines.push(points.join(" "));
        }
        // A disc under each number on the path keeps the line from crossing out its sign.
        let numbered = self.marks.path.iter().filter(|cell| self.amounts.contains_key(cell));
        let centres: BTreeSet<Centre> = numbered.map(|&cell| self.blocks.centre(cell)).collect();
        let discs: Vec<String> = centres.iter().map(|(x, y)| format!("M{x} {y}h0")).collect();
        html! {
            @for line in &lines { polyline.halo points=(line) stroke-width=(format!("{:.1}", 1.7 * self.scale)) {} }
            @for line in &lines { polyline.route points=(line) stroke-width=(format!("{:.1}", 0.8 * self.scale)) {} }
            path.stop d=(discs.concat()) {}
            path.arrows d=(self.arrows(legs)) {}
        }
    }

    /// The transform that puts a mark on a cell.
    fn at(&self, cell: usize) -> String {
        let (x, y) = self.blocks.centre(cell);
        format!("translate({x} {y}) scale({:.2})", self.scale)
    }

    fn tooltip(&self, what: &str, cell: usize) -> Markup {
        html! { title { (clip(&printable(what), LONGEST_TOOLTIP)) " at " (format!("{:?}", self.level.map.address(cell))) } }
    }

    fn amount(&self, cell: usize, change: i64) -> Markup {
        let (x, y) = self.blocks.centre(cell);
        let number = format!("{change:+}");
        if number.len() > 4 {
            html! { text.amount x=(x) y=(y) textLength="9" lengthAdjust="spacingAndGlyphs" { (number) } }
        } else {
            html! { text.amount x=(x) y=(y) { (number) } }
        }
    }

    fn badge(&self, Badge { cell, letter, title, colour }: &Badge) -> Markup {
        let mut transform = self.at(*cell);
        if self.amounts.contains_key(cell) {
            // It shrinks into a corner, to leave room for the number.
            transform += " translate(-3 -3) scale(.5)";
        }
        html! { g.badge.lock[colour.is_some()] style=[colour.map(|colour| format!("fill:{colour}"))] transform=(transform) {
            (self.tooltip(title, *cell))
            @if *letter == "D" { rect x="-3" y="-3" width="6" height="6" {} } @else { circle r="3" {} }
            text { (letter) }
        } }
    }

    /// The fatal choice, the order of the route, and where novices fail.
    fn top_marks(&self) -> Markup {
        let marks = self.marks;
        html! {
            @if let Some(Choice { cell, kind }) = marks.fatal.filter(|fatal| self.blocks.has(fatal.cell)) {
                rect.fatal transform=(self.at(cell)) x="-4.6" y="-4.6" width="9.2" height="9.2" stroke-width="1.1" {
                    (self.tooltip(&format!("the fatal {}", kind.noun()), cell))
                }
            }
            @for (number, &cell) in (1..).zip(&marks.stops).filter(|(_, cell)| self.blocks.has(**cell)) {
                g.order transform={ (self.at(cell)) " translate(3.4 -3.4)" } { circle r="1.9" {} text { (number) } }
            }
            @for &(cell, share) in marks.endings.iter().filter(|(cell, _)| self.blocks.has(*cell)) {
                g.novices transform={ (self.at(cell)) " translate(0 3.9)" } {
                    (self.tooltip(&format!("{} of novices die or get stuck", estimate(share)), cell))
                    rect x="-3.8" y="-1.5" width="7.6" height="3" rx="1" {}
                    text { (format!("{:.0}%", share * 100.0)) }
                }
            }
        }
    }

    /// Adds the letters of its badges to `letters`, for the legend.
    fn render(&self, letters: &mut BTreeSet<&'static str>) -> Markup {
        let blocks = &self.blocks;
        let mut badges: Vec<Badge> =
            blocks.cells().filter_map(|cell| self.marks.badge(cell)).take(MOST_BADGES + 1).collect();
        let are_badges_cut = badges.len() > MOST_BADGES;
        badges.truncate(MOST_BADGES);
        letters.extend(badges.iter().map(|badge| badge.letter));
        if blocks.has(self.level.start) {
            badges.push(Badge { cell: self.level.start, letter: "S", title: "start".to_owned(), colour: None });
        }
        for &cell in self.level.goals.iter().filter(|&&goal| blocks.has(goal)).take(MOST_BADGES) {
            badges.push(Badge { cell, letter: "G", title: "goal".to_owned(), colour: None });
        }
        let ruler = Ruler::new(blocks);
        let legs = self.legs();
        let turns: usize = legs.iter().map(Vec::len).sum();
        html! {
            svg viewBox=(ruler.view_box()) width=(format!("{:.0}", ruler.pixels())) role="img" aria-label="The map with its path" {
                (ruler.render())
                rect.floor width=(blocks.columns * UNIT) height=(blocks.rows * UNIT) {}
                g.cells transform=(format!("scale({UNIT})")) {
                    @for (class, outline) in &blocks.fills() { path class=(class) d=(outline) {} }
                }
                @if !self.outlines.is_empty() { path.object d=(self.outlines) {} }
                (self.route(&legs, turns))
                @if let Some(cell) = self.marks.tightest.filter(|&cell| blocks.has(cell)) {
                    circle.tightest transform=(self.at(cell)) r="4.7" stroke-width="0.9" {
                        (self.tooltip("the tightest cell", cell))
                    }
                }
                @for (&cell, &change) in &self.amounts { (self.amount(cell, change)) }
                @for badge in &badges { (self.badge(badge)) }
                (self.top_marks())
            }
            @if blocks.side > 1 { p.note {
                "Thinned out: each square is the mean of " (blocks.side) " × " (blocks.side) " cells, "
                "shaded from the mildest to the strongest."
            } }
            @if turns > MOST_TURNS { p.note { "Some of the path's " (turns) " turns are left out." } }
            @if are_badges_cut { p.note { "Lettered marks past the first " (MOST_BADGES) " are left out." } }
        }
    }
}

impl Marks<'_> {
    fn badge(&self, cell: usize) -> Option<Badge> {
        let map = &self.level.map;
        let feature = map.feature(cell);
        let (letter, title) = match feature.map(|feature| (feature, &feature.action)) {
            Some((key, Action::Key(_) | Action::MasterKey(_))) => ("K", key.title()),
            Some((door, Action::Door(_))) if door.count > 1 => ("D", format!("{}, takes {}", door.title(), door.count)),
            Some((shop, Action::Shop(_))) => ("$", format!("shop: {}", shop.price_list())),
            Some((door, Action::Door(_))) => ("D", door.title()),
            Some((_, Action::Gain(gain))) => ("B", gains(gain)),
            Some((enemy, _)) if self.level.first_change(cell).is_none() => {
                ("X", format!("{}, unbeatable at first", enemy.name))
            }
            _ if let Some(&heading) = map.one_ways.get(&cell) => (arrow(heading), format!("only {}", heading.word())),
            _ if map.exits_only.contains(&cell) => ("t", "a portal's exit".to_owned()),
            _ if map.passages.contains_key(&cell) => ("T", "stairs or a portal".to_owned()),
            _ => return None,
        };
        let key = feature.and_then(|feature| key_name(&feature.action));
        Some(Badge { cell, letter, title, colour: key.and_then(|key| self.colours.get(key)).copied() })
    }

    fn legend(&self, letters: &BTreeSet<&str>) -> Markup {
        const MEANINGS: [(&str, &str); 11] = [
            ("K", "key"),
            ("D", "door"),
            ("B", "bonus"),
            ("$", "shop"),
            ("X", "unbeatable"),
            ("T", "stairs or portal"),
            ("t", "portal's exit"),
            ("↑", "only up"),
            ("↓", "only down"),
            ("←", "only left"),
            ("→", "only right"),
        ];
        let sign = |shape: Markup| html! { svg width="14" height="14" aria-hidden="true" { (shape) } };
        html! { ul.legend {
            li {
                (swatches(&["d1", "d2", "d3", "d4"])) "damage"
                @if !self.level.foes.gains.is_empty() { ", before any bonus" }
            }
            li { (swatches(&["h1", "h2", "h3", "h4"])) "healing" }
            li { (swatches(&["wall"])) "wall" }
            @if !self.path.is_empty() {
                li { svg width="26" height="12" aria-hidden="true" { path.route d="M0 6H26" stroke-width="3" {} } "best path" }
                @if self.level.aim == Aim::LeastHealth {
                    li { (sign(html! { circle.tightest cx="7" cy="7" r="5.5" stroke-width="2" {} })) "tightest cell" }
                }
            }
            @if !self.stops.is_empty() {
                li { (sign(html! { circle.order cx="7" cy="7" r="6" {} })) "the order in which things are met" }
            }
            @if let Some(fatal) = self.fatal {
                li { (sign(html! { rect.fatal x="1" y="1" width="12" height="12" stroke-width="2" {} })) "fatal " (fatal.kind.noun()) }
            }
            @if !self.endings.is_empty() { li { (swatches(&["novices"])) "novices who die or get stuck here" } }
            @for (name, colour) in self.colours.iter().take(COLOURS.len()) {
                li { (sign(html! { circle.lock cx="7" cy="7" r="6" fill=(colour) {} })) (shown(name)) }
            }
            li {
                "S start, G goal"
                @for (letter, meaning) in MEANINGS { @if letters.contains(letter) { ", " (letter) " " (meaning) } }
            }
        } }
    }
}

fn arrow(heading: Heading) -> &'static str {
    match heading {
        Heading::Up => "↑",
        Heading::Down => "↓",
        Heading::Left => "←",
        Heading::Right => "→",
    }
}

/// A square in the colour of each class.
fn swatches(classes: &[&str]) -> Markup {
    html! { svg width=(classes.len() * 12) height="12" aria-hidden="true" {
        @for (index, class) in classes.iter().enumerate() { rect class=(class) x=(index * 12) width="12" height="12" {} }
    } }
}
