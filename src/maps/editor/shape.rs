//! The geometry of objects. Pairs are `[x, y]`, with y downwards.

use std::f64::consts::TAU;

/// A position, or the way from one to another.
pub type Point = [f64; 2];
/// The top left and bottom right corners of an upright box.
pub type Bounds = [Point; 2];
/// The two ends of a straight line.
pub type Edge = [Point; 2];

/// The corners of the polygon that stands in for an ellipse's outline.
const ELLIPSE_CORNERS: u8 = 32;

#[derive(Clone, Debug)]
pub enum Shape {
    Rectangle,
    Ellipse,
    /// A rectangle with half circles for its shorter sides.
    Capsule,
    /// A closed outline through these corners, which are measured from the anchor.
    Polygon(Vec<Point>),
    /// An open line through these corners. It has no inside.
    Line(Vec<Point>),
}

/// A shape in a box, rotated about an anchor. It is measured in pixels.
#[derive(Clone, Debug)]
pub struct Figure {
    shape: Shape,
    anchor: Point,
    /// The top left corner of the box before it is rotated, measured from the anchor.
    low: Point,
    /// The bottom right corner, likewise.
    high: Point,
    /// Where the rotation takes the two axes. The determinant is 1.
    axes: [Point; 2],
}

impl Figure {
    /// A shape in a box of `size` whose `pivot` is at `anchor`. A pivot goes from `[0, 0]` at the top left to `[1, 1]`.
    pub fn boxed(shape: Shape, anchor: Point, size: [f64; 2], pivot: Point) -> Self {
        let corner = |side: f64| [0, 1].map(|axis| (side - pivot[axis]) * size[axis]);
        Self::new(shape, anchor, bounding_box([corner(0.0), corner(1.0)]))
    }

    /// A polygon or a line through `points`, which are measured from `anchor`.
    pub fn through(points: Vec<Point>, anchor: Point, shape: fn(Vec<Point>) -> Shape) -> Self {
        let bounds = bounding_box(points.iter().copied());
        Self::new(shape(points), anchor, bounds)
    }

    fn new(shape: Shape, anchor: Point, [low, high]: Bounds) -> Self {
        Self { shape, anchor, low, high, axes: [[1.0, 0.0], [0.0, 1.0]] }
    }

    pub fn rotated(self, axes: [Point; 2]) -> Self {
        Self { axes, ..self }
    }

    pub fn move_back(&mut self, offset: Point) {
        self.anchor = minus(self.anchor, offset);
    }

