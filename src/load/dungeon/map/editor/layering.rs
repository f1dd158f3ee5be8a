//! From a scene to cells: tile layers from the lowest up, then objects, each drawn over what is there. Scenery is not
//! drawn. A tile or an object covers the cells whose centres lie inside it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::label::Label;
use super::scene::{Object, Scene, TileLayer};
use super::shape::{Figure, extent};
use crate::dungeon::{Action, Cell, Feature};
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect};
use crate::limits;
use crate::load::dungeon::map::drawing::{Drawing, Mark, cell_count};
use crate::load::dungeon::map::legend::{Legend, Meaning};

/// How often the cells of a file may be drawn over in all. A few lines can describe any number of vast objects.
const MOST_STROKES: usize = 4 * limits::CELLS;

/// Draws the scenes of one file.
pub struct Layering<'a> {
    pub legend: &'a Legend,
    ignored: BTreeSet<String>,
    cells: usize,
    strokes: usize,
}

/// Where the cells lie among the pixels. Pairs are `[x, y]`.
#[derive(Clone, Copy)]
struct Lattice {
    origin: [f64; 2],
    cell: [f64; 2],
    size: [usize; 2],
}

impl<'a> Layering<'a> {
    pub fn new(legend: &'a Legend) -> Self {
        Self { legend, ignored: BTreeSet::new(), cells: 0, strokes: 0 }
    }

    /// Each kind of thing that meant nothing.
    pub fn into_ignored(self) -> Vec<String> {
        self.ignored.into_iter().collect()
    }

    pub fn draw(&mut self, scene: &Scene) -> Result<Drawing> {
        let mut objects = Vec::new();
        for object in &scene.objects {
            let meaning = object.label.meaning(self.legend).map_err(|error| error.about(object.title()))?;
            objects.extend(self.unless_scenery(&object.label, meaning).map(|meaning| (object, meaning)));
        }
        let figures = || objects.iter().map(|(object, _)| &object.figure);
        let lattice = Lattice::of(scene, figures());
        self.check_limits(scene, lattice, figures())?;

        let mut drawing = Drawing::filled(lattice.size[1], lattice.size[0], Cell::Amount(0))?;
        let mut has_tile = vec![false; drawing.map.cells.len()];
        for layer in &scene.layers {
            self.draw_tiles(&mut drawing, lattice, layer, &mut has_tile)?;
        }
        if scene.is_void_solid {
            let void = self.legend.get("empty").unwrap_or(&Meaning::Wall);
            (0..has_tile.len()).filter(|&cell| !has_tile[cell]).for_each(|cell| drawing.draw(cell, "empty", void));
        }
        for (object, meaning) in &objects {
            self.draw_object(&mut drawing, lattice, object, meaning)?;
        }
        Ok(drawing)
    }

    /// Notes a kind of thing that has no meaning, for the warning.
    fn unless_scenery(&mut self, label: &Label, meaning: Option<Meaning>) -> Option<Meaning> {
        if meaning.is_none() && !label.kind.is_empty() {
            self.ignored.insert(label.kind.clone());
        }
        meaning.filter(|meaning| *meaning != Meaning::Scenery)
    }

