//! Logistic regression, with errors that allow for the positions of one game sharing one result.

use crate::Estimate;
use crate::statistics::Z;

/// A faint pull towards 0. It keeps the fit finite, and leaves what the games cannot tell with a vast error.
const PULL: f64 = 0.01;
const MOST_STEPS: usize = 50;

type Matrix = Vec<Vec<f64>>;

pub(super) struct Sample {
    pub features: Vec<f32>,
    /// From 0 for a loss to 1 for a win.
    pub score: f32,
}

pub(super) struct Fit {
    pub coefficients: Vec<f64>,
    covariance: Matrix,
}

impl Fit {
    /// Each game's samples have `width` features.
    pub fn new(games: &[Vec<Sample>], width: usize) -> Fit {
        let mut coefficients = vec![0.0; width];
        for _ in 0..MOST_STEPS {
            let mut gradient = gradient(games.iter().flatten(), &coefficients);
            gradient.iter_mut().zip(&coefficients).for_each(|(slope, value)| *slope -= PULL * value);
            let step = times(&inverse(curvature(games, &coefficients)), &gradient);
            // Newton's method can overshoot from afar.
            let longest = step.iter().fold(0.0, |most: f64, part| most.max(part.abs()));
            coefficients.iter_mut().zip(step).for_each(|(value, part)| *value += part / longest.max(1.0));
            if longest < 1e-7 {
                break;
            }
        }
        // The sandwich estimate, with each game as one observation.
        let (bread, mut filling) = (inverse(curvature(games, &coefficients)), diagonal(width, PULL));
        let few_games = games.len() as f64 / games.len().saturating_sub(width).max(1) as f64;
        games.iter().for_each(|game| add_outer(&mut filling, &gradient(game, &coefficients), few_games));
        let covariance = bread.iter().map(|row| times(&bread, &times(&filling, row))).collect();
        Fit { coefficients, covariance }
    }

    /// How many standard errors a coefficient lies above 0.
    pub fn certainty(&self, index: usize) -> f64 {
        self.coefficients[index] / self.covariance[index][index].sqrt()
    }

    /// One coefficient in hundredths of another, whose certainty must be above [`Z`]. The interval is
    /// Fieller's, which allows for the error of both.
    pub fn in_hundredths(&self, index: usize, unit: usize) -> Estimate {
        let (top, bottom) = (self.coefficients[index], self.coefficients[unit]);
        let spread = |a: usize, b: usize| Z * Z * self.covariance[a][b];
        let (a, b, c) = (
            bottom * bottom - spread(unit, unit),
            top * bottom - spread(index, unit),
            top * top - spread(index, index),
        );
        let reach = (b * b - a * c).max(0.0).sqrt();
        Estimate { value: 100.0 * top / bottom, low: 100.0 * (b - reach) / a, high: 100.0 * (b + reach) / a }
    }
}

impl Sample {
    fn expected(&self, coefficients: &[f64]) -> f64 {
        let lead: f64 =
            self.features.iter().zip(coefficients).map(|(&feature, value)| f64::from(feature) * value).sum();
        1.0 / (1.0 + (-lead).exp())
    }
}

fn gradient<'a>(samples: impl IntoIterator<Item = &'a Sample>, coefficients: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; coefficients.len()];
    for sample in samples {
        let surprise = f64::from(sample.score) - sample.expected(coefficients);
        sum.iter_mut()
            .zip(&sample.features)
            .for_each(|(sum, &feature)| *sum += surprise * f64::from(feature));
    }
    sum
}

fn curvature(games: &[Vec<Sample>], coefficients: &[f64]) -> Matrix {
    let mut sum = diagonal(coefficients.len(), PULL);
    for sample in games.iter().flatten() {
        let expected = sample.expected(coefficients);
        add_outer(&mut sum, &sample.features, expected * (1.0 - expected));
    }
    sum
}

fn diagonal(width: usize, value: f64) -> Matrix {
    (0..width).map(|row| (0..width).map(|column| if row == column { value } else { 0.0 }).collect()).collect()
}

fn add_outer<T: Into<f64> + Copy>(sum: &mut Matrix, vector: &[T], weight: f64) {
    for (row, &a) in sum.iter_mut().zip(vector).filter(|(_, a)| (**a).into() != 0.0) {
        row.iter_mut().zip(vector).for_each(|(entry, &b)| *entry += weight * a.into() * b.into());
    }
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for step in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        matrix[step].iter_mut().for_each(|entry| *entry /= pivot);
        let pivot_row = matrix[step].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|(index, _)| *index != step) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Games in which the second feature is worth three of the first. Each repeats one position `copies` times.
    fn made_up(stream: u64, copies: usize) -> Vec<Vec<Sample>> {
        let mut dice = crate::dice(1, stream);
        let game = |_| {
            let sample = Sample { features: vec![dice(7) as f32 - 3.0, dice(3) as f32 - 1.0], score: 0.0 };
            let score = f32::from((dice(10_000) as f64) < 10_000.0 * sample.expected(&[0.5, 1.5]));
            (0..copies).map(|_| Sample { features: sample.features.clone(), score }).collect()
        };
        (0..400).map(game).collect()
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_truth_however_often_a_position_repeats() {
        let holds = |stream: &u64| {
            let estimate = Fit::new(&made_up(*stream, 5), 2).in_hundredths(1, 0);
            (estimate.low..estimate.high).contains(&300.0)
        };
        let held = (0..200).filter(holds).count();
        assert!((182..=197).contains(&held), "{held}");
    }

    #[test]
    fn features_that_always_go_together_cannot_be_told_apart() {
        let mut games = made_up(0, 1);
        games.iter_mut().flatten().for_each(|sample| sample.features.push(sample.features[1]));
        let fit = Fit::new(&games, 3);
        assert!(fit.certainty(0) > 5.0 && fit.certainty(1) < 0.5 && fit.certainty(2) < 0.5);
    }
}
