//! The working form of a covariance.

use ndarray::{Array2, Axis};

use super::check_matrix_size;
use crate::Result;
use crate::linalg::tolerance::{self, ROUNDING};
use crate::linalg::{self, Leading, Real};

/// Variables as `values` · z + √`residual` · e, for independent standard normals z and e.
#[derive(Clone, Debug)]
pub struct Root<T> {
    pub values: Array2<T>,
    /// A bound on the rounding error of each value; see [`linalg::lq`].
    pub errors: Array2<f64>,
    pub residual: Vec<T>,
    /// How far each variable may lie off the support. It is 0 unless it comes from a singular matrix.
    pub slack: Vec<f64>,
    /// The share of a variance that was evidently rounding, in a matrix whose relations it has.
    pub rounding: f64,
}

impl<T: Real> Root<T> {
    /// Values with this relative error.
    pub fn new(values: Array2<T>, error: f64) -> Self {
        let errors = linalg::mapped(&values, |_, _, value| error * value.abs());
        Self::with_errors(values, errors)
    }

    pub fn with_errors(values: Array2<T>, errors: Array2<f64>) -> Self {
        let dim = values.nrows();
        Self { values, errors, residual: vec![T::ZERO; dim], slack: vec![0.0; dim], rounding: 0.0 }
    }

    /// Values from the rows of a table, which leave the rounding of a whole variable in each of its entries. Only a
    /// last one that is its row's sole tiny entry is a narrow direction for sure, and keeps its own digits.
    pub fn of_rows(values: Array2<T>) -> Self {
        let errors = linalg::by_rows(values.dim(), |i, errors| {
            let (row, size) = (linalg::row(&values, i), linalg::norm(linalg::row(&values, i)));
            let used = || (0..row.len()).filter(|&j| row[j] != T::ZERO);
            used().for_each(|j| errors[j] = ROUNDING * size);
            let first_tiny = used().find(|&j| row[j].abs() < tolerance::HARMLESS * size);
            if let Some(j) = first_tiny.filter(|&j| Some(j) == used().next_back()) {
                errors[j] = ROUNDING * row[j].abs();
            }
        });
        Self::with_errors(values, errors)
    }

    /// Values that were rotated in doubles, which leaves the errors of a row's large entries in its small ones.
    /// Only a column that is narrow in every row keeps its own digits.
    pub fn of_rotated(values: Array2<T>, error: f64) -> Self {
        let (sizes, mut shares) = (linalg::row_norms(&values), vec![0.0_f64; values.ncols()]);
        for (i, scale) in sizes.iter().copied().map(linalg::reciprocal).enumerate() {
            shares
                .iter_mut()
                .zip(linalg::row(&values, i))
                .for_each(|(share, value)| *share = share.max(value.abs() * scale));
        }
        let errors =
            linalg::mapped(&values, |i, j, value| if value == T::ZERO { 0.0 } else { error * sizes[i] * shares[j] });
        Self::with_errors(values, errors)
    }

    /// Values as a user gave them.
    pub fn of_input(values: Array2<T>) -> Self {
        let error = input_error(&values);
        Self::new(values, error)
    }

    pub fn zeros(dim: usize, width: usize) -> Self {
        Self::with_errors(Array2::zeros((dim, width)), Array2::zeros((dim, width)))
    }

    /// Independent variables with these standard deviations.
    pub fn of_sd(sd: &[f64]) -> Self {
        Self { residual: sd.iter().map(|&sd| T::from(sd * sd)).collect(), ..Self::zeros(sd.len(), 0) }
    }

    pub fn dim(&self) -> usize {
        self.values.nrows()
    }

    pub fn width(&self) -> usize {
        self.values.ncols()
    }

    pub fn cast<U: Real>(&self) -> Root<U> {
        let residual = self.residual.iter().map(|&variance| U::from_extended(variance.into())).collect();
        let mut root = Root::new(linalg::cast(&self.values), tolerance::arithmetic::<U>());
        root.errors.zip_mut_with(&self.errors, |error, own| *error = error.max(*own));
        Root { residual, slack: self.slack.clone(), rounding: self.rounding, ..root }
    }

    pub fn variance(&self, i: usize) -> T {
        linalg::sum_of_products(linalg::row(&self.values, i), linalg::row(&self.values, i)) + self.residual[i]
    }

    /// Whether its relations were found in a rounded matrix, so that they must not pass for exact.
    pub fn is_approximate(&self) -> bool {
        self.rounding > tolerance::RESIDUE
    }

    pub fn is_constant(&self, i: usize) -> bool {
        self.residual[i] == T::ZERO && linalg::row(&self.values, i).iter().all(|&value| value == T::ZERO)
    }

    /// Whether it is plain that no relation holds among the variables.
    pub fn is_definite(&self) -> bool {
        let is_triangle =
            || self.values.is_square() && linalg::is_triangle(&self.values, |i| self.errors[[i, i]], self.dim());
        !self.residual.contains(&T::ZERO) || is_triangle()
    }

