//! Line charts in SVG.

use std::fmt::Write;

use maud::{Markup, html};

use crate::support::words::{clip, shown};

pub type Point = (f64, f64);

/// How many series have a colour and a dash of their own.
pub const STYLES: usize = 6;

/// Where a label stands by its point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Above,
    Below,
}

pub struct Axis {
    title: String,
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// From 0 to a round number at or above `high`.
    pub fn up_to(title: &str, high: f64, least_step: f64) -> Self {
        let step = round_step(high / 5.0).max(least_step);
        Self::stepped(title, 0.0, (high / step).ceil().max(1.0) * step, step)
    }

    /// Exactly from `low` to `high`, with ticks on whole numbers.
    pub fn whole(title: &str, low: f64, high: f64) -> Self {
        if high <= low {
            return Self::stepped(title, low - 1.0, low + 1.0, 1.0);
        }
        Self::stepped(title, low, high, round_step((high - low) / 8.0).max(1.0))
    }

    pub fn percent(title: &str) -> Self {
        let ticks = (0..=4).map(|quarter| (f64::from(quarter) / 4.0, format!("{}%", quarter * 25))).collect();
        Self { title: title.to_owned(), low: 0.0, high: 1.0, ticks }
    }

    /// A slot for each name, at 1, 2, 3…
    pub fn named<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> Self {
        let ticks: Vec<_> =
            (1..).zip(names).map(|(slot, name)| (f64::from(slot), clip(name, 16).into_owned())).collect();
        Self { title: title.to_owned(), low: 0.5, high: ticks.len() as f64 + 0.5, ticks }
    }

    /// From 0 to `high`, with these ticks.
    pub fn marked(title: &str, high: f64, ticks: Vec<(f64, String)>) -> Self {
        Self { title: title.to_owned(), low: 0.0, high, ticks }
    }

    /// For values whose logarithm is plotted, with a tick at some of the powers of ten. `label` names a power.
    pub fn logarithmic(title: &str, least: f64, most: f64, label: impl Fn(f64) -> String) -> Self {
        let low = least.log10().floor();
        let high = most.log10().ceil().max(low + 1.0);
        let stride = ((high - low) / 6.0).ceil() as usize;
        let ticks = (low as i32..=high as i32).step_by(stride).map(|power| (power.into(), label(10_f64.powi(power))));
        Self { title: title.to_owned(), low, high, ticks: ticks.collect() }
    }

    fn stepped(title: &str, low: f64, high: f64, step: f64) -> Self {
        let first = (low / step).ceil();
        let values =
            (0..12).map(|tick| (first + f64::from(tick)) * step).take_while(|&value| value <= high + step * 1e-6);
        Self { title: title.to_owned(), low, high, ticks: values.map(|value| (value, short(value))).collect() }
    }

    /// How far along the axis a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    /// In pixels.
    fn widest_tick(&self) -> f64 {
        self.ticks.iter().map(|(_, text)| text.chars().count()).max().unwrap_or(0) as f64 * 6.6
    }
}

/// 1, 2 or 5 times a power of ten, at or above `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power: f64 = 10_f64.powf(rough.max(1e-9).log10().floor());
    [1.0_f64, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= rough).unwrap_or(10.0 * power)
}

