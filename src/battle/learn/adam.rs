//! Gradient ascent by Kingma and Ba's Adam, which gives each parameter a step of its own size.

/// How much of the running means of the gradient, and of its square, is kept at each step.
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;
/// A gradient that is usually much smaller than this moves its parameter little. That keeps a weight that is seldom in
/// play from wandering on noise.
const DAMPING: f32 = 5.0;
/// Running means below this are dropped, since processors are slow with the very smallest numbers.
const TINY: f32 = 1e-12;

#[derive(Clone)]
pub struct Adam {
    pub parameters: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    /// The shares of the two running means that are still their starting value of 0.
    momentum_left: f32,
    memory_left: f32,
}

impl Adam {
    pub fn new(parameters: Vec<f32>) -> Self {
        let zeros = vec![0.0; parameters.len()];
        Self { parameters, means: zeros.clone(), squares: zeros, momentum_left: 1.0, memory_left: 1.0 }
    }

    pub fn step(&mut self, gradient: &[f32], rate: f32) {
        self.momentum_left = flushed(self.momentum_left * MOMENTUM);
        self.memory_left = flushed(self.memory_left * MEMORY);
        let rate = rate / (1.0 - self.momentum_left);
        let square_scale = 1.0 / (1.0 - self.memory_left);
        let averages = self.means.iter_mut().zip(&mut self.squares);
        for ((parameter, slope), (mean, square)) in self.parameters.iter_mut().zip(gradient).zip(averages) {
            *mean = flushed(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
            *square = flushed(MEMORY * *square + (1.0 - MEMORY) * slope * slope);
            *parameter += rate * *mean / ((*square * square_scale).sqrt() + DAMPING);
        }
    }
}

fn flushed(number: f32) -> f32 {
    if number.abs() < TINY { 0.0 } else { number }
}
