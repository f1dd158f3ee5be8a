//! The best player's choice in every cell, so that their play can be watched.

use rustc_hash::FxHashMap;

use super::cells::{Cells, Layout};
use super::folding::Folding;
use crate::battle::rules::{Driver, Game};
use crate::battle::run::Player;
use crate::battle::state::{Move, State};
use crate::support::error::Result;

/// The choice of a cell that was never reached.
pub const NO_CHOICE: u8 = u8::MAX;

/// The options at a choice. Of two that are equally good the earlier is taken, so the plainest come first: going on
/// before preparing, a free attack before other actions, and any action before waiting.
pub fn list_options<D: Driver>(game: &mut Game<'_, D>) -> Result<Vec<Option<Move>>> {
    let mut moves = Vec::new();
    game.moves(&mut moves)?;
    moves.sort_by_key(|chosen| {
        let action = &game.battle.actions[chosen.action];
        (!action.target.is_hostile(), !action.cost.is_empty())
    });
    let mut options: Vec<Option<Move>> = moves.into_iter().map(Some).collect();
    options.insert(if game.state.is_in_fight() { options.len() } else { 0 }, None);
    Ok(options)
}

#[derive(Debug)]
pub struct Policy {
    /// For each situation with a choice, each cell's place among the options.
    pub choices: FxHashMap<State, (Layout, Cells<u8>)>,
    pub folding: Folding,
    /// Roughly the room that it takes.
    pub bytes: usize,
}

impl Player for &Policy {
    /// Past the last round that was looked at, it plays as the novice does.
    fn choose<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<()> {
        let mut situation = game.state.clone();
        self.folding.generalise(&mut situation);
        let options = list_options(game)?;
        let place = match self.choices.get(&situation) {
            Some((layout, choices)) => choices.get(layout.cell(|unit| game.state.units[unit].hp), NO_CHOICE),
            None => NO_CHOICE,
        };
        let choice = match options.get(usize::from(place)) {
            Some(&choice) => choice,
            None if options.len() == 1 => None,
            None => game.novice_move()?,
        };
        game.play(choice);
        Ok(())
    }
}
