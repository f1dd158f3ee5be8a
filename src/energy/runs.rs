//! How runs go under the best play: where they end, what each encounter costs them, and when they drink.

use std::ops::RangeInclusive;

use super::strategy::{Game, Player, Stage};
use crate::limits;

#[derive(Default)]
pub struct Runs {
    /// For each encounter, the chance that the last life is lost there.
    pub ends: Vec<f64>,
    /// For each encounter, how much the win chance would rise without it.
    pub costs: Vec<f64>,
    pub drinks: Vec<Drink>,
}

/// A position in which some runs drink.
pub struct Drink {
    pub encounter: usize,
    pub lives: i64,
    pub flasks: usize,
    /// The energies at which it is best to.
    pub energies: RangeInclusive<i64>,
    /// The share of runs that do.
    pub chance: f64,
}

/// Carries the share of runs in each position from the first encounter on, unless the level is too large.
pub fn runs(game: Game<'_>) -> Option<Runs> {
    let (count, width, length) = (game.hazards.iter().len(), game.flasks + 1, game.energy as usize);
    let size = [count.max(1), width, length.max(16)]
        .iter()
        .fold(game.lives as u64, |size, &factor| size.saturating_mul(factor as u64));
    if size > limits::FIGHT_STATES {
        return None;
    }
    let mut visited: Vec<Vec<Stage>> = Vec::new();
    game.chance(Player::Best, |stages| visited.push(stages.to_vec()))?;
    let stages = |lives: usize, encounter: usize| &visited[lives.min(visited.len() / count) * count - 1 - encounter];
    let mut shares = vec![vec![vec![0.0; length]; width]; game.lives as usize];
    shares[game.lives as usize - 1][game.flasks][length - 1] = 1.0;
    let mut runs = Runs::default();
    for (encounter, hazard) in game.hazards.iter().enumerate() {
        let (mut cost, mut fallen) = (0.0, vec![0.0; width]);
        for (lives, shares) in shares.iter_mut().enumerate().map(|(fewer, shares)| (fewer + 1, shares)).rev() {
            let (here, next) =
                (stages(lives, encounter), (encounter + 1 < count).then(|| stages(lives, encounter + 1)));
            for (flasks, shares) in shares.iter_mut().enumerate() {
                let gain = |at: usize| next.map_or(1.0, |next| next[flasks].chances[at]) - here[flasks].chances[at];
                cost += shares.iter().enumerate().map(|(at, share)| share * gain(at)).sum::<f64>();
                shares[length - 1] += fallen[flasks];
            }
            for flasks in (0..width).rev() {
                if let [.., fewer, shares] = &mut shares[..=flasks] {
                    let drinks = &here[flasks].drinks;
                    let drinking: Vec<f64> = shares
                        .iter_mut()
                        .zip(drinks)
                        .map(|(share, &drinks)| if drinks { std::mem::take(share) } else { 0.0 })
                        .collect();
                    let found = stretches(drinks)
                        .map(|at| (drinking[at.clone()].iter().sum(), *at.start() as i64 + 1..=*at.end() as i64 + 1));
                    let drink = |(chance, energies)| Drink { encounter, lives: lives as i64, flasks, energies, chance };
                    runs.drinks.extend(found.map(drink).filter(|drink| drink.chance > 1e-9));
                    fewer
                        .iter_mut()
                        .zip(game.hazards.flask.forward(&drinking).0)
                        .for_each(|(share, more)| *share += more);
                }
                (shares[flasks], fallen[flasks]) = hazard.forward(&shares[flasks]);
            }
        }
        runs.ends.push(fallen.iter().sum());
        runs.costs.push(cost);
    }
    Some(runs)
}

fn stretches(flags: &[bool]) -> impl Iterator<Item = RangeInclusive<usize>> {
    let stretches = flags.chunk_by(bool::eq).scan(0, |end, alike| {
        *end += alike.len();
        Some(alike[0].then(|| *end - alike.len()..=*end - 1))
    });
    stretches.flatten()
}
