//! Line charts in SVG.

use std::fmt::Write;

use maud::{Markup, html};

use crate::words::{clip, shown};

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
        let (low, high) = if high > low { (low, high) } else { (low - 1.0, low + 1.0) };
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

    fn stepped(title: &str, low: f64, high: f64, step: f64) -> Self {
        let first = (low / step).ceil();
        let values =
            (0..12).map(|tick| (first + f64::from(tick)) * step).take_while(|&value| value <= high + step * 1e-6);
        Self { title: title.to_owned(), low, high, ticks: values.map(|value| (value, short(value))).collect() }
    }

    fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    fn widest_tick(&self) -> f64 {
        self.ticks.iter().map(|(_, text)| text.chars().count()).max().unwrap_or(0) as f64 * 6.6
    }
}

/// 1, 2 or 5 times a power of ten, at or above `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power: f64 = 10_f64.powf(rough.max(1e-9).log10().floor());
    [1.0_f64, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= rough).unwrap_or(10.0 * power)
}

fn short(value: f64) -> String {
    let units = [(1e18_f64, "e18"), (1e15, "e15"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, unit): (f64, _) = units.into_iter().find(|&(size, _)| value.abs() >= size.max(1e4)).unwrap_or((1.0, ""));
    format!("{}{unit}", (value / size * 1000.0).round() / 1000.0 + 0.0)
}

/// Of `count` points, the first, the last, and the lowest and highest of each of `buckets` stretches.
pub fn thin(points: impl Iterator<Item = Point>, count: usize, buckets: usize) -> Vec<Point> {
    if count <= 2 * buckets {
        return points.collect();
    }
    let (mut kept, mut points) = (Vec::new(), points.peekable());
    kept.extend(points.peek());
    let mut last = None;
    while let Some(&first) = points.peek() {
        let (mut lowest, mut highest) = (first, first);
        for point in points.by_ref().take(count.div_ceil(buckets)) {
            lowest = if point.1 < lowest.1 { point } else { lowest };
            highest = if point.1 > highest.1 { point } else { highest };
            last = Some(point);
        }
        kept.extend(if lowest.0 <= highest.0 { [lowest, highest] } else { [highest, lowest] });
    }
    kept.extend(last);
    kept.dedup();
    kept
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
    /// The middle of each label, and how far it reaches to either side.
    labels: Vec<(Point, f64)>,
}

impl Chart {
    pub const WIDE: Point = (1080.0, 230.0);
    pub const HALF: Point = (520.0, 190.0);

    /// `size` is the figure's width and the plot's height.
    pub fn new(x: Axis, y: Axis, (width, height): Point) -> Self {
        let (left, right) = (30.0 + y.widest_tick(), width - 18.0);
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
        }
    }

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
        self.legend.push(html! { li { svg width="26" height="12" aria-hidden="true" { path class=(class) d=(shape) {} } (shown(meaning)) } });
    }

    pub fn line(&mut self, class: &str, points: &[Point]) {
        let path = points.iter().map(|&point| self.at(point)).fold(String::new(), |mut path, (x, y)| {
            _ = write!(path, "{}{x} {y}", if path.is_empty() { "M" } else { "L" });
            path
        });
        self.draw(&html! { path class={ "line " (class) } d=(path) {} });
    }

    /// For each of `buckets` stretches of a long line, a faint bar from its lowest point to its highest; and a line
    /// through their means.
    pub fn ranges(&mut self, class: &str, points: &[Point], buckets: usize) {
        let (mut bars, mut means) = (String::new(), Vec::new());
        for stretch in points.chunks(points.len().div_ceil(buckets)) {
            let (x, heights) = (stretch[stretch.len() / 2].0, || stretch.iter().map(|point| point.1));
            let ((left, low), (_, high)) =
                (self.at((x, heights().fold(f64::MAX, f64::min))), self.at((x, heights().fold(0.0, f64::max))));
            _ = write!(bars, "M{left} {low}V{high}");
            means.push((x, heights().sum::<f64>() / stretch.len() as f64));
        }
        self.draw(&html! { path class={ "line range " (class) } d=(bars) {} });
        self.line(class, &means);
    }

    /// A dot that tells `title` to a pointer.
    pub fn dot(&mut self, class: &str, point: Point, title: &str) {
        let (x, y) = self.at(point);
        self.draw(&html! { path class={ "dot " (class) } d={ "M" (x) " " (y) "h.01" } { title { (shown(title)) } } });
    }

    /// Rectangles from corner to corner, each at least wide enough to see.
    pub fn areas(&mut self, class: &str, boxes: impl IntoIterator<Item = (Point, Point)>) {
        let mut path = String::new();
        for (from, to) in boxes {
            let ((left, bottom), (right, top)) = (self.at(from), self.at(to));
            _ = write!(path, "M{left} {bottom}H{:.1}V{:.1}H{left}z", right.max(left + 1.5), top.min(bottom - 1.5));
        }
        self.draw(&html! { path class={ "area " (class) } d=(path) {} });
    }

    /// A guide across the plot, at this height.
    pub fn level(&mut self, y: f64) {
        self.line("guide", &[(self.x.low, y), (self.x.high, y)]);
    }

    /// Text by a point, kept inside the figure. It is left out where it would cover another.
    pub fn label(&mut self, point: Point, side: Side, text: &str) {
        let (x, y) = self.at(point);
        let y = if side == Side::Below && y + 22.0 < self.edges[3] { y + 20.0 } else { y - 11.0 };
        let reach = text.chars().count() as f64 * 4.0;
        let x = x.min(self.size.0 - reach).max(self.edges[0] + reach);
        if self.labels.iter().any(|(other, far)| (other.0 - x).abs() < reach + far && (other.1 - y).abs() < 13.0) {
            return;
        }
        self.labels.push(((x, y), reach));
        self.draw(&html! { text.label x=(format!("{x:.1}")) y=(format!("{y:.1}")) { (shown(text)) } });
    }

    /// A point's value in the colour of its series, above the point or else below. It is left out where it would cover
    /// another label, or be as near to one of the points of `others` as to its own.
    pub fn value(&mut self, style: usize, point: Point, text: &str, others: &[Point]) {
        const GAP: f64 = 12.0;
        let own = self.at(point);
        let reach = text.chars().count() as f64 * 4.0;
        let x = own.0.min(self.size.0 - reach).max(self.edges[0] + reach);
        let is_free = |&y: &f64| {
            let is_near = |(other_x, other_y): Point, wide: f64, high: f64| {
                (other_x - x).abs() < reach + wide && (other_y - y).abs() < high
            };
            let mut others = others.iter().filter(|&&other| other != point).map(|&other| self.at(other));
            y + GAP / 2.0 < self.edges[3]
                && !others.any(|other| is_near(other, 4.0, GAP + 2.0))
                && !self.labels.iter().any(|&(other, far)| is_near(other, far, 13.0))
        };
        let Some(y) = [own.1 - GAP, own.1 + GAP].into_iter().find(is_free) else { return };
        self.labels.push(((x, y), reach));
        let colour = format!("fill:var(--s{style})");
        self.draw(
            &html! { text.label style=(colour) x=(format!("{x:.1}")) y=(format!("{:.1}", y + 4.0)) { (shown(text)) } },
        );
    }

    pub fn render(self, title: &str, note: Option<&str>) -> Markup {
        let ([left, top, right, bottom], (width, height)) = (self.edges, self.size);
        html! { figure {
            figcaption { (shown(title)) }
            @if !self.legend.is_empty() { ul.legend { @for entry in &self.legend { (entry) } } }
            div.pan { svg.chart.wide[width > Self::HALF.0] viewBox=(format!("0 0 {width} {height:.0}")) role="img" aria-label=(shown(title)) {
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
                text.title x=(format!("{:.0}", f64::midpoint(left, right))) y=(format!("{:.0}", height - 6.0)) { (shown(&self.x.title)) }
                text.title transform=(format!("translate(13 {:.0}) rotate(-90)", f64::midpoint(top, bottom))) { (shown(&self.y.title)) }
                (maud::PreEscaped(&self.layers))
            } }
            @if let Some(note) = note.filter(|note| !note.is_empty()) { p.note { (note) } }
        } }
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
