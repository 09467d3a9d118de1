//! Whether two fits could be samples of one Gaussian.
//!
//! Rotating the roots of both scatter matrices and the gap of the means into one triangle takes one
//! angle for each spread, each correlation and each mean, given the variables before it. If nothing
//! has moved, these angles are independent, and each has an F distribution (Roy's step-down
//! method). So the most extreme one gives an exact p-value, however few rows a side has.

use ndarray::Array2;

use crate::linalg::tolerance::ROUNDING;
use crate::linalg::{self, Real, in_precision};
use crate::special::FDistribution;
use crate::{Covariance, Fitted, Gaussian, Kind, Result};

/// A Gaussian that is known exactly counts as a fit to this many rows.
const ENDLESS_ROWS: f64 = 1e13;
/// Rows that tie have less spread than their digits can show. They count as having this share of the other side's.
const TIED_SPREAD: f64 = 0.1;

/// The result of [`Gaussian::drift`].
#[derive(Clone, Debug)]
pub struct Drift {
    /// The chance of a difference this large between samples of one Gaussian.
    pub p_value: f64,
    /// What differs most, given the other variables.
    pub strongest: Change,
    /// The few things that differ most by themselves, each with a p-value that allows for how many there are.
    pub changes: Vec<(Change, f64)>,
}

/// Something that may have moved, by its variables' positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Change {
    Mean(usize),
    Spread(usize),
    Correlation(usize, usize),
}

#[derive(Clone, Copy)]
struct Side<'a> {
    gaussian: &'a Gaussian,
    rows: f64,
    /// The degrees of freedom of a variance, and what takes that to its sum of squares.
    dof: f64,
    to_sum: f64,
    kind: Kind,
}

/// The p-values so far.
#[derive(Default)]
struct Tests {
    /// For means, spreads and correlations: how many there are, and the smallest.
    families: [(f64, Option<(f64, Change)>); 3],
}

impl Gaussian {
    /// Tests this against `other`, aligned by name, if either was fitted to rows.
    pub fn drift(&self, other: &Self) -> Result<Option<Drift>> {
        if self.fitted.is_none() && other.fitted.is_none() {
            return Ok(None);
        }
        let other = other.aligned_to(&self.variables)?;
        // Neither the order of the two nor that of their variables may matter.
        let mut order = Vec::from_iter(0..self.dim());
        order.sort_by_key(|&i| self.variables.name(i));
        let mut sides = [Side::of(self), Side::of(&other)];
        let size = |side: &Side| (side.rows, side.gaussian.covariance.entry(order[0], order[0]));
        sides.sort_by(|a, b| size(b).partial_cmp(&size(a)).unwrap_or(std::cmp::Ordering::Equal));

        let (mut alone, mut changes) = (Tests::default(), Vec::new());
        for &i in &order {
            let found = alone.of_variable(&sides, i);
            changes.extend(found.into_iter().flatten());
        }
        if sides.iter().all(|side| {
            side.kind == Kind::Spherical
                || side.gaussian.fitted.is_none() && side.gaussian.covariance.kind() == Kind::Spherical
        }) {
            // All variables share the one spread.
            alone.families[1].0 = alone.families[1].0.min(1.0);
        }
        let is_joint = self.dim() > 1 && sides.iter().all(|side| side.kind == Kind::Full);
        let joint = is_joint.then(
            || in_precision!(linalg::affords_extended(order.len(), order.len()), T => jointly::<T>(&sides, &order)),
        );
        let joint = joint.transpose()?.flatten();
        if joint.is_some() {
            changes.extend(correlations(&sides)?);
        }
        let (p_value, strongest) = joint.as_ref().unwrap_or(&alone).least();
        let count = |change: &Change| {
            if matches!(change, Change::Correlation(..)) { self.dim() * (self.dim() - 1) / 2 } else { self.dim() }
        };
        changes.iter_mut().for_each(|(change, p)| *p *= count(change) as f64);
        changes.sort_by(|a, b| a.1.total_cmp(&b.1));
        changes.truncate(5);
        Ok(Some(Drift { p_value, strongest, changes }))
    }
}

