//! Multivariate Gaussians that stay right in mixed units, when singular, and under vague priors.
//!
//! ```
//! use gauss::{Covariance, Gaussian};
//! use ndarray::array;
//!
//! let joint = Gaussian::new(array![1.0, 2.0], Covariance::full(array![[2.0, 1.0], [1.0, 2.0]])?)?;
//! let given = joint.condition(&[(1, 3.0)])?;
//! assert_eq!(given.mean(), array![1.5]);
//! assert_eq!(given.covariance().variances(), array![1.5]);
//! # Ok::<(), gauss::Error>(())
//! ```
//!
//! # Conventions
//!
//! Points are rows, and positions start at 0. A *root* of a covariance Σ is any L with L Lᵀ = Σ, so
//! that x = μ + L z for independent standard normals z; files call it a *factor*. Nothing is
//! broadcast or transposed to fit.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod checks;
mod covariance;
mod error;
mod filter;
pub mod format;
mod formula;
mod gaussian;
#[allow(unsafe_code, reason = "calls BLAS and LAPACK")]
mod linalg;
mod parallel;
pub mod plot;
mod predict;
mod probability;
mod special;
mod variables;
mod wording;

pub use checks::{Change, Culprit, Drift};
pub use covariance::{Axes, Covariance, Kind, nearest_valid};
pub use error::{Error, Label, Result};
pub use filter::{Filter, Tracking};
pub use formula::{Formula, RowFormulas};
pub use gaussian::{
    Answers, Comparison, Density, Estimate, Evidence, Fit, Fitted, Gaussian, Information, Map, Sampler, Sensor,
    Solution,
};
pub use linalg::{check_room_to_load, out_of_memory};
pub use parallel::{map_in_order, memory_cap, set_threads};
pub use predict::Predictor;
pub use probability::Probability;
pub use variables::Variables;

/// The most variables in a full covariance matrix.
pub const MAX_MATRIX_VARIABLES: usize = 10_000;
/// The most variables in a diagonal or low-rank Gaussian.
pub const MAX_VARIABLES: usize = 10_000_000;
