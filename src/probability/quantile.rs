//! Quantiles of each variable by itself, and of all together.

use ndarray::Array1;

use crate::error::require;
use crate::special::normal;
use crate::{Error, Gaussian, Kind, Result};

/// A joint quantile is found to about this many standard deviations.
const JOINT_TOLERANCE: f64 = 2e-4;

impl Gaussian {
    /// The value of each variable below which it lies with probability `p`.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let normal = Gaussian::new(array![0.0], Covariance::spherical(1.0, 1)?)?;
    /// assert!((normal.quantile(0.975)?[0] - 1.959963984540054).abs() < 1e-14);
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn quantile(&self, p: f64) -> Result<Array1<f64>> {
        require!(0.0 < p && p < 1.0, "a probability must lie between 0 and 1, but it is {p}");
        Ok(self.at_distance(normal::quantile(p)))
    }

    fn at_distance(&self, z: f64) -> Array1<f64> {
        self.covariance().sd() * z + self.mean()
    }

    /// The values, all the same number of standard deviations out, below which the variables lie
    /// together with probability `p`.
    pub fn joint_quantile(&self, p: f64) -> Result<Array1<f64>> {
        let sd = self.covariance().sd();
        let varying = Vec::from_iter((0..self.dim()).filter(|&i| sd[i] > 0.0));
        let (alone, count) = (self.quantile(p)?, varying.len());
        if count < 2 {
            return Ok(alone);
        }
        let independent = normal::quantile_of_log(p.ln() / count as f64);
        if self.covariance().kind() != Kind::Full {
            return Ok(self.at_distance(independent));
        }
        let centred = Self::new(Array1::zeros(count), self.covariance().select(&varying))?;
        // In probits, the probability is nearly a straight line in the distance.
        let target = normal::quantile(p);
        let mut bracket = [target, -normal::quantile((1.0 - p) / count as f64)];
        let (mut z, mut slope, mut last) = (independent.clamp(bracket[0], bracket[1]), 1.3, None::<(f64, f64, f64)>);
        let mut tolerance = if count == 2 { 1e-13 } else { 20.0 * JOINT_TOLERANCE };
        for _ in 0..100 {
            let (probit, error) = centred.probit_below(z, target, tolerance)?;
            let miss = probit - target;
            if miss.abs() > 2.0 * error || miss.is_infinite() {
                bracket[usize::from(miss > 0.0)] = z;
            }
            if let Some((before, missed, _)) =
                last.filter(|(_, missed, coarser)| miss.is_finite() && (miss - missed).abs() > 20.0 * coarser)
            {
                slope = (miss - missed) / (z - before);
            }
            // Where variables nearly oppose each other the line bends, and a slope from further off would stall.
            let is_near = miss.abs() <= 20.0 * tolerance + 2.0 * error;
            let next = Some(z - miss / slope)
                .filter(|_| is_near || last.is_none_or(|(_, missed, _)| miss.abs() < missed.abs() / 2.0))
                .filter(|next| (bracket[0]..=bracket[1]).contains(next))
                .unwrap_or(bracket[0].midpoint(bracket[1]));
            last = Some((z, miss, tolerance)).filter(|_| miss.is_finite());
            if is_near && (next - z).abs() <= 10.0 * tolerance || bracket[1] - bracket[0] <= tolerance {
                if tolerance <= JOINT_TOLERANCE {
                    return if error <= 10.0 * JOINT_TOLERANCE * slope { Ok(self.at_distance(next)) } else { break };
                }
                tolerance = JOINT_TOLERANCE;
            }
            z = next;
        }
        Err(Error::NoConvergence("the joint quantiles"))
    }

    /// The probit of the probability that every variable is below `z` standard deviations, and its
    /// error. It aims for `tolerance`, if that probit is near `target`.
    fn probit_below(&self, z: f64, target: f64, tolerance: f64) -> Result<(f64, f64)> {
        let (dim, upper) = (self.dim(), self.at_distance(z));
        let mut lower = Array1::from_elem(dim, f64::NEG_INFINITY);
        // The change of a probit for a relative change of the probability below it.
        let sensitivity = |probit: f64| (normal::log_below(probit) - normal::log_density(probit)).exp();
        if target < 2.5 {
            let found = self.probability(&lower, &upper, (tolerance / sensitivity(target)).min(0.1))?;
            let probit = normal::quantile_of_log(found.log_p);
            return Ok((probit, found.relative_error * sensitivity(target)));
        }
        // Near 1, the sum over the first variable that is above keeps the digits.
        let (mut total, mut error, rtol) =
            (0.0, 0.0_f64, (tolerance * (dim as f64).sqrt() / sensitivity(-target)).min(0.1));
        let mut below = Array1::from_elem(dim, f64::INFINITY);
        for i in 0..dim {
            lower[i] = upper[i];
            let found = self.probability(&lower, &below, rtol)?;
            (total, error) = (total + found.p, error.hypot(found.error));
            (lower[i], below[i]) = (f64::NEG_INFINITY, upper[i]);
        }
        Ok((-normal::quantile_of_log(total.min(1.0).ln()), error / total * sensitivity(-target)))
    }
}
