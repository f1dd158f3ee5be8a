//! The brute force: every state that a player can reach, and value iteration over them all.

use crate::dice::Dice;
use crate::game::Game;
use crate::rules::{Choice, Play, Seen};
use crate::state::{Phase, State};

/// Value iteration gives up after this many sweeps.
const MOST_SWEEPS: usize = 5000;

#[derive(Debug)]
pub struct Truth {
    pub can_be_won: bool,
    pub best: f64,
    pub novice: f64,
    /// There are none if they have no end.
    pub rounds: Option<f64>,
    pub seen: Seen,
}

/// There is no answer if it takes more than `allowance` steps, or if value iteration does not settle.
pub fn solve(game: &Game, mut allowance: usize) -> Option<Truth> {
    let mut seen = Seen::default();
    let best = Graph::explore(game, true, &mut allowance, &mut seen)?;
    let novice = Graph::explore(game, false, &mut allowance, &mut seen)?;
    let rounds = if novice.can_reach(&[Phase::Won, Phase::Lost]).contains(&false) {
        seen.insert("a fight without end");
        None
    } else {
        Some(novice.visits(Phase::RoundBegins)?)
    };
    let can_be_won = best.can_reach(&[Phase::Won])[0];
    Some(Truth { can_be_won, best: best.visits(Phase::Won)?, novice: novice.visits(Phase::Won)?, rounds, seen })
}

/// The rounds that a player can draw the battle out to on average, unless they are very many.
pub fn most_rounds(game: &Game, mut allowance: usize) -> Option<f64> {
    Graph::explore(game, true, &mut allowance, &mut Seen::default())?.visits(Phase::RoundBegins)
}

/// The states that a choice leads to, with their chances.
type Outcomes = Vec<(usize, f64)>;

/// The battle starts in state 0.
struct Graph {
    phases: Vec<Phase>,
    choices: Vec<Vec<Outcomes>>,
}

impl Graph {
    fn explore(game: &Game, is_best: bool, allowance: &mut usize, seen: &mut Seen) -> Option<Self> {
        let mut states = indexmap::IndexSet::<State, rustc_hash::FxBuildHasher>::default();
        states.insert(State::default());
        let mut graph = Self { phases: Vec::new(), choices: Vec::new() };
        while let Some(state) = states.get_index(graph.phases.len()).cloned() {
            let choices = match state.phase {
                Phase::Won | Phase::Lost => Vec::new(),
                _ if is_best => Play::new(game, &state, &mut Dice::default(), seen).choices(),
                _ => vec![Choice::Scripted],
            };
            let mut outcomes = Vec::new();
            for choice in choices {
                let step = |dice: &mut Dice| states.insert_full(Play::new(game, &state, dice, seen).step(choice)).0;
                outcomes.push(Dice::outcomes(allowance, step)?);
            }
            graph.phases.push(state.phase);
            graph.choices.push(outcomes);
        }
        Some(graph)
    }

    /// For each state, whether it can lead to one of the `ends`.
    fn can_reach(&self, ends: &[Phase]) -> Vec<bool> {
        let mut marked: Vec<bool> = self.phases.iter().map(|phase| ends.contains(phase)).collect();
        loop {
            let before = marked.clone();
            for (state, choices) in self.choices.iter().enumerate().rev() {
                marked[state] |= choices.iter().flatten().any(|&(next, _)| marked[next]);
            }
            if marked == before {
                return marked;
            }
        }
    }

    /// How often `phase` is visited on average, by a player who wants to. The values rise from 0, so stalling is worth
    /// nothing.
    fn visits(&self, phase: Phase) -> Option<f64> {
        let mut values = vec![0.0; self.phases.len()];
        for _ in 0..MOST_SWEEPS {
            let mut is_settled = true;
            for (state, choices) in self.choices.iter().enumerate().rev() {
                let mean = |outcomes: &Outcomes| outcomes.iter().map(|&(next, chance)| chance * values[next]).sum();
                let value = f64::from(self.phases[state] == phase) + choices.iter().map(mean).fold(0.0, f64::max);
                is_settled &= value - values[state] <= 1e-12 * value;
                values[state] = value;
            }
            if is_settled {
                return Some(values[0]);
            }
        }
        None
    }
}
