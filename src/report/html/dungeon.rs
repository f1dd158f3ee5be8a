//! The picture of a dungeon: each floor, with the route, the fatal door and where novices fail.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use indexmap::IndexSet;
use maud::{Markup, html};

use super::blocks::{Blocks, UNIT};
use super::ruler::Ruler;
use crate::dungeon::{Action, Answer, Cell, Dungeon, Moves, meetings};
use crate::hero::foes::Strength;
use crate::words::{estimate, gains, shown};

/// Up to this many rows and columns, cells show their numbers.
const NUMBERED: usize = 24;
const MOST_FLOORS: usize = 24;
const MOST_BADGES: usize = 150;
const MOST_TURNS: usize = 3000;
/// Things on the route that are numbered, and places where novices fail that are marked.
const MOST_STOPS: usize = 99;
const MOST_ENDINGS: usize = 6;

/// Keys of other names take those that are left, from the first.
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
    fatal: Option<usize>,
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

pub fn figure(answer @ Answer { level, .. }: &Answer, grant: Option<i64>) -> Markup {
    let (path, mut endings) = (answer.path(), BTreeMap::<usize, f64>::new());
    if let Some(novice) = grant.and_then(|grant| answer.novice(grant)) {
        novice.deaths.iter().chain(&novice.stuck).for_each(|(&cell, share)| *endings.entry(cell).or_default() += share);
    }
    let mut endings: Vec<(usize, f64)> = endings.into_iter().filter(|&(_, share)| share >= 0.01).collect();
    endings.sort_by(|a, b| b.1.total_cmp(&a.1));
    endings.truncate(MOST_ENDINGS);
    let (tightest, fatal) =
        (answer.tightest_step().map(|step| path[step]), answer.fatal_order().and_then(|doors| doors.last().copied()));
    let marks = Marks { level, path, tightest, fatal, stops: stops(level, path), endings, colours: colours(level) };
    let (floors, mut letters) = (level.map.storeys(), BTreeSet::new());
    let drawn: Vec<Markup> =
        floors.iter().take(MOST_FLOORS).map(|&floor| marks.floor(&Blocks::new(level, floor), &mut letters)).collect();
    html! { div.map {
        (marks.legend(&letters))
        div.floors { @for ((number, floor), drawn) in floors.iter().enumerate().zip(&drawn) { figure {
            figcaption { @if floors.len() > 1 { "Floor " (number) } @else { "The map" } ", " (floor.rows) " × " (floor.columns) " cells" }
            (drawn)
        } } }
        @if floors.len() > MOST_FLOORS { p.note { "Floors past the first " (MOST_FLOORS) " are left out." } }
        @if marks.stops.len() == MOST_STOPS { p.note { "The route's numbers stop at " (MOST_STOPS) "." } }
    } }
}

/// A right-down route needs no numbers.
fn stops(level: &Dungeon, path: &[usize]) -> Vec<usize> {
    let path = if level.moves == Moves::FourWay { path } else { &[] };
    let met = meetings(level, path).map(|meeting| meeting.step).take(32 * MOST_STOPS).collect::<IndexSet<_>>();
    met.into_iter().take(MOST_STOPS).map(|step| path[step]).collect()
}

fn colour_of(action: &Action) -> Option<&str> {
    if let Action::Key(name) | Action::MasterKey(name) | Action::Door(name) = action { Some(name) } else { None }
}

fn colours(level: &Dungeon) -> BTreeMap<&str, &'static str> {
    let names: IndexSet<&str> = level.map.features.iter().filter_map(|feature| colour_of(&feature.action)).collect();
    let known = |name: &str| {
        COLOURS.iter().find(|(words, _)| words.split(' ').any(|word| name.to_lowercase().starts_with(word)))
    };
    let taken: Vec<_> = names.iter().filter_map(|name| known(name)).collect();
    let mut left = COLOURS.iter().filter(|colour| !taken.contains(colour)).cycle();
    names.into_iter().map(|name| (name, known(name).or_else(|| left.next()).unwrap_or(&COLOURS[0]).1)).collect()
}

