//! The rules, applied to every position whose stocks lie between two limits.
//!
//! A *span* is the highest stocks followed by the lowest. Whatever a position inside it does, the outcome lies inside
//! one of the spans that come out here. A span of a single position gives exactly what the plain rules give.

use crate::grid::model::{Model, Recipe};

/// Spans may split into so many times their number, and this many more.
const SPLINTERS: (usize, usize) = (3, 1024);

/// Why a production step was given up.
#[derive(Debug)]
pub enum Failure {
    Overflow {
        resource: usize,
    },
    /// The spans are too wide for so many units.
    Splintered,
}

/// Pays for a unit. Returns false, leaving the span unusable, if no position in it can.
#[inline]
pub fn pay(recipe: &Recipe, span: &mut [i64]) -> bool {
    let (high, low) = span.split_at_mut(span.len() / 2);
    recipe.cost.iter().all(|&(resource, amount)| {
        high[resource] -= amount;
        low[resource] = (low[resource] - amount).max(0);
        high[resource] >= 0
    })
}

/// Runs a production step on all of `spans`, splitting any in which the number of runs differs between positions.
/// `tags` has an entry for each span, and is copied when that splits.
pub fn produce<T: Copy>(model: &Model, fleet: &[i64], spans: &mut Vec<i64>, tags: &mut Vec<T>) -> Result<(), Failure> {
    let resources = model.resources();
    let (width, most) = (2 * resources, SPLINTERS.0 * tags.len() + SPLINTERS.1);
    for (recipe, &active) in model.recipes.iter().zip(fleet).filter(|&(_, &active)| active > 0) {
        let mut index = 0;
        while index < tags.len() {
            if tags.len() > most {
                return Err(Failure::Splintered);
            }
            let at = index * width;
            let runs = recipe.runs(active, &spans[at..at + resources]);
            for &(resource, amount) in &recipe.consumes {
                let needed = runs * amount;
                if spans[at + resources + resource] < needed {
                    // Those with too little of this resource for so many runs go to the back, to be dealt with in turn.
                    spans.extend_from_within(at..at + width);
                    spans[tags.len() * width + resource] = needed - 1;
                    tags.push(tags[index]);
                    spans[at + resources + resource] = needed;
                }
            }
            for &(resource, change) in &recipe.change {
                for stock in [at + resource, at + resources + resource] {
                    spans[stock] =
                        model.changed(resource, spans[stock], runs, change).ok_or(Failure::Overflow { resource })?;
                }
            }
            index += 1;
        }
    }
    Ok(())
}
