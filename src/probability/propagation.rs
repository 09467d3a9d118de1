//! Expectation propagation: an approximation for a box that samples miss (Cunningham, Hennig and
//! Lacoste-Julien 2011). Each bound is replaced by the Gaussian factor that gives the same moments.

use ndarray::{Array1, Array2};

use super::Bounds;
use crate::linalg;

const MOST_SWEEPS: usize = 100;
const MOST_WORK: usize = 2_000_000_000;

/// The log probability that each row of `root` times z lies within its bounds. Its error is not known.
pub fn log_probability(root: &Array2<f64>, bounds: &[Bounds]) -> f64 {
    let (count, rank) = root.dim();
    let (mut covariance, mut centre) = (linalg::identity::<f64>(rank), Array1::zeros(rank));
    // Each factor is exp(log_scale + pull · x − precision · x² / 2).
    let [mut precisions, mut pulls, mut log_scales] = [(); 3].map(|()| Array1::<f64>::zeros(count));
    let mut log_det = 0.0;
    for i in (0..count).cycle().take((MOST_SWEEPS * count).min(count.max(MOST_WORK / (rank * rank)))) {
        let mut reach = Array2::zeros((rank, 1));
        linalg::add_matvec(linalg::slice_mut(&mut reach), &covariance, linalg::row(root, i));
        let (variance, mean) =
            (linalg::sum_of_products(linalg::row(root, i), linalg::slice(&reach)), root.row(i).dot(&centre));
        let other_variance = (variance.recip() - precisions[i]).recip();
        let other_mean = (mean / variance - pulls[i]) * other_variance;
        let interval = bounds[i].interval().shifted(-other_mean).scaled(other_variance.sqrt().recip());
        let (shift, shrinkage) = interval.moments();
        let (new_mean, new_variance) = (other_mean + shift * other_variance.sqrt(), shrinkage * other_variance);
        let (added, pulled) = (new_variance.recip() - variance.recip(), new_mean / new_variance - mean / variance);
        let squares = other_mean.powi(2) / other_variance - new_mean.powi(2) / new_variance;
        log_scales[i] = interval.log_probability() + (squares - shrinkage.ln()) / 2.0;
        (precisions[i], pulls[i], log_det) =
            (precisions[i] + added, pulls[i] + pulled, log_det + (variance / new_variance).ln());
        centre.scaled_add((new_mean - mean) / variance, &reach.column(0));
        let scaled = linalg::transposed(&reach) * ((variance - new_variance) / variance.powi(2));
        linalg::add_multiplied(&mut covariance, -1.0, &reach, &scaled);
    }
    log_scales.sum() + ((0..count).map(|i| pulls[i] * root.row(i).dot(&centre)).sum::<f64>() - log_det) / 2.0
}

#[cfg(test)]
mod tests {
    use super::{Array2, Bounds, log_probability};

    /// Bounds in 50 directions leave a regular polygon. Across so small a one the density is flat.
    #[test]
    fn a_small_polygon_has_about_its_area_times_the_density() {
        let angle = |i: usize| std::f64::consts::PI * i as f64 / 50.0;
        let root = Array2::from_shape_fn((50, 2), |(i, j)| if j == 0 { angle(i).cos() } else { angle(i).sin() });
        let log = |reach: f64| log_probability(&root, &[Bounds { lower: (-reach).into(), upper: reach.into() }; 50]);
        assert!((log(2e-3) - log(1e-3) - 4_f64.ln()).abs() < 1e-4);
        assert!((log(1e-3) - 0.5e-6_f64.ln()).abs() < 2.0, "{}", log(1e-3));
    }

    #[test]
    fn it_is_exact_for_independent_variables() {
        let log = log_probability(&Array2::eye(3), &[Bounds { lower: 0.0.into(), upper: 40.0.into() }; 3]);
        assert!((log - 0.125_f64.ln()).abs() < 1e-12);
    }
}