impl<'a> Side<'a> {
    fn of(gaussian: &'a Gaussian) -> Self {
        let Some(Fitted { rows, ddof, kind }) = gaussian.fitted else {
            return Self { gaussian, rows: ENDLESS_ROWS, dof: ENDLESS_ROWS, to_sum: ENDLESS_ROWS, kind: Kind::Full };
        };
        let pooled = if kind == Kind::Spherical { gaussian.dim() as f64 } else { 1.0 };
        Self {
            gaussian,
            rows: rows as f64,
            dof: pooled * (rows - 1) as f64,
            to_sum: pooled * (rows - ddof) as f64,
            kind,
        }
    }
}

/// The gap of the means, scaled to count as one more row.
fn gap([a, b]: &[Side; 2], i: usize) -> f64 {
    let (from, to) = (a.gaussian.mean[i], b.gaussian.mean[i]);
    if (to - from).abs() <= f64::EPSILON * from.abs() {
        0.0
    } else {
        (to - from) * (a.rows * b.rows / (a.rows + b.rows)).sqrt()
    }
}

impl Tests {
    fn add(&mut self, change: Change, p_value: f64) -> (Change, f64) {
        let (count, least) = &mut self.families[match change {
            Change::Mean(_) => 0,
            Change::Spread(_) => 1,
            Change::Correlation(..) => 2,
        }];
        *count += 1.0;
        *least = least.filter(|&(own, _)| own <= p_value).or(Some((p_value, change)));
        (change, p_value)
    }

    /// For the roots of two sums of squares, with their degrees of freedom.
    fn spread(&mut self, variable: usize, [(a, a_dof), (b, b_dof)]: [(f64, f64); 2]) -> Option<(Change, f64)> {
        let tied = if a == 0.0 { TIED_SPREAD.recip() } else { TIED_SPREAD };
        let ratio = if a == 0.0 || b == 0.0 { tied * tied * b_dof / a_dof } else { (b / a).powi(2) };
        let (lower, upper) =
            (a_dof > 0.0 && b_dof > 0.0 && a + b > 0.0).then(|| FDistribution::new(b_dof, a_dof).tails(ratio))?;
        Some(self.add(Change::Spread(variable), (2.0 * lower.min(upper)).min(1.0)))
    }

    /// For one normal value, against the root of a sum of squares.
    fn value(&mut self, change: Change, value: f64, (root, dof): (f64, f64)) -> Option<(Change, f64)> {
        (dof > 0.0 && (root > 0.0 || value != 0.0))
            .then(|| self.add(change, FDistribution::new(1.0, dof).tails((value / root).powi(2)).1))
    }

    fn of_variable(&mut self, sides: &[Side; 2], i: usize) -> [Option<(Change, f64)>; 2] {
        let [a, b] = sides.map(|side| (side.gaussian.covariance.entry(i, i).sqrt() * side.to_sum.sqrt(), side.dof));
        [self.spread(i, [a, b]), self.value(Change::Mean(i), gap(sides, i), (a.0.hypot(b.0), a.1 + b.1))]
    }

    /// Each family has an equal share of the level, and so has each test in it (Šidák).
    fn least(&self) -> (f64, Change) {
        let families = self.families.iter().filter(|(count, _)| *count > 0.0).count() as f64;
        let adjusted = |&(count, least): &(f64, Option<(f64, Change)>)| {
            least.map(|(p, change)| (-(families * count * (-p).ln_1p()).exp_m1(), change))
        };
        self.families.iter().filter_map(adjusted).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((1.0, Change::Mean(0)))
    }
}

