//! Counting what an editor's file holds.

use std::collections::HashSet;
use std::path::Path;

use super::label::{Label, Role};
use super::lattice::Lattice;
use super::layering::Work;
use super::meaning::Reading;
use super::offers::{self, Offer};
use super::read::scenes;
use crate::error::Result;
use crate::load::dungeon::map::drawing::cell_count;
use crate::load::dungeon::map::form::Form;
use crate::load::dungeon::map::guess::Guess;

/// The tiles of one kind in a layer, or one object.
pub struct Sighting<'a> {
    pub level: Option<&'a str>,
    /// The keys that would match it.
    pub offers: Vec<Offer>,
    /// How many tiles or objects.
    pub count: usize,
    pub cells: usize,
    pub first: Option<[usize; 2]>,
    /// Whether a property gives it a meaning without any key.
    pub acts: bool,
}

/// Tells `see` of everything in the file. Gives the number of cells without a tile where those are solid, and the first.
pub fn count(
    path: &Path,
    form: Form,
    level: Option<&str>,
    see: &mut dyn FnMut(Sighting<'_>),
) -> Result<Option<(usize, [usize; 2])>> {
    let (mut work, mut void) = (Work::default(), None);
    let is_value = |label: &Label, _: &HashSet<&str>| label.name(Role::Own).is_some();
    let outcomes = scenes(path, form, level, None, &is_value, &mut Vec::new(), &mut |level, scene| {
        let objects = || scene.objects.iter().filter(|object| !object.label.is_parallax);
        let lattice = Lattice::of(&scene, objects().map(|object| &object.figure).filter(|_| scene.layers.is_empty()));
        work.add(&scene, lattice, objects().map(|object| lattice.strokes(&object.figure, true)))?;
        let position = |cell: usize| [cell / lattice.size[0], cell % lattice.size[0]];
        let mut sight = |label: &Label, offers, count, cells, first: Option<usize>| {
            let acts = Reading::of(label, Vec::new()).is_ok_and(|reading| reading.is_drawn());
            see(Sighting { level, offers, count, cells, first: first.map(position), acts });
        };
        let mut has_tile = vec![false; cell_count(lattice.size[1], lattice.size[0])?];
        for layer in &scene.layers {
            let mut tallies = vec![(0, 0, None); layer.palette.len()];
            for (bounds, tile) in layer.placed().filter(|&(_, tile)| !layer.palette[tile].is_parallax) {
                let (count, cells, first) = &mut tallies[tile];
                *count += 1;
                for (cell, _) in lattice.cells_in(bounds) {
                    (has_tile[cell], *cells, *first) = (true, *cells + 1, Some(cell.min(first.unwrap_or(cell))));
                }
            }
            for (label, (count, cells, first)) in layer.palette.iter().zip(tallies).filter(|(_, tally)| tally.0 > 0) {
                sight(label, offers::of(label), count, cells, first);
            }
        }
        for object in objects() {
            let offers = offers::of(&object.label);
            let is_wall = offers.iter().any(|offer| matches!(offer.guess, Some((Guess::Wall, _))));
            let cells = lattice.covered(&object.figure, is_wall);
            sight(&object.label, offers, 1, cells.len(), cells.first().copied());
        }
        let first = has_tile.iter().position(|&has| !has).filter(|_| scene.is_void_solid);
        void = first.map(|first| (has_tile.iter().filter(|&&has| !has).count(), position(first)));
        Ok(())
    })?;
    outcomes.into_iter().try_for_each(|(_, outcome)| outcome)?;
    Ok(void)
}
