//! Where the cells lie among the pixels, and which of them a tile or an object covers. Pairs are `[x, y]`.

use std::ops::Range;

use super::scene::Scene;
use super::shape::{Figure, extent};
use super::slivers::Footprint;

/// The part of a cell that is put down to rounding.
pub const SLACK: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Lattice {
    origin: [f64; 2],
    cell: [f64; 2],
    /// Columns and rows.
    pub size: [usize; 2],
}

impl Lattice {
    /// An infinite map is as large as its tiles and these figures.
    pub fn of<'f>(scene: &Scene, figures: impl Iterator<Item = &'f Figure>) -> Self {
        let Scene { origin, cell, .. } = *scene;
        if let Some(size) = scene.size {
            return Self { origin, cell, size };
        }
        // The first and the last cell whose centre a box holds, and at least the cell of its own centre.
        let ends = |[low, high]: [[f64; 2]; 2]| {
            let index = |axis: usize, pixel: f64| (pixel - origin[axis]) / cell[axis];
            let middle = |axis: usize| index(axis, low[axis].midpoint(high[axis])).floor();
            [
                [0, 1].map(|axis| (index(axis, low[axis]) + 0.5).floor().min(middle(axis))),
                [0, 1].map(|axis| (index(axis, high[axis]) - 0.5).floor().max(middle(axis))),
            ]
        };
        let tiles =
            scene.layers.iter().flat_map(|layer| layer.placed().filter(|(_, at)| !layer.palette[*at].is_parallax));
        let [first, last] = extent(tiles.map(|(bounds, _)| bounds).chain(figures.map(Figure::bounds)).flat_map(ends));
        Self {
            origin: [0, 1].map(|axis| origin[axis] + first[axis] * cell[axis]),
            cell,
            size: [0, 1].map(|axis| (last[axis] - first[axis] + 1.0) as usize),
        }
    }

    /// A point, counted in cells from the corner.
    fn scaled(self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.cell[axis])
    }

    pub fn cell_at(self, point: [f64; 2]) -> Option<usize> {
        self.cell_of_scaled(self.scaled(point))
    }

    fn cell_of_scaled(self, point: [f64; 2]) -> Option<usize> {
        let [column, row] =
            [0, 1].map(|axis| (0.0..self.size[axis] as f64).contains(&point[axis]).then_some(point[axis] as usize));
        Some(row? * self.size[0] + column?)
    }

    /// The columns and the rows whose centres lie in a box.
    fn spans(self, bounds: [[f64; 2]; 2]) -> [Range<usize>; 2] {
        let [low, high] = bounds.map(|corner| self.scaled(corner).map(|index| (index + 0.5) as usize));
        [0, 1].map(|axis| low[axis]..high[axis].min(self.size[axis]))
    }

    /// How many cells have their centres in a box.
    pub fn area(self, bounds: [[f64; 2]; 2]) -> usize {
        self.spans(bounds).iter().map(ExactSizeIterator::len).product()
    }

    /// The cells whose centres lie in a box, and those centres.
    pub fn cells_in(self, bounds: [[f64; 2]; 2]) -> impl Iterator<Item = (usize, [f64; 2])> {
        let [columns, rows] = self.spans(bounds);
        let centre = move |axis: usize, index: usize| self.origin[axis] + (index as f64 + 0.5) * self.cell[axis];
        let rows = if columns.is_empty() { 0..0 } else { rows };
        rows.flat_map(move |row| {
            columns.clone().map(move |column| (row * self.size[0] + column, [centre(0, column), centre(1, row)]))
        })
    }

    /// The cells whose centres lie in a figure, and at least one. A thin wall also covers those that it passes
    /// through, unless it only grazes them.
    pub fn covered(self, figure: &Figure, is_wall: bool) -> Vec<usize> {
        let inside = self.cells_in(figure.bounds()).filter(|&(_, centre)| figure.contains(centre));
        let mut cells: Vec<usize> = inside.map(|(cell, _)| cell).collect();
        let is_traced = is_wall && figure.is_thinner_than(self.cell);
        if is_traced {
            cells.extend(self.passed_through(figure, &cells));
        }
        // The middle of a bent figure need not be part of it.
        if cells.is_empty() || (!is_traced && figure.contains(figure.centre())) {
            cells.extend(self.cell_at(figure.centre()));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Whether a figure is thinner than a cell, and its box reaches into the map.
    pub fn is_grazed_by(self, figure: &Figure) -> bool {
        let [low, high] = figure.bounds().map(|corner| self.scaled(corner));
        figure.is_thinner_than(self.cell) && (0..2).all(|axis| high[axis] > 0.0 && low[axis] < self.size[axis] as f64)
    }

    /// The cells that a thin wall closes besides those `inside` it, which are in order.
    fn passed_through(self, figure: &Figure, inside: &[usize]) -> Vec<usize> {
        let has_inside = figure.has_inside();
        let mut footprint = Footprint::default();
        for edge in figure.edges() {
            self.trace(edge, has_inside, &mut footprint);
        }
        let cell = |place: [i64; 2]| self.cell_of_scaled(place.map(|index| index as f64));
        let is_inside = |place| cell(place).is_some_and(|cell| inside.binary_search(&cell).is_ok());
        footprint.closed(is_inside).filter_map(cell).collect()
    }

    /// The work of [`Self::covered`].
    pub fn strokes(self, figure: &Figure, is_wall: bool) -> usize {
        let crossings = |edge: [[f64; 2]; 2]| 1 + self.crossed(edge).iter().map(ExactSizeIterator::len).sum::<usize>();
        let traced: usize = if is_wall { figure.edges().into_iter().map(crossings).sum() } else { 0 };
        self.area(figure.bounds()).saturating_mul(figure.complexity()).saturating_add(traced)
    }

    /// The lines between columns, and between rows, that an edge meets.
    fn crossed(self, edge: [[f64; 2]; 2]) -> [Range<usize>; 2] {
        let [low, high] = extent(edge.into_iter().map(|end| self.scaled(end)));
        [0, 1].map(|axis| low[axis].ceil() as usize..(high[axis].ceil() as usize).min(self.size[axis] + 1))
    }

    /// Adds the cells that an edge passes through. Along the side of a cell, the rim of an area adds none, and a line
    /// adds the cell below or to the right.
    fn trace(self, edge: [[f64; 2]; 2], has_inside: bool, footprint: &mut Footprint) {
        let [from, to] = edge.map(|end| self.scaled(end));
        let way = [0, 1].map(|axis| to[axis] - from[axis]);
        let point = |share: f64| [0, 1].map(|axis| from[axis] + share * way[axis]);
        let mut cuts = vec![0.0, 1.0];
        for (axis, lines) in self.crossed(edge).into_iter().enumerate() {
            cuts.extend(lines.map(|line| (line as f64 - from[axis]) / way[axis]));
        }
        cuts.sort_by(f64::total_cmp);
        for piece in cuts.windows(2).filter(|piece| (piece[1] - piece[0]) * way[0].hypot(way[1]) > 4.0 * SLACK) {
            let middle = point(piece[0].midpoint(piece[1]));
            if !(has_inside && middle.iter().any(|index| (index - index.round()).abs() < SLACK)) {
                let place =
                    [0, 1].map(|axis| ((middle[axis] + SLACK).floor() as i64).clamp(-1, self.size[axis] as i64));
                footprint.add(place, [point(piece[0]), point(piece[1])]);
            }
        }
    }
}
