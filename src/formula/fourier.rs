//! The fast Fourier transform of real sequences.

use std::cell::RefCell;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use crate::support::budget::{Meter, Stopped};

/// Roughly the nanoseconds that a transform takes for each of its points.
const WORK_PER_POINT: usize = 12;

thread_local!(static PLANNER: RefCell<RealFftPlanner<f64>> = RefCell::new(RealFftPlanner::new()));

/// A number of points that holds so many `terms`, and is quick to transform: 4, 5 or 6 times a power of two.
pub fn size_for(terms: usize) -> usize {
    let power = terms.next_power_of_two().max(16);
    [power / 8 * 5, power / 8 * 6].into_iter().find(|&size| size >= terms).unwrap_or(power)
}

/// The spectrum of `terms`, with zeros after them up to `size`. One transform cannot be stopped halfway.
pub fn spectrum(terms: &[f64], size: usize, meter: &mut Meter<'_>) -> Result<Vec<Complex64>, Stopped> {
    meter.spend(size * WORK_PER_POINT)?;
    let forward = PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(size));
    let mut padded = forward.make_input_vec();
    padded[..terms.len()].copy_from_slice(terms);
    let mut spectrum = forward.make_output_vec();
    forward.process(&mut padded, &mut spectrum).expect("the buffers were made for this transform");
    Ok(spectrum)
}

/// The terms that have this `spectrum`.
pub fn terms(mut spectrum: Vec<Complex64>, meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
    let size = 2 * (spectrum.len() - 1);
    meter.spend(size * WORK_PER_POINT)?;
    let inverse = PLANNER.with_borrow_mut(|planner| planner.plan_fft_inverse(size));
    let mut terms = inverse.make_output_vec();
    inverse.process(&mut spectrum, &mut terms).expect("both ends of a real sequence's spectrum are real");
    let share = 1.0 / size as f64;
    for term in &mut terms {
        *term *= share;
    }
    Ok(terms)
}

/// Sets each term to 0 that is smaller than the rounding error of a transform. `scale` is the size of what was
/// transformed, as a Euclidean norm.
pub fn drop_noise(terms: &mut [f64], scale: f64) {
    let noise = 2.0 * f64::EPSILON * scale;
    for term in terms {
        if term.abs() < noise {
            *term = 0.0;
        }
    }
}

pub fn norm(terms: &[f64]) -> f64 {
    terms.iter().map(|term| term * term).sum::<f64>().sqrt()
}
