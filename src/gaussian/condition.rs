//! Conditioning on observed values, exact or noisy.

use ndarray::Axis;

use super::{Evidence, Gaussian, fuse, mean};
use crate::covariance::{Conditional, Violation, Whitener};
use crate::error::require;
use crate::linalg::{Vector, Wide};
use crate::wording::{plural, to_digits};
use crate::{Covariance, Error, Result, Variables};

impl Gaussian {
    /// The distribution of the other variables, given exact values at some positions.
    pub fn condition(&self, given: &[(usize, f64)]) -> Result<Self> {
        let (observed, values) = self.unzip_given(given)?;
        let others = self.variables.complement(&observed);
        if others.is_empty() {
            return Err(Error::NothingLeft);
        }
        let (expected, before) = (self.mean.select(Axis(0), &observed), self.mean.select(Axis(0), &others));
        let mismatch = &values - &expected;
        let variables = self.variables.subset(&others)?;
        let weigh = |whitener: &Whitener| {
            let (sd, slack) = (whitener.sd(), self.covariance.decision().slack());
            let leeway = |i: usize| slack * sd[i] + mean::leeway(values[i].round(), expected[i].round());
            if let Some(violation) = whitener.violation(&mismatch, leeway) {
                return Err(self.impossible(given, &violation));
            }
            let whitened = whitener.whiten_vector(&mismatch);
            let evidence = Evidence::of_whitened(&whitened, whitener.log_det());
            evidence.check_finite()?;
            Ok((whitened, evidence.after(&[self.evidence])))
        };
        if self.covariance.as_diagonal().is_some() {
            let (_, evidence) = weigh(&self.covariance.select(&observed)?.whitener())?;
            return Self::computed(variables, before, self.covariance.select(&others), evidence);
        }
        let Conditional { observed, explained, rest } =
            self.covariance.conditional(&observed).map_err(|error| error.named(&variables))?;
        let (whitened, evidence) = weigh(&observed)?;
        let sizes: Vec<f64> = values.iter().zip(&expected).map(|(a, b)| a.size() + b.size()).collect();
        let mean = mean::updated(&observed, &explained, before, &whitened, &sizes, &rest.sd().to_vec());
        Self::computed(variables, mean, Ok(rest), evidence)
    }

    /// The Kalman update for values measured with `noise`, which is in the order of `given`.
    /// Every variable stays.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let vague = Gaussian::new(array![0.0], Covariance::spherical(1e40, 1)?)?;
    /// let updated = vague.observe(&[(0, 7.0)], &Covariance::spherical(2.0, 1)?)?;
    /// assert_eq!((updated.mean()[0], updated.covariance().entry(0, 0)), (7.0, 2.0));
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn observe(&self, given: &[(usize, f64)], noise: &Covariance) -> Result<Self> {
        let (observed, values) = self.unzip_given(given)?;
        let (count, size) = (observed.len(), noise.dim());
        require!(count == size, "the noise is {size}×{size}, for {}", plural(count, "observed variable"));
        let measurement =
            Self { variables: Variables::unnamed(count), mean: values, covariance: noise.clone(), evidence: None };
        let shared = fuse::Shared { first: observed, second: (0..count).collect() };
        let impossible = |violation: Violation| self.impossible(given, &violation);
        fuse::fuse(self, &measurement, &shared, self.variables.clone(), impossible)
    }

    fn unzip_given(&self, given: &[(usize, f64)]) -> Result<(Vec<usize>, Vector)> {
        require!(!given.is_empty(), "no value is given");
        require!(given.iter().all(|(_, value)| value.is_finite()), "observed values must be finite");
        let observed: Vec<usize> = given.iter().map(|&(position, _)| position).collect();
        self.variables.subset(&observed)?;
        Ok((observed, given.iter().map(|&(_, value)| Wide::from(value)).collect()))
    }

    fn impossible(&self, given: &[(usize, f64)], violation: &Violation) -> Error {
        let (position, found) = given[violation.position];
        let expected = found - violation.excess;
        // The subtraction leaves noise in the last digits, which would only distract.
        let expected = Some(to_digits(expected, 13)).filter(|&short| short != found).unwrap_or(expected);
        Error::Impossible { variable: self.variables.label(position), expected, found }
    }
}