/// A tick's number, such as `25k`.
fn short(value: f64) -> String {
    let units = [(1e18_f64, "e18"), (1e15, "e15"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, unit): (f64, _) = units.into_iter().find(|&(size, _)| value.abs() >= size.max(1e4)).unwrap_or((1.0, ""));
    // Adding 0 takes the sign off a negative zero.
    format!("{}{unit}", (value / size * 1000.0).round() / 1000.0 + 0.0)
}

/// Of `count` points, keeps the first, the last, and the lowest and highest of each of `buckets` stretches.
pub fn thin(points: impl Iterator<Item = Point>, count: usize, buckets: usize) -> Vec<Point> {
    if count <= 2 * buckets {
        return points.collect();
    }
    let mut points = points.peekable();
    let mut kept = Vec::new();
    kept.extend(points.peek());
    let mut last = None;
    while let Some(&first) = points.peek() {
        let mut lowest = first;
        let mut highest = first;
        for point in points.by_ref().take(count.div_ceil(buckets)) {
            if point.1 < lowest.1 {
                lowest = point;
            }
            if point.1 > highest.1 {
                highest = point;
            }
            last = Some(point);
        }
        kept.extend(if lowest.0 <= highest.0 { [lowest, highest] } else { [highest, lowest] });
    }
    kept.extend(last);
    kept.dedup();
    kept
}

/// The room that a text takes, in pixels.
#[derive(Clone, Copy)]
struct TextBox {
    middle: Point,
    /// Half its width.
    reach: f64,
}

impl TextBox {
    const HEIGHT: f64 = 13.0;

    /// Whether something at `point` that reaches so far to either side comes within `height` of it.
    fn is_near(self, point: Point, reach: f64, height: f64) -> bool {
        (point.0 - self.middle.0).abs() < self.reach + reach && (point.1 - self.middle.1).abs() < height
    }
}

/// A plot that is drawn layer on layer.
pub struct Chart {
    x: Axis,
    y: Axis,
    size: Point,
    /// The plot's left, top, right and bottom.
    edges: [f64; 4],
    is_slanted: bool,
    layers: String,
    legend: Vec<Markup>,
    labels: Vec<TextBox>,
    notes: Vec<String>,
}

impl Chart {
    pub const WIDE: Point = (1080.0, 230.0);
    pub const HALF: Point = (520.0, 190.0);

    /// `size` is the figure's width and the plot's height.
    pub fn new(x: Axis, y: Axis, (width, height): Point) -> Self {
        let left = 30.0 + y.widest_tick();
        let right = width - 18.0;
        let is_slanted = (x.widest_tick() + 6.0) * x.ticks.len() as f64 > right - left;
        let below = if is_slanted { 44.0 + x.widest_tick() * 0.5 } else { 42.0 };
        let edges = [left, 22.0, right, 22.0 + height];
        Self {
            x,
            y,
            size: (width, edges[3] + below),
            edges,
            is_slanted,
            layers: String::new(),
            legend: Vec::new(),
            labels: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The pixel at which a point is drawn.
    fn at(&self, (x, y): Point) -> Point {
        let [left, top, right, bottom] = self.edges;
        let tenth = |value: f64| (value * 10.0).round() / 10.0;
        (tenth(left + self.x.share(x) * (right - left)), tenth(bottom - self.y.share(y) * (bottom - top)))
    }

    fn draw(&mut self, layer: &Markup) {
        self.layers.push_str(&layer.0);
    }

    /// Adds to the legend. `class` is a line's (`line s0`), a dot's (`dot lost`) or an area's (`area band`).
    pub fn explain(&mut self, class: &str, meaning: &str) {
        let shape = match class.split(' ').next() {
            Some("line") => "M0 6H26",
            Some("dot") => "M13 6h.01",
            _ => "M0 0H26V12H0z",
        };
        self.legend.push(html! { li {
            svg width="26" height="12" aria-hidden="true" { path class=(class) d=(shape) {} }
            (shown(meaning))
        } });
    }

    /// Adds a sentence under the chart.
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    pub fn line(&mut self, class: &str, points: &[Point]) {
        let mut path = String::new();
        for &point in points {
            let (x, y) = self.at(point);
            let command = if path.is_empty() { "M" } else { "L" };
            _ = write!(path, "{command}{x} {y}");
        }
        self.draw(&html! { path class={ "line " (class) } d=(path) {} });
    }

    /// Draws a long line in `buckets` stretches. Each has a faint bar from its lowest point to its highest, and a line
    /// runs through their means.
    pub fn ranges(&mut self, class: &str, points: &[Point], buckets: usize) {
        let mut bars = String::new();
        let mut means = Vec::new();
        for stretch in points.chunks(points.len().div_ceil(buckets)) {
            let x = stretch[stretch.len() / 2].0;
            let heights = stretch.iter().map(|point| point.1);
            let (left, low) = self.at((x, heights.clone().fold(f64::MAX, f64::min)));
            let (_, high) = self.at((x, heights.clone().fold(0.0, f64::max)));
            _ = write!(bars, "M{left} {low}V{high}");
            means.push((x, heights.sum::<f64>() / stretch.len() as f64));
        }
        self.draw(&html! { path class={ "line range " (class) } d=(bars) {} });
        self.line(class, &means);
    }

    /// A dot with `title` as its tooltip.
    pub fn dot(&mut self, class: &str, point: Point, title: &str) {
        let (x, y) = self.at(point);
        self.draw(&html! { path class={ "dot " (class) } d={ "M" (x) " " (y) "h.01" } { title { (shown(title)) } } });
    }

    /// Rectangles from corner to corner, each at least wide enough to see.
    pub fn areas(&mut self, class: &str, boxes: impl IntoIterator<Item = (Point, Point)>) {
        let mut path = String::new();
        for (from, to) in boxes {
            let (left, bottom) = self.at(from);
            let (right, top) = self.at(to);
            _ = write!(path, "M{left} {bottom}H{:.1}V{:.1}H{left}z", right.max(left + 1.5), top.min(bottom - 1.5));
        }
        self.draw(&html! { path class={ "area " (class) } d=(path) {} });
    }

    /// A guide across the plot, at this height.
    pub fn guide(&mut self, y: f64) {
        self.line("guide", &[(self.x.low, y), (self.x.high, y)]);
    }

    /// The room for a text round this pixel, moved sideways to stay inside the figure.
    fn text_box(&self, (x, y): Point, text: &str) -> TextBox {
        let reach = text.chars().count() as f64 * 4.0;
        TextBox { middle: (x.min(self.size.0 - reach).max(self.edges[0] + reach), y), reach }
    }

    fn covers_a_label(&self, room: TextBox) -> bool {
        self.labels.iter().any(|other| room.is_near(other.middle, other.reach, TextBox::HEIGHT))
    }

    /// Text by a point. It is left out where it would cover another.
    pub fn label(&mut self, point: Point, side: Side, text: &str) {
        let (x, y) = self.at(point);
        let y = if side == Side::Below && y + 22.0 < self.edges[3] { y + 20.0 } else { y - 11.0 };
        let room = self.text_box((x, y), text);
        if self.covers_a_label(room) {
            return;
        }
        self.labels.push(room);
        self.draw(&html! { text.label x=(format!("{:.1}", room.middle.0)) y=(format!("{y:.1}")) { (shown(text)) } });
    }

    /// Text above a stretch of the plot, cut short to fit it. A rule marks where the stretch begins.
    pub fn heading(&mut self, from: f64, to: f64, text: &str) {
        let (left, top) = self.at((from, self.y.high));
        let (right, bottom) = self.at((to, self.y.low));
        let fitting = clip(text, ((right - left) / 7.0).max(2.0) as usize);
        self.draw(&html! {
            path.rule d={ "M" (left) " " (top) "V" (bottom) } {}
            text.title.start x=(left) y=(top - 8.0) { (shown(&fitting)) }
        });
    }

    /// A point's value in the colour of its series, above the point or else below. It is left out where it would cover
    /// another label, or be as near to one of the points of `others` as to its own.
    pub fn value(&mut self, style: usize, point: Point, text: &str, others: &[Point]) {
        const GAP: f64 = 12.0;
        let (x, own_y) = self.at(point);
        for y in [own_y - GAP, own_y + GAP] {
            let room = self.text_box((x, y), text);
            let is_inside = y + GAP / 2.0 < self.edges[3];
            let is_by_another =
                others.iter().any(|&other| other != point && room.is_near(self.at(other), 4.0, GAP + 2.0));
            if is_inside && !is_by_another && !self.covers_a_label(room) {
                self.labels.push(room);
                let colour = format!("fill:var(--s{style})");
                self.draw(&html! {
                    text.label style=(colour) x=(format!("{:.1}", room.middle.0)) y=(format!("{:.1}", y + 4.0)) { (shown(text)) }
                });
                return;
            }
        }
    }

    pub fn render(self, title: &str) -> Markup {
        let (width, height) = self.size;
        let view_box = format!("0 0 {width} {height:.0}");
        html! { figure {
            figcaption { (shown(title)) }
            @if !self.legend.is_empty() { ul.legend { @for entry in &self.legend { (entry) } } }
            div.pan { svg.chart.wide[width > Self::HALF.0] viewBox=(view_box) role="img" aria-label=(shown(title)) {
                (self.axes())
                (maud::PreEscaped(&self.layers))
            } }
            @if !self.notes.is_empty() { p.note { (self.notes.join(" ")) } }
        } }
    }

    fn axes(&self) -> Markup {
        let [left, top, right, bottom] = self.edges;
        let under_the_middle = format!("{:.0}", f64::midpoint(left, right));
        let beside_the_middle = format!("translate(13 {:.0}) rotate(-90)", f64::midpoint(top, bottom));
        html! {
            @for (value, text) in &self.y.ticks {
                @let y = self.at((0.0, *value)).1;
                path.rule d=(format!("M{left:.1} {y}H{right}")) {}
                text.end x=(format!("{:.1}", left - 6.0)) y=(format!("{:.1}", y + 4.0)) { (shown(text)) }
            }
            @for (value, text) in &self.x.ticks {
                @let x = self.at((*value, 0.0)).0;
                @if self.is_slanted {
                    text.end transform=(format!("translate({x} {}) rotate(-30)", bottom + 14.0)) { (shown(text)) }
                } @else {
                    text x=(x) y=(bottom + 17.0) { (shown(text)) }
                }
            }
            path.axis d=(format!("M{left:.1} {top}V{bottom}H{right}")) {}
            text.title x=(under_the_middle) y=(format!("{:.0}", self.size.1 - 6.0)) { (shown(&self.x.title)) }
            text.title transform=(beside_the_middle) { (shown(&self.y.title)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_ends_and_the_extremes() {
        let height = |x: i32| match x {
            4321 => -50.0,
            4322 => 70.0,
            x => f64::from(x % 10),
        };
        let kept = thin((0..100_001).map(|x| (f64::from(x), height(x))), 100_001, 100);
        assert!(kept.len() <= 202 && kept.is_sorted_by(|a, b| a.0 < b.0));
        for point in [(0.0, 0.0), (4321.0, -50.0), (4322.0, 70.0), (100_000.0, 0.0)] {
            assert!(kept.contains(&point));
        }
    }
}
