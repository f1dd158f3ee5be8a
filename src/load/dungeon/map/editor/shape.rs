//! Where an object lies. Pairs are `[x, y]`, in pixels, with y downwards.

#[derive(Clone, Debug)]
pub enum Outline {
    Rectangle,
    Ellipse,
    /// A rectangle with half circles for its shorter sides.
    Capsule,
    /// The corners, from the anchor.
    Polygon(Vec<[f64; 2]>),
    /// The same, of a line, which has no inside.
    Line(Vec<[f64; 2]>),
}

/// An outline in a box, turned about an anchor.
#[derive(Clone, Debug)]
pub struct Figure {
    outline: Outline,
    anchor: [f64; 2],
    /// The corners of the box before it is turned, from the anchor.
    low: [f64; 2],
    high: [f64; 2],
    /// Where the turn takes the two axes. It keeps areas.
    axes: [[f64; 2]; 2],
}

impl Figure {
    /// A box of `size` whose `pivot`, from `[0, 0]` at its top left to `[1, 1]` at its bottom right, is at `anchor`.
    pub fn boxed(outline: Outline, anchor: [f64; 2], size: [f64; 2], pivot: [f64; 2]) -> Self {
        let corners = [0.0, 1.0].map(|side| [0, 1].map(|axis| (side - pivot[axis]) * size[axis]));
        Self::around(outline, anchor, extent(corners.into_iter()))
    }

    /// A polygon or a line through `points`, which are measured from `anchor`.
    pub fn through(points: Vec<[f64; 2]>, anchor: [f64; 2], outline: fn(Vec<[f64; 2]>) -> Outline) -> Self {
        let corners = extent(points.iter().copied());
        Self::around(outline(points), anchor, corners)
    }

    fn around(outline: Outline, anchor: [f64; 2], [low, high]: [[f64; 2]; 2]) -> Self {
        Self { outline, anchor, low, high, axes: [[1.0, 0.0], [0.0, 1.0]] }
    }

    pub fn turned(self, axes: [[f64; 2]; 2]) -> Self {
        Self { axes, ..self }
    }

    pub fn move_back(&mut self, offset: [f64; 2]) {
        self.anchor = [0, 1].map(|axis| self.anchor[axis] - offset[axis]);
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.anchor[axis] + x * self.axes[0][axis] + y * self.axes[1][axis])
    }

    fn corners(&self) -> [[f64; 2]; 4] {
        [self.low, [self.low[0], self.high[1]], self.high, [self.high[0], self.low[1]]]
    }

    /// A point just above the middle of its lowest side.
    pub fn feet(&self) -> [f64; 2] {
        let [x, y] = self.centre();
        [x, y.max(self.bounds()[1][1] - 1e-3)]
    }

    /// The ends of each straight piece of its outline. An ellipse is taken for a polygon, and a capsule for its box.
    pub fn edges(&self) -> Vec<[[f64; 2]; 2]> {
        let on_ellipse = |step: u8| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 32.0).sin_cos();
            [0, 1].map(|axis| self.low[axis] + (self.high[axis] - self.low[axis]) * (1.0 + [cos, sin][axis]) / 2.0)
        };
        let mut points = match &self.outline {
            Outline::Polygon(points) | Outline::Line(points) => points.clone(),
            Outline::Ellipse => (0..32).map(on_ellipse).collect(),
            Outline::Rectangle | Outline::Capsule => self.corners().into(),
        };
        if !matches!(self.outline, Outline::Line(_)) {
            points.extend(points.first().copied());
        }
        points.windows(2).map(|pair| [self.place(pair[0]), self.place(pair[1])]).collect()
    }

    /// The area inside its outline, and the length of that.
    fn measures(&self) -> (f64, f64) {
        let (edges, from_anchor) = (self.edges(), |point: [f64; 2]| [0, 1].map(|axis| point[axis] - self.anchor[axis]));
        let area: f64 = edges.iter().map(|edge| edge.map(from_anchor)).map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
        (area.abs() / 2.0, edges.iter().map(|[a, b]| (b[0] - a[0]).hypot(b[1] - a[1])).sum())
    }

    pub fn has_inside(&self) -> bool {
        !matches!(self.outline, Outline::Line(_)) && self.measures().0 > 1e-6
    }

    /// A polygon that bends or slants is as thick as the rectangle with its area and the length of its outline.
    pub fn is_thinner_than(&self, cell: [f64; 2]) -> bool {
        let is_upright = self.axes[0][0].abs() >= self.axes[0][1].abs();
        let is_thin =
            |axis: usize| self.high[axis] - self.low[axis] < cell[if is_upright { axis } else { 1 - axis }] - 1e-6;
        match self.outline {
            Outline::Line(_) => true,
            _ if is_thin(0) || is_thin(1) => true,
            Outline::Polygon(_) => {
                let (area, length) = self.measures();
                length / 4.0 - (length * length / 16.0 - area).sqrt() < cell[0].min(cell[1]) - 1e-3
            }
            _ => false,
        }
    }

    pub fn centre(&self) -> [f64; 2] {
        self.place([0, 1].map(|axis| self.low[axis].midpoint(self.high[axis])))
    }

    /// The top left and bottom right corners of an upright box that holds the figure.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        extent(self.corners().into_iter().map(|corner| self.place(corner)))
    }

    /// The work of one call to [`Self::contains`].
    pub fn complexity(&self) -> usize {
        if let Outline::Polygon(corners) = &self.outline { corners.len() } else { 1 }
    }

    /// A point on a bottom or right edge is inside and one on a top or left edge is not, so that an object the size of
    /// a cell covers only the cell of its centre, wherever it stands.
    pub fn contains(&self, point: [f64; 2]) -> bool {
        let [x, y] = [0, 1].map(|axis| point[axis] - self.anchor[axis] - 1e-4);
        let local = [x * self.axes[1][1] - y * self.axes[1][0], y * self.axes[0][0] - x * self.axes[0][1]];
        let half = [0, 1].map(|axis| (self.high[axis] - self.low[axis]) / 2.0);
        let off = [0, 1].map(|axis| (local[axis] - self.low[axis] - half[axis]).abs());
        match &self.outline {
            Outline::Rectangle => off[0] < half[0] && off[1] < half[1],
            Outline::Ellipse => (off[0] / half[0]).hypot(off[1] / half[1]) < 1.0,
            Outline::Capsule => {
                let radius = half[0].min(half[1]);
                let [x, y] = [0, 1].map(|axis| (off[axis] - half[axis] + radius).max(0.0));
                x.hypot(y) < radius
            }
            Outline::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let crosses_ray = |(a, b): &(&[f64; 2], &[f64; 2])| {
                    (a[1] > local[1]) != (b[1] > local[1])
                        && local[0] < a[0] + (local[1] - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
                };
                edges.filter(crosses_ray).count() % 2 == 1
            }
            Outline::Line(_) => false,
        }
    }
}

/// The least and the greatest coordinates of some points, or the origin if there are none.
pub fn extent(points: impl Iterator<Item = [f64; 2]>) -> [[f64; 2]; 2] {
    let widen = |[low, high]: [[f64; 2]; 2], [least, most]: [[f64; 2]; 2]| {
        [[0, 1].map(|axis| low[axis].min(least[axis])), [0, 1].map(|axis| high[axis].max(most[axis]))]
    };
    points.map(|point| [point, point]).reduce(widen).unwrap_or_default()
}