    /// Writes `factor` times a row of `source` into row `i`, from the column `start` on.
    #[inline]
    pub fn put(&mut self, (i, start): (usize, usize), factor: T, source: &Self, row: usize) {
        let (values, errors) = (linalg::row_mut(&mut self.values, i), linalg::row_mut(&mut self.errors, i));
        values[start..].iter_mut().zip(linalg::row(&source.values, row)).for_each(|(to, &from)| *to = from * factor);
        errors[start..]
            .iter_mut()
            .zip(linalg::row(&source.errors, row))
            .for_each(|(to, from)| *to = from * factor.abs());
        self.slack[i] += factor.abs() * source.slack[row];
        self.rounding = self.rounding.max(source.rounding);
    }

    /// Sets an entry that only arithmetic has rounded.
    #[inline]
    pub fn set(&mut self, place: (usize, usize), value: T) {
        (self.values[place], self.errors[place]) = (value, tolerance::arithmetic::<T>() * value.abs());
    }

    /// These rows, cut to a range of columns.
    pub fn part(&self, rows: &[usize], columns: std::ops::Range<usize>) -> Self {
        Self {
            values: linalg::rows_of(&self.values, rows, columns.clone()),
            errors: linalg::rows_of(&self.errors, rows, columns),
            residual: rows.iter().map(|&i| self.residual[i]).collect(),
            slack: rows.iter().map(|&i| self.slack[i]).collect(),
            rounding: self.rounding,
        }
    }

    /// The first so many rows and columns.
    pub fn into_corner(self, dim: usize, width: usize) -> Self {
        if (dim, width) == self.values.dim() { self } else { self.part(&Vec::from_iter(0..dim), 0..width) }
    }

    /// The same with a column for each residual.
    pub fn expanded(self) -> Result<Self> {
        let own = Vec::from_iter((0..self.dim()).filter(|&i| self.residual[i] != T::ZERO));
        if own.is_empty() {
            return Ok(self);
        }
        check_matrix_size(own.len())?;
        let mut wider = Self::zeros(self.dim(), self.width() + own.len());
        (0..self.dim()).for_each(|i| wider.put((i, 0), T::ONE, &self, i));
        own.into_iter().zip(self.width()..).for_each(|(i, column)| wider.set((i, column), self.residual[i].sqrt()));
        Ok(wider)
    }

    /// The same with as few columns as its rank. Each narrow direction then has its own, and so
    /// survives being rounded to doubles.
    pub fn triangular(self) -> Self {
        let dim = self.dim();
        let (root, rank) = self.triangular_in(dim.into());
        root.into_corner(dim, rank)
    }

    /// Makes a triangle of only the `leading` variables, and keeps all columns. Gives their rank too.
    pub fn triangular_in(mut self, leading @ Leading { count, .. }: Leading) -> (Self, usize) {
        let pivots = linalg::lq(&mut self.values, &mut self.errors, Leading { is_graded: true, ..leading });
        if pivots.len() < count {
            self.simplify_relations(&pivots, &crate::variables::complement(count, &pivots));
        }
        (self, pivots.len())
    }

    /// These variables above those of `other`, which is over the same z and may have more.
    pub fn stacked(&self, other: &Self) -> Self {
        fn stack<A: Real>(above: &Array2<A>, below: &Array2<A>) -> Array2<A> {
            linalg::by_rows((above.nrows() + below.nrows(), above.ncols().max(below.ncols())), |i, row| {
                let source =
                    i.checked_sub(above.nrows()).map_or_else(|| linalg::row(above, i), |i| linalg::row(below, i));
                row[..source.len()].copy_from_slice(source);
            })
        }
        Self {
            values: stack(&self.values, &other.values),
            errors: stack(&self.errors, &other.errors),
            residual: [&self.residual[..], &other.residual].concat(),
            slack: [&self.slack[..], &other.slack].concat(),
            rounding: self.rounding.max(other.rounding),
        }
    }

    /// The sum of these variables and those of `other`, which are independent of them.
    pub fn plus(mut self, other: Self) -> Self {
        if self.width() == 0 {
            (self.values, self.errors) = (other.values, other.errors);
        } else if other.width() > 0 {
            self.values = linalg::join(Axis(1), [&self.values, &other.values]);
            self.errors = linalg::join(Axis(1), [&self.errors, &other.errors]);
        }
        self.residual.iter_mut().zip(&other.residual).for_each(|(own, &added)| *own += added);
        self.slack.iter_mut().zip(&other.slack).for_each(|(own, added)| *own += added);
        Self { rounding: self.rounding.max(other.rounding), ..self }
    }
}

/// The relative error of a matrix that a user gave.
pub(super) fn input_error<T: Real>(matrix: &Array2<T>) -> f64 {
    let is_exact = T::IS_EXTENDED && matrix.iter().all(|entry| tolerance::is_exact(entry.to_f64()));
    if is_exact { tolerance::arithmetic::<T>() } else { ROUNDING }
}