impl Marks<'_> {
    fn badge(&self, cell: usize) -> Option<Badge> {
        let (map, feature) = (&self.level.map, self.level.map.feature(cell));
        let (letter, title) = match feature.map(|feature| (feature, &feature.action)) {
            Some((key, Action::Key(_) | Action::MasterKey(_))) => ("K", key.title()),
            Some((door, Action::Door(_))) => ("D", door.title()),
            Some((_, Action::Gain(gain))) => ("B", gains(gain)),
            Some((enemy, _)) if self.level.first_change(cell).is_none() => {
                ("X", format!("{}, unbeatable at first", enemy.name))
            }
            _ => map.passages.contains_key(&cell).then(|| ("T", "stairs or a portal".to_owned()))?,
        };
        Some(Badge {
            cell,
            letter,
            title,
            colour: feature.and_then(|it| self.colours.get(colour_of(&it.action)?).copied()),
        })
    }

    /// What each cell does to health. An object of several cells acts once, so it gets one number, and an outline.
    fn amounts(&self, blocks: &Blocks<'_>) -> (BTreeMap<usize, i64>, String) {
        let (map, mut amounts, mut seen, mut outline) =
            (&self.level.map, BTreeMap::new(), HashSet::new(), String::new());
        let is_object = |content: &Cell| map.feature_of(*content).is_some_and(|feature| feature.is_one_object);
        for cell in blocks.cells() {
            let fresh = map.contents(cell).filter(|content| !is_object(content) || seen.insert(*content));
            let change: i64 = fresh.filter_map(|content| self.level.change(content, Strength::default())).sum();
            amounts.extend((change != 0).then_some((cell, change)));
            let Some(object) = map.contents(cell).find(is_object) else { continue };
            let ((x, y), [_, column]) = (blocks.centre(cell), map.position(cell));
            let sides = [
                (cell.checked_sub(map.columns), "m-5-5h10"),
                (Some(cell + map.columns), "m-5 5h10"),
                ((column > 0).then(|| cell - 1), "m-5-5v10"),
                ((column + 1 < map.columns).then_some(cell + 1), "m5-5v10"),
            ];
            let is_inside = |next: Option<usize>| {
                next.is_some_and(|at| at < map.cells.len() && map.contents(at).any(|it| it == object))
            };
            for (_, side) in
                sides.iter().filter(|(next, _)| !is_inside(*next) && sides.iter().any(|it| is_inside(it.0)))
            {
                _ = write!(outline, "M{x} {y}{side}");
            }
        }
        (amounts, outline)
    }

    /// The route's lines on a floor, and their arrowheads. Stairs and portals break the line.
    fn route(&self, blocks: &Blocks<'_>, scale: f64) -> (Vec<String>, String, usize) {
        let legs = self.path.chunk_by(|&from, &to| {
            let ([a, b], [c, d]) = (self.level.map.position(from), self.level.map.position(to));
            a.abs_diff(c) + b.abs_diff(d) == 1 && blocks.has(from) == blocks.has(to)
        });
        let legs: IndexSet<Vec<(usize, usize)>> =
            legs.filter(|leg| blocks.has(leg[0])).map(|leg| blocks.turns(leg)).collect();
        let turns: usize = legs.iter().map(Vec::len).sum();
        let line = |leg: &Vec<(usize, usize)>| {
            let shown = leg.iter().step_by(turns.div_ceil(MOST_TURNS).max(1)).chain(leg.last());
            shown.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
        };
        let stretches: IndexSet<&[(usize, usize); 2]> = legs.iter().flat_map(|leg| leg.array_windows()).collect();
        let mut arrows = String::new();
        for &&[from, to] in stretches.iter().step_by(stretches.len().div_ceil(MOST_BADGES).max(1)) {
            let [dx, dy] = [to.0.cmp(&from.0), to.1.cmp(&from.1)].map(|order| f64::from(order as i8));
            // At the first cell's edge, and short of it, so that the arrow of the way back stands apart.
            let [x, y] = [from.0 as f64 + 4.8 * dx, from.1 as f64 + 4.8 * dy];
            let [a, b] = [1.0, -1.0].map(|side| {
                format!(
                    "{:.1} {:.1}",
                    x - scale * (2.0 * dx + 1.4 * side * dy),
                    y - scale * (2.0 * dy - 1.4 * side * dx)
                )
            });
            _ = write!(arrows, "M{x:.1} {y:.1}L{a} {b}z");
        }
        (legs.iter().take(MOST_TURNS).map(line).collect(), arrows, turns)
    }

    fn floor(&self, blocks: &Blocks<'_>, letters: &mut BTreeSet<&'static str>) -> Markup {
        let (level, longest) = (self.level, blocks.rows.max(blocks.columns));
        let mut badges: Vec<Badge> = blocks.cells().filter_map(|cell| self.badge(cell)).take(MOST_BADGES + 1).collect();
        let are_badges_cut = badges.drain(badges.len().min(MOST_BADGES)..).count() > 0;
        letters.extend(badges.iter().map(|badge| badge.letter));
        let ends = [(level.start, "S", "start"), (level.goal, "G", "goal")].into_iter().filter(|end| blocks.has(end.0));
        badges.extend(ends.map(|(cell, letter, title)| Badge { cell, letter, title: title.to_owned(), colour: None }));
        let (amounts, outline) = if longest <= NUMBERED { self.amounts(blocks) } else { Default::default() };
        // A disc under each number on the path keeps the line from crossing out its sign.
        let discs: BTreeSet<_> =
            self.path.iter().filter(|cell| amounts.contains_key(cell)).map(|&cell| blocks.centre(cell)).collect();
        // Marks keep their size on the page however fine the blocks are.
        let scale = (longest as f64 / 30.0).max(1.0);
        let ruler = Ruler::new(blocks);
        let ((routes, arrows, turns), (width, height)) =
            (self.route(blocks, scale), (blocks.columns * UNIT, blocks.rows * UNIT));
        let at =
            |cell: usize| format!("translate({} {}) scale({scale:.2})", blocks.centre(cell).0, blocks.centre(cell).1);
        let title = |what: &str, cell: usize| html! { title { (shown(what)) " at " (format!("{:?}", level.map.address(cell))) } };
        html! {
            svg viewBox=(ruler.view_box()) width=(format!("{:.0}", ruler.pixels())) role="img" aria-label="The map with its path" {
                (ruler.render())
                rect.floor width=(width) height=(height) {}
                g.cells transform=(format!("scale({UNIT})")) { @for (class, outline) in &blocks.fills() { path class=(class) d=(outline) {} } }
                @if !outline.is_empty() { path.object d=(outline) {} }
                @for route in &routes { polyline.halo points=(route) stroke-width=(format!("{:.1}", 1.7 * scale)) {} }
                @for route in &routes { polyline.route points=(route) stroke-width=(format!("{:.1}", 0.8 * scale)) {} }
                path.stop d=(discs.iter().map(|(x, y)| format!("M{x} {y}h0")).collect::<Vec<_>>().concat()) {}
                path.arrows d=(arrows) {}
                @if let Some(cell) = self.tightest.filter(|&cell| blocks.has(cell)) {
                    circle.tightest transform=(at(cell)) r="4.7" stroke-width="0.9" { (title("the tightest cell", cell)) }
                }
                @for (&cell, change) in &amounts {
                    @let ((x, y), number) = (blocks.centre(cell), format!("{change:+}"));
                    text.amount x=(x) y=(y) textLength=[(number.len() > 4).then_some(9)] lengthAdjust=[(number.len() > 4).then_some("spacingAndGlyphs")] { (number) }
                }
                @for Badge { cell, letter, title: what, colour } in &badges {
                    g.badge.lock[colour.is_some()] style=[colour.map(|it| format!("fill:{it}"))]
                        transform={ (at(*cell)) @if amounts.contains_key(cell) { " translate(-3 -3) scale(.5)" } } {
                        (title(what, *cell))
                        @if *letter == "D" { rect x="-3" y="-3" width="6" height="6" {} } @else { circle r="3" {} }
                        text { (letter) }
                    }
                }
                @if let Some(cell) = self.fatal.filter(|&cell| blocks.has(cell)) {
                    rect.fatal transform=(at(cell)) x="-4.6" y="-4.6" width="9.2" height="9.2" stroke-width="1.1" { (title("the fatal door", cell)) }
                }
                @for (number, &cell) in (1..).zip(&self.stops).filter(|(_, cell)| blocks.has(**cell)) {
                    g.order transform={ (at(cell)) " translate(3.4 -3.4)" } { circle r="1.9" {} text { (number) } }
                }
                @for &(cell, share) in self.endings.iter().filter(|(cell, _)| blocks.has(*cell)) {
                    g.novices transform={ (at(cell)) " translate(0 3.9)" } {
                        (title(&format!("{} of novices die or get stuck", estimate(share)), cell))
                        rect x="-3.8" y="-1.5" width="7.6" height="3" rx="1" {} text { (format!("{:.0}%", share * 100.0)) }
                    }
                }
            }
            @if blocks.side > 1 { p.note { "Thinned out: each square is the mean of " (blocks.side) " × " (blocks.side) " cells, shaded from the mildest to the strongest." } }
            @if turns > MOST_TURNS { p.note { "Some of the path's " (turns) " turns are left out." } }
            @if are_badges_cut { p.note { "Lettered marks past the first " (MOST_BADGES) " are left out." } }
        }
    }

    fn legend(&self, letters: &BTreeSet<&str>) -> Markup {
        let swatches = |classes: &[&str]| {
            html! { svg width=(classes.len() * 12) height="12" aria-hidden="true" {
                @for (at, class) in classes.iter().enumerate() { rect class=(class) x=(at * 12) width="12" height="12" {} }
            } }
        };
        let sign = |shape: Markup| html! { svg width="14" height="14" aria-hidden="true" { (shape) } };
        html! { ul.legend {
            li { (swatches(&["d1", "d2", "d3", "d4"])) "damage" @if !self.level.foes.gains.is_empty() { ", before any bonus" } }
            li { (swatches(&["h1", "h2", "h3", "h4"])) "healing" }
            li { (swatches(&["wall"])) "wall" }
            @if !self.path.is_empty() {
                li { svg width="26" height="12" aria-hidden="true" { path.route d="M0 6H26" stroke-width="3" {} } "best path" }
                li { (sign(html! { circle.tightest cx="7" cy="7" r="5.5" stroke-width="2" {} })) "tightest cell" }
            }
            @if !self.stops.is_empty() { li { (sign(html! { circle.order cx="7" cy="7" r="6" {} })) "the order in which things are met" } }
            @if self.fatal.is_some() { li { (sign(html! { rect.fatal x="1" y="1" width="12" height="12" stroke-width="2" {} })) "fatal door" } }
            @if !self.endings.is_empty() { li { (swatches(&["novices"])) "novices who die or get stuck here" } }
            @for (name, colour) in self.colours.iter().take(COLOURS.len()) {
                li { (sign(html! { circle.lock cx="7" cy="7" r="6" fill=(colour) {} })) (shown(name)) }
            }
            li { "S start, G goal"
                @for (letter, meaning) in [("K", "key"), ("D", "door"), ("B", "bonus"), ("X", "unbeatable"), ("T", "stairs or portal")] {
                    @if letters.contains(letter) { ", " (letter) " " (meaning) }
                }
            }
        } }
    }
}