    /// Where a point of the unrotated box lies on the map.
    fn on_map(&self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| self.anchor[axis] + x * self.axes[0][axis] + y * self.axes[1][axis])
    }

    fn corners(&self) -> [Point; 4] {
        [self.low, [self.low[0], self.high[1]], self.high, [self.high[0], self.low[1]]]
    }

    pub fn centre(&self) -> Point {
        self.on_map(middle([self.low, self.high]))
    }

    /// A point just above the middle of its lowest side.
    pub fn feet(&self) -> Point {
        let [x, y] = self.centre();
        let [_, [_, bottom]] = self.bounds();
        [x, y.max(bottom - 1e-3)]
    }

    /// An upright box that holds the figure.
    pub fn bounds(&self) -> Bounds {
        bounding_box(self.corners().map(|corner| self.on_map(corner)))
    }

    /// The straight pieces of its outline. An ellipse is taken for a polygon, and a capsule for its box.
    pub fn edges(&self) -> Vec<Edge> {
        let mut points = match &self.shape {
            Shape::Polygon(points) | Shape::Line(points) => points.clone(),
            Shape::Ellipse => (0..ELLIPSE_CORNERS).map(|corner| self.ellipse_corner(corner)).collect(),
            Shape::Rectangle | Shape::Capsule => self.corners().into(),
        };
        if !self.is_line()
            && let Some(&first) = points.first()
        {
            points.push(first);
        }
        points.windows(2).map(|pair| [self.on_map(pair[0]), self.on_map(pair[1])]).collect()
    }

    fn ellipse_corner(&self, corner: u8) -> Point {
        let (sin, cos) = (f64::from(corner) * TAU / f64::from(ELLIPSE_CORNERS)).sin_cos();
        let direction = [cos, sin];
        [0, 1].map(|axis| self.low[axis] + (self.high[axis] - self.low[axis]) * (1.0 + direction[axis]) / 2.0)
    }

    fn is_line(&self) -> bool {
        matches!(self.shape, Shape::Line(_))
    }

    /// The area inside its outline, by the shoelace formula.
    fn area(&self) -> f64 {
        let edges = self.edges().into_iter().map(|edge| edge.map(|end| minus(end, self.anchor)));
        edges.map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
    }

    fn perimeter(&self) -> f64 {
        self.edges().iter().map(|[a, b]| (b[0] - a[0]).hypot(b[1] - a[1])).sum()
    }

    pub fn has_inside(&self) -> bool {
        !self.is_line() && self.area() > 1e-6
    }

    pub fn is_thinner_than(&self, cell: [f64; 2]) -> bool {
        let is_upright = self.axes[0][0].abs() >= self.axes[0][1].abs();
        let [cell_width, cell_height] = if is_upright { cell } else { [cell[1], cell[0]] };
        let [width, height] = minus(self.high, self.low);
        if self.is_line() || width < cell_width - 1e-6 || height < cell_height - 1e-6 {
            return true;
        }
        if !matches!(self.shape, Shape::Polygon(_)) {
            return false;
        }
        // A polygon that bends or slants counts as thick as the rectangle with the same area and perimeter.
        let perimeter = self.perimeter();
        let thickness = perimeter / 4.0 - (perimeter * perimeter / 16.0 - self.area()).sqrt();
        thickness < cell_width.min(cell_height) - 1e-3
    }

    /// The work of one call to [`Self::contains`].
    pub fn complexity(&self) -> usize {
        if let Shape::Polygon(corners) = &self.shape { corners.len() } else { 1 }
    }

    /// Whether a point is inside. One on a bottom or right edge is, and one on a top or left edge is not, so that an
    /// object the size of a cell covers only the cell of its centre, wherever it stands.
    pub fn contains(&self, point: Point) -> bool {
        let [x, y] = minus(minus(point, self.anchor), [1e-4; 2]);
        let unrotated = [x * self.axes[1][1] - y * self.axes[1][0], y * self.axes[0][0] - x * self.axes[0][1]];
        let half = minus(self.high, self.low).map(|length| length / 2.0);
        let from_centre = minus(minus(unrotated, self.low), half).map(f64::abs);
        match &self.shape {
            Shape::Rectangle => from_centre[0] < half[0] && from_centre[1] < half[1],
            Shape::Ellipse => (from_centre[0] / half[0]).hypot(from_centre[1] / half[1]) < 1.0,
            Shape::Capsule => {
                let radius = half[0].min(half[1]);
                let [x, y] = minus(from_centre, half).map(|outside| (outside + radius).max(0.0));
                x.hypot(y) < radius
            }
            Shape::Polygon(corners) => is_in_polygon(unrotated, corners),
            Shape::Line(_) => false,
        }
    }
}

/// The even-odd rule: a point is inside if a ray from it to the right crosses an odd number of edges.
fn is_in_polygon([x, y]: Point, corners: &[Point]) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossed =
        edges.filter(|(a, b)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]));
    crossed.count() % 2 == 1
}

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn middle([low, high]: Bounds) -> Point {
    [low[0].midpoint(high[0]), low[1].midpoint(high[1])]
}

/// The smallest upright box that holds the points. Without any, it is the origin.
pub fn bounding_box(points: impl IntoIterator<Item = Point>) -> Bounds {
    let mut points = points.into_iter();
    let mut low = points.next().unwrap_or_default();
    let mut high = low;
    for [x, y] in points {
        low = [low[0].min(x), low[1].min(y)];
        high = [high[0].max(x), high[1].max(y)];
    }
    [low, high]
}