/// The step-down tests, unless even the larger side has too few rows for them, or they would test a matrix's rounding.
fn jointly<T: Real>(sides: &[Side; 2], order: &[usize]) -> Result<Option<Tests>> {
    let covariances = sides[0].gaussian.reconciled(sides[1].gaussian, [order; 2]).map(|own| own.select(order));
    let lacks_rows = covariances[0].rank() < order.len() && covariances[0].rank() as f64 >= sides[0].dof;
    if lacks_rows || covariances.iter().any(Covariance::has_unresolved_block) {
        return Ok(None);
    }
    // A variable that the others fix on both sides alike says nothing new.
    let (pooled, mut tests) = (covariances[0].scaled_plus(1.0, Some(&covariances[1]))?, Tests::default());
    let mut kept = Vec::from_iter(0..order.len());
    if pooled.rank() < order.len() {
        let (from, to) = (sides[0].gaussian.expected_of(sides[1].gaussian, [order; 2]), &sides[1].gaussian.mean);
        let whitener = pooled.whitener::<T>();
        if let Some(violation) =
            whitener.score(linalg::column(order.iter().map(|&i| T::from(to[i]))), &from).violations.first()
        {
            tests.add(Change::Mean(order[violation.position]), 0.0);
        }
        kept = crate::variables::complement(order.len(), whitener.dependent());
    }
    let columns = |side: usize| -> Result<Array2<f64>> {
        let root = linalg::select_rows(&*covariances[side].triangular_root::<T>()?, &kept);
        Ok(linalg::transposed(&linalg::convert::<T, f64>(linalg::lower_triangle(root))) * sides[side].to_sum.sqrt())
    };
    let (first, mut second) = (columns(0)?, columns(1)?);
    let mut gaps = Vec::from_iter(kept.iter().map(|&k| gap(sides, order[k])));
    for (j, &k) in kept.iter().enumerate() {
        let column = |columns: &Array2<f64>| {
            if j < columns.nrows() { linalg::row(columns, j)[j..].to_vec() } else { vec![0.0; kept.len() - j] }
        };
        let (mut pivot, variable) = (column(&first), order[k]);
        let own = |side: usize, root: f64| {
            let is_rounding = root <= ROUNDING * (covariances[side].entry(k, k) * sides[side].to_sum).sqrt();
            (if is_rounding { 0.0 } else { root }, (sides[side].dof - j as f64).max(0.0))
        };
        let [a, b] = [own(0, pivot[0]), own(1, column(&second)[0])];
        tests.spread(variable, [a, b]);
        let (mut dof, mut strongest) = (a.1 + b.1, 0.0);
        for earlier in (0..second.nrows().min(j + 1)).rev() {
            let other = &mut linalg::row_mut(&mut second, earlier)[j..];
            if earlier < j && (earlier as f64) < sides[1].dof {
                // Tails of F are slow, and a statistic under half the largest cannot give the smallest p-value.
                let strength = (other[0] / pivot[0]).abs() * dof.sqrt();
                if strength >= 0.5 * strongest {
                    // A constant has no correlation that could change.
                    let change = if covariances[0].entry(k, k) == 0.0 {
                        Change::Spread(variable)
                    } else {
                        Change::Correlation(order[kept[earlier]], variable)
                    };
                    tests.value(change, other[0], (pivot[0], dof));
                } else {
                    tests.families[2].0 += 1.0;
                }
                (dof, strongest) = (dof + 1.0, strength.max(strongest));
            }
            linalg::rotate_onto(&mut pivot, other);
        }
        tests.value(Change::Mean(variable), gaps[j], (pivot[0], dof));
        linalg::rotate_onto(&mut pivot, &mut gaps[j..]);
    }
    Ok(Some(tests))
}

/// The pairs whose correlations differ most, by Fisher's z.
fn correlations(sides: &[Side; 2]) -> Result<Vec<(Change, f64)>> {
    if sides[1].rows < 4.0 {
        return Ok(Vec::new());
    }
    let [a, b] = [sides[0].gaussian.covariance.correlation()?, sides[1].gaussian.covariance.correlation()?];
    let sd = sides.iter().map(|side| (side.rows - 3.0).recip()).sum::<f64>().sqrt();
    // The tanh of the difference of two atanh.
    let moved =
        |pair: (usize, usize)| ((a[pair] - b[pair]) / (1.0 - a[pair] * b[pair]).max(ROUNDING.sqrt())).abs().min(1.0);
    let mut pairs = Vec::from_iter(
        (0..a.nrows())
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .map(|pair| (pair, moved(pair)))
            .filter(|&(_, moved)| moved > (2.0 * sd).tanh()),
    );
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let p_value = |moved: f64| libm::erfc(moved.atanh() / sd * std::f64::consts::FRAC_1_SQRT_2);
    Ok(pairs.into_iter().take(5).map(|((i, j), moved)| (Change::Correlation(j, i), p_value(moved))).collect())
}
