//! Every way that the dice can fall. A step is played again and again, and its throws count up like an odometer.

#[derive(Default)]
pub struct Dice {
    /// Each throw of this play: the face that is up, and how many faces there are.
    throws: Vec<(usize, usize)>,
    thrown: usize,
    chance: f64,
}

impl Dice {
    /// Calls `play` once for each way, and gives its results with their chances. There are none if the ways are more
    /// than `allowance`, which is counted down.
    pub fn outcomes<T>(allowance: &mut usize, mut play: impl FnMut(&mut Self) -> T) -> Option<Vec<(T, f64)>> {
        let mut dice = Self::default();
        let mut outcomes = Vec::new();
        loop {
            *allowance = allowance.checked_sub(1)?;
            dice.thrown = 0;
            dice.chance = 1.0;
            let outcome = play(&mut dice);
            outcomes.push((outcome, dice.chance));
            while dice.throws.pop_if(|(face, faces)| *face + 1 == *faces).is_some() {}
            match dice.throws.last_mut() {
                Some((face, _)) => *face += 1,
                None => return Some(outcomes),
            }
        }
    }

    fn throw(&mut self, faces: usize) -> usize {
        if self.thrown == self.throws.len() {
            self.throws.push((0, faces));
        }
        self.thrown += 1;
        self.throws[self.thrown - 1].0
    }

    pub fn roll(&mut self, faces: usize) -> usize {
        self.chance /= faces as f64;
        self.throw(faces) + 1
    }

    /// Draws one of `choices` in proportion to its weight, or nothing if no weight is above 0.
    pub fn draw<T>(&mut self, choices: impl IntoIterator<Item = (T, f64)>) -> Option<T> {
        let mut choices: Vec<(T, f64)> = choices.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        if choices.is_empty() {
            return None;
        }
        let total: f64 = choices.iter().map(|(_, weight)| weight).sum();
        let (choice, weight) = choices.swap_remove(self.throw(choices.len()));
        self.chance *= weight / total;
        Some(choice)
    }
}
