//! Where the cells lie among the pixels, and which of them a tile or an object covers. Pairs are `[x, y]`.

use std::ops::Range;

use super::scene::{Scene, TileLayer};
use super::shape::{Bounds, Edge, Figure, Point, bounding_box, middle, minus};
use super::slivers::{SLACK, WallTrace};

#[derive(Clone, Copy)]
pub struct Lattice {
    /// The top left corner of the first cell, in pixels.
    origin: Point,
    /// The size of a cell, in pixels.
    cell: [f64; 2],
    /// The number of columns and rows.
    size: [usize; 2],
}

impl Lattice {
    /// The cells of a scene. An infinite map is just large enough for its tiles and these figures.
    pub fn of<'f>(scene: &Scene, figures: impl Iterator<Item = &'f Figure>) -> Self {
        let Scene { origin, cell, .. } = *scene;
        if let Some(size) = scene.size {
            return Self { origin, cell, size };
        }
        let unsized_lattice = Self { origin, cell, size: [0; 2] };
        let tiles = scene.layers.iter().flat_map(TileLayer::ground_tiles).map(|(bounds, _)| bounds);
        let boxes = tiles.chain(figures.map(Figure::bounds));
        let [first, last] = bounding_box(boxes.flat_map(|bounds| unsized_lattice.first_and_last_cell(bounds)));
        Self {
            origin: [0, 1].map(|axis| origin[axis] + first[axis] * cell[axis]),
            cell,
            size: minus(last, first).map(|span| (span + 1.0) as usize),
        }
    }

    /// The column and row of the first and the last cell whose centre lies in a box. They may be off the map, and the
    /// cell of the box's own centre always lies between them.
    fn first_and_last_cell(self, bounds: Bounds) -> [Point; 2] {
        let [low, high] = bounds.map(|corner| self.in_cells(corner));
        let centre = self.in_cells(middle(bounds)).map(f64::floor);
        let first = [0, 1].map(|axis| (low[axis] + 0.5).floor().min(centre[axis]));
        let last = [0, 1].map(|axis| (high[axis] - 0.5).floor().max(centre[axis]));
        [first, last]
    }

    pub fn columns(self) -> usize {
        self.size[0]
    }

    pub fn rows(self) -> usize {
        self.size[1]
    }

    /// The `[row, column]` of a cell.
    #[cfg(feature = "cli")]
    pub fn position(self, cell: usize) -> [usize; 2] {
        [cell / self.columns(), cell % self.columns()]
    }

    /// A point, measured in cells from the map's corner.
    fn in_cells(self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.cell[axis])
    }

    pub fn cell_at(self, point: Point) -> Option<usize> {
        self.cell_index(self.in_cells(point))
    }

    /// The cell at a point that is measured in cells, unless that is off the map.
    fn cell_index(self, [x, y]: Point) -> Option<usize> {
        let is_on_map = (0.0..self.columns() as f64).contains(&x) && (0.0..self.rows() as f64).contains(&y);
        is_on_map.then(|| y as usize * self.columns() + x as usize)
    }

    /// The columns and the rows whose centres lie in a box.
    fn spans(self, bounds: Bounds) -> [Range<usize>; 2] {
        let [low, high] = bounds.map(|corner| self.in_cells(corner).map(|index| (index + 0.5) as usize));
        [0, 1].map(|axis| low[axis]..high[axis].min(self.size[axis]))
    }

    /// How many cells have their centres in a box.
    pub fn area(self, bounds: Bounds) -> usize {
        let [columns, rows] = self.spans(bounds);
        columns.len() * rows.len()
    }

    /// The cells whose centres lie in a box, and those centres.
    pub fn cells_in(self, bounds: Bounds) -> impl Iterator<Item = (usize, Point)> {
        let [columns, rows] = self.spans(bounds);
        let centre = move |axis: usize, index: usize| self.origin[axis] + (index as f64 + 0.5) * self.cell[axis];
        // A tall box without columns must not cost a step for each row.
        let rows = if columns.is_empty() { 0..0 } else { rows };
        rows.flat_map(move |row| {
            columns.clone().map(move |column| (row * self.columns() + column, [centre(0, column), centre(1, row)]))
        })
    }

    /// The cells whose centres lie in a figure, in order, and at least the cell of its own centre. A thin wall covers
    /// the cells that it passes through instead of that one, unless it only grazes them.
    pub fn covered(self, figure: &Figure, is_wall: bool) -> Vec<usize> {
        let inside = self.cells_in(figure.bounds()).filter(|&(_, centre)| figure.contains(centre));
        let mut cells: Vec<usize> = inside.map(|(cell, _)| cell).collect();
        let is_thin_wall = is_wall && figure.is_thinner_than(self.cell);
        if is_thin_wall {
            cells.extend(self.passed_through(figure, &cells));
        }
        // The centre of a bent figure need not be part of it.
        let needs_centre = cells.is_empty() || (!is_thin_wall && figure.contains(figure.centre()));
        if needs_centre && let Some(cell) = self.cell_at(figure.centre()) {
            cells.push(cell);
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The work of [`Self::covered`], in cells that are looked at.
    pub fn cost(self, figure: &Figure, is_wall: bool) -> usize {
        let mut cost = self.area(figure.bounds()).saturating_mul(figure.complexity());
        if is_wall {
            for edge in figure.edges() {
                let [across, down] = self.crossed_lines(edge);
                cost = cost.saturating_add(1 + across.len() + down.len());
            }
        }
        cost
    }

    /// Whether a figure is thinner than a cell, and its box reaches into the map.
    pub fn is_grazed_by(self, figure: &Figure) -> bool {
        let [low, high] = figure.bounds().map(|corner| self.in_cells(corner));
        figure.is_thinner_than(self.cell) && (0..2).all(|axis| high[axis] > 0.0 && low[axis] < self.size[axis] as f64)
    }

    /// The cells that a thin wall closes besides those `inside` it, which must be in order.
    fn passed_through(self, figure: &Figure, inside: &[usize]) -> Vec<usize> {
        let has_inside = figure.has_inside();
        let mut trace = WallTrace::default();
        for edge in figure.edges() {
            self.trace_edge(edge, has_inside, &mut trace);
        }
        let cell = |square: [i64; 2]| self.cell_index(square.map(|index| index as f64));
        let is_inside = |square| cell(square).is_some_and(|cell| inside.binary_search(&cell).is_ok());
        trace.closed(is_inside).filter_map(cell).collect()
    }

    /// The lines between columns, and the lines between rows, that an edge meets.
    fn crossed_lines(self, edge: Edge) -> [Range<usize>; 2] {
        let [low, high] = bounding_box(edge.map(|end| self.in_cells(end)));
        [0, 1].map(|axis| low[axis].ceil() as usize..(high[axis].ceil() as usize).min(self.size[axis] + 1))
    }

    /// Cuts an edge where it crosses from cell to cell, and adds each piece to the trace. A piece that runs along the
    /// side of a cell is left out if the figure has an inside. If not, it counts for the cell below or to the right.
    fn trace_edge(self, edge: Edge, has_inside: bool, trace: &mut WallTrace) {
        let [from, to] = edge.map(|end| self.in_cells(end));
        let direction = minus(to, from);
        let length = direction[0].hypot(direction[1]);
        // A cut is a share of the edge, from 0 at its start to 1 at its end.
        let mut cuts = vec![0.0, 1.0];
        for (axis, lines) in self.crossed_lines(edge).into_iter().enumerate() {
            cuts.extend(lines.map(|line| (line as f64 - from[axis]) / direction[axis]));
        }
        cuts.sort_by(f64::total_cmp);
        let point_at = |cut: f64| [0, 1].map(|axis| from[axis] + cut * direction[axis]);
        for &[start, end] in cuts.array_windows().filter(|[start, end]| (end - start) * length > 4.0 * SLACK) {
            let centre = point_at(start.midpoint(end));
            let is_on_side = centre.iter().any(|index| (index - index.round()).abs() < SLACK);
            if has_inside && is_on_side {
                continue;
            }
            let square = [0, 1].map(|axis| ((centre[axis] + SLACK).floor() as i64).clamp(-1, self.size[axis] as i64));
            trace.add(square, [point_at(start), point_at(end)]);
        }
    }
}