    fn check_limits<'f>(
        &mut self,
        scene: &Scene,
        lattice: Lattice,
        figures: impl Iterator<Item = &'f Figure>,
    ) -> Result<()> {
        let cells = cell_count(lattice.size[1], lattice.size[0])?;
        let area = |bounds| lattice.spans(bounds).iter().map(ExactSizeIterator::len).product::<usize>();
        let tiles = scene.patches().map(|(layer, patch)| {
            area([patch.corner, layer.bounds(patch, [patch.columns, patch.tiles.len() / patch.columns.max(1)])[0]])
        });
        let objects = figures.map(|figure| area(figure.bounds()).saturating_mul(figure.complexity()));
        let strokes = tiles.chain(objects).fold(self.strokes, usize::saturating_add);
        if self.cells + cells > limits::CELLS {
            let cause = format!("the levels of the file are together past the limit of {} cells", limits::CELLS);
            return Err(Error::invalid(cause).fix("choose one with `map_level`"));
        }
        if strokes > MOST_STROKES {
            let cause = format!("the layers and objects together cover more than the limit of {MOST_STROKES} cells");
            return Err(Error::invalid(cause).fix("use fewer or smaller ones"));
        }
        (self.cells, self.strokes) = (self.cells + cells, strokes);
        Ok(())
    }

    fn draw_tiles(
        &mut self,
        drawing: &mut Drawing,
        lattice: Lattice,
        layer: &TileLayer,
        has_tile: &mut [bool],
    ) -> Result<()> {
        let about_layer = |error: Error| error.about(&layer.label.kind);
        let fallback = layer.label.meaning(self.legend).map_err(about_layer)?;
        let mut palette = Vec::new();
        for label in &layer.palette {
            let about_tile = |error: Error| error.about(if label.kind.is_empty() { "a tile" } else { &label.kind });
            palette.push(match label.meaning(self.legend).map_err(about_tile).map_err(about_layer)? {
                None if fallback.is_some() => (&layer.label, self.unless_scenery(label, fallback.clone())),
                own => (label, self.unless_scenery(label, own)),
            });
        }
        let marked_below: BTreeSet<usize> = drawing.starts.iter().chain(&drawing.goals).map(|mark| mark.cell).collect();
        let (mut hidden, mut marks, mut cells) = (BTreeSet::<usize>::new(), Vec::new(), Vec::new());
        for patch in &layer.patches {
            for (place, tile) in patch.placed() {
                cells.clear();
                cells.extend(lattice.cells_in(layer.bounds(patch, place)).map(|(cell, _)| cell));
                for &cell in &cells {
                    has_tile[cell] = true;
                }
                let (label, Some(meaning)) = &palette[tile] else { continue };
                hidden.extend(cells.iter().filter(|cell| marked_below.contains(cell)));
                if matches!(meaning, Meaning::Start | Meaning::Goal) {
                    let [low, high] = layer.bounds(patch, place);
                    let centre = lattice.cell_at([0, 1].map(|axis| low[axis].midpoint(high[axis])));
                    let cell = centre.filter(|centre| cells.contains(centre)).or(cells.first().copied());
                    marks.extend(cell.map(|cell| (cell, label, meaning)));
                    draw_once(drawing, &cells, "", &Meaning::Floor);
                } else {
                    draw_once(drawing, &cells, label.name(), meaning);
                }
            }
        }
        drawing.starts.retain(|mark| !hidden.contains(&mark.cell));
        drawing.goals.retain(|mark| !hidden.contains(&mark.cell));
        for (cell, label, meaning) in marks {
            drawing.draw(cell, &label.kind, meaning);
        }
        Ok(())
    }

    fn draw_object(
        &mut self,
        drawing: &mut Drawing,
        lattice: Lattice,
        object: &Object,
        meaning: &Meaning,
    ) -> Result<()> {
        let figure = &object.figure;
        let centre = lattice.cell_at(figure.centre());
        if matches!(meaning, Meaning::Start | Meaning::Goal) {
            let outside = || Error::invalid(format!("{} lies outside the map", object.title())).fix("move it inside");
            let mark = Mark { cell: centre.ok_or_else(outside)?, name: object.title() };
            // A start or a goal in a wall is a mistake to report, not a way through the wall.
            if drawing.map.cell(mark.cell) != Cell::Wall {
                drawing.draw(mark.cell, "", &Meaning::Floor);
            }
            if *meaning == Meaning::Start { &mut drawing.starts } else { &mut drawing.goals }.push(mark);
            return Ok(());
        }
        let inside =
            lattice.cells_in(figure.bounds()).filter(|&(cell, at)| Some(cell) != centre && figure.contains(at));
        let cells: Vec<usize> = inside.map(|(cell, _)| cell).chain(centre).collect();
        if cells.is_empty() {
            self.ignored.insert(format!("{} outside the map", object.label.kind));
        }
        draw_once(drawing, &cells, object.label.name(), meaning);
        Ok(())
    }
}

/// Draws something that acts once in all over `cells`.
fn draw_once(drawing: &mut Drawing, cells: &[usize], name: &str, meaning: &Meaning) {
    let (name, action) = match *meaning {
        Meaning::Action { ref name, ref action } if cells.len() > 1 => (name.as_str(), action.clone()),
        Meaning::Amount(amount) if cells.len() > 1 && amount != 0 => {
            let effect = if amount < 0 { Effect::Damage } else { Effect::Heal };
            (name, Action::Effect(effect(Dice::fixed(amount.abs().into()))))
        }
        _ => return cells.iter().for_each(|&cell| drawing.draw(cell, name, meaning)),
    };
    let map = &mut drawing.map;
    for &cell in cells {
        map.cells[cell] = Cell::Feature(map.features.len()).pack();
    }
    map.features.push(Feature { name: name.to_owned(), action, is_one_object: true });
}

impl Lattice {
    fn of<'f>(scene: &Scene, figures: impl Iterator<Item = &'f Figure>) -> Self {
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
        let tiles = scene.patches().flat_map(|(layer, patch)| patch.placed().map(|(at, _)| layer.bounds(patch, at)));
        let [first, last] = extent(tiles.chain(figures.map(Figure::bounds)).flat_map(ends));
        Self {
            origin: [0, 1].map(|axis| origin[axis] + first[axis] * cell[axis]),
            cell,
            size: [0, 1].map(|axis| (last[axis] - first[axis] + 1.0) as usize),
        }
    }

    fn cell_at(self, point: [f64; 2]) -> Option<usize> {
        let [column, row] = [0, 1].map(|axis| {
            let index = ((point[axis] - self.origin[axis]) / self.cell[axis]).floor();
            (0.0..self.size[axis] as f64).contains(&index).then_some(index as usize)
        });
        Some(row? * self.size[0] + column?)
    }

    /// The columns and the rows whose centres lie in a box.
    fn spans(self, [low, high]: [[f64; 2]; 2]) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let index = |pixel: f64| ((pixel - self.origin[axis]) / self.cell[axis] + 0.5) as usize;
            index(low[axis])..index(high[axis]).min(self.size[axis])
        })
    }

    /// The cells whose centres lie in a box, and those centres.
    fn cells_in(self, bounds: [[f64; 2]; 2]) -> impl Iterator<Item = (usize, [f64; 2])> {
        let [columns, rows] = self.spans(bounds);
        let centre = move |axis: usize, index: usize| self.origin[axis] + (index as f64 + 0.5) * self.cell[axis];
        let rows = if columns.is_empty() { 0..0 } else { rows };
        rows.flat_map(move |row| {
            columns.clone().map(move |column| (row * self.size[0] + column, [centre(0, column), centre(1, row)]))
        })
    }
}
