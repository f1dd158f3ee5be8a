//! Where an object lies. Pairs are `[x, y]`, in pixels, with y downwards.

#[derive(Clone, Debug)]
pub enum Outline {
    Rectangle,
    Ellipse,
    /// A rectangle with half circles for its shorter sides.
    Capsule,
    /// The corners, from the anchor.
    Polygon(Vec<[f64; 2]>),
    /// A line has no inside.
    Line,
}

/// An outline in a box, turned about an anchor.
#[derive(Clone, Debug)]
pub struct Figure {
    outline: Outline,
    anchor: [f64; 2],
    /// The corners of the box before it is turned, from the anchor.
    low: [f64; 2],
    high: [f64; 2],
    sin: f64,
    cos: f64,
}

impl Figure {
    /// A box of `size` whose `pivot`, from `[0, 0]` at its top left to `[1, 1]` at its bottom right, is at `anchor`.
    pub fn boxed(outline: Outline, anchor: [f64; 2], size: [f64; 2], pivot: [f64; 2]) -> Self {
        let corners = [0.0, 1.0].map(|side| [0, 1].map(|axis| (side - pivot[axis]) * size[axis]));
        Self::around(outline, anchor, &corners)
    }

    /// The box round `points`, which are measured from `anchor`.
    pub fn around(outline: Outline, anchor: [f64; 2], points: &[[f64; 2]]) -> Self {
        let [low, high] = extent(points.iter().copied());
        Self { outline, anchor, low, high, sin: 0.0, cos: 1.0 }
    }

    pub fn turned_clockwise(self, degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        // A quarter turn must be exact, or an edge that runs through the centres of cells falls on either side.
        let exact = |ratio: f64| if degrees % 90.0 == 0.0 { ratio.round() } else { ratio };
        Self { sin: exact(sin), cos: exact(cos), ..self }
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.anchor[0] + x * self.cos - y * self.sin, self.anchor[1] + x * self.sin + y * self.cos]
    }

    pub fn centre(&self) -> [f64; 2] {
        self.place([0, 1].map(|axis| self.low[axis].midpoint(self.high[axis])))
    }

    /// The top left and bottom right corners of an upright box that holds the figure.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        let (low, high) = (self.low, self.high);
        extent([low, [low[0], high[1]], [high[0], low[1]], high].into_iter().map(|corner| self.place(corner)))
    }

    /// The work of one call to [`Self::contains`].
    pub fn complexity(&self) -> usize {
        if let Outline::Polygon(corners) = &self.outline { corners.len() } else { 1 }
    }

    /// A point on a bottom or right edge is inside and one on a top or left edge is not, so that an object the size of
    /// a cell covers only the cell of its centre, wherever it stands.
    pub fn contains(&self, point: [f64; 2]) -> bool {
        let [x, y] = [0, 1].map(|axis| point[axis] - self.anchor[axis] - 1e-4);
        let local = [x * self.cos + y * self.sin, y * self.cos - x * self.sin];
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
            Outline::Line => false,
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
