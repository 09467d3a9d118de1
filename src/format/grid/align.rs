//! Lining up a grid with variables: by name where both have names, else by position.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use ndarray::{Array1, Array2, Axis};

use super::{Grid, Shape};
use crate::covariance::check_matrix_size;
use crate::format::spec::Mend;
use crate::format::table::folded;
use crate::wording::plural;
use crate::{Covariance, Variables};

/// Whether these are the row or column numbers that pandas and R write for lack of names.
pub fn is_numbering(labels: &[String]) -> bool {
    let number = |label: &String| {
        label.strip_prefix('[').and_then(|label| label.strip_suffix(",]")).unwrap_or(label).parse().ok()
    };
    [0, 1].into_iter().any(|first| labels.iter().map(number).eq((first..).take(labels.len()).map(Some)))
}

/// For each variable, the index of its label. The counts must be equal.
fn order(labels: &[String], variables: &Variables, are_names: bool) -> Result<Vec<usize>> {
    let loosely = |label: &String| {
        let mut alike = variables.names().enumerate().filter(|(_, name)| folded(name) == folded(label));
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position)
    };
    let exactly =
        |label: &String| if variables.is_named() { variables.find_name(label) } else { variables.find(label) };
    let find = |label: &String| exactly(label).or_else(|error| loosely(label).ok_or(error));
    let positions = match labels.iter().map(find).collect::<Result<Vec<_>, _>>() {
        Ok(positions) => positions,
        Err(_) if !variables.is_named() || !are_names => return Ok((0..labels.len()).collect()),
        Err(error) => return Err(error.into()),
    };
    variables.subset(&positions)?;
    Ok(crate::linalg::inverse_order(&positions))
}

impl Grid {
    fn labels(&self, axis: Axis) -> &Option<Vec<String>> {
        if axis == Axis(0) { &self.row_labels } else { &self.column_labels }
    }

    fn are_names(&self, labels: &[String]) -> bool {
        !is_numbering(labels) || (self.is_typed && labels[0] == "1")
    }

    /// The variables that the rows (axis 0) or columns (axis 1) stand for.
    pub(in crate::format) fn variables(&self, axis: Axis) -> Result<Variables> {
        Ok(match self.labels(axis) {
            Some(labels) if self.are_names(labels) => Variables::named(labels)?,
            _ => Variables::unnamed(self.values.len_of(axis)),
        })
    }

    /// Puts the rows or columns in the order of `variables`, if there is one for each.
    pub(in crate::format) fn align(&mut self, axis: Axis, variables: &Variables) -> Result<()> {
        let Some(labels) = self.labels(axis) else { return Ok(()) };
        if labels.len() != variables.count() {
            if variables.is_named() && self.are_names(labels) {
                variables.order_in(&Variables::named(labels)?)?;
            }
            return Ok(());
        }
        // Typed positions are meant as such, so one that does not exist must not leave the others in written order.
        if self.is_typed && !variables.is_named() && labels.iter().any(|label| variables.find(label).is_ok()) {
            labels.iter().try_for_each(|label| variables.find(label).map(drop))?;
        }
        let order = order(labels, variables, self.are_names(labels))?;
        if !order.is_sorted() {
            let sorted = Some(order.iter().map(|&index| labels[index].clone()).collect());
            *(if axis == Axis(0) { &mut self.row_labels } else { &mut self.column_labels }) = sorted;
            self.values = self.values.select(axis, &order);
        }
        Ok(())
    }

    /// Refuses pandas' row numbers after a sort of its rows. Sorted as text, they are only the keys of a JSON object.
    pub(super) fn check_row_numbers(&self, variables: &Variables) -> Result<()> {
        let Some(labels) = self.row_labels.as_ref().filter(|_| !variables.is_named()) else { return Ok(()) };
        let mut numbers = Vec::from_iter(labels.iter().map(|label| label.parse::<usize>().ok()));
        let is_in_order = numbers.is_sorted() || labels.is_sorted();
        numbers.sort_unstable();
        ensure!(
            is_in_order || !numbers.into_iter().eq((0..variables.count()).map(Some)),
            "the rows are numbered out of order, so they could go by those numbers or as they stand; \
             save the table without its index, or sorted by it"
        );
        Ok(())
    }

    /// The keys of a JSON object as names, even if they are numbers.
    pub(in crate::format) fn keys(&self) -> Result<Option<Variables>> {
        Ok(self.column_labels.as_ref().map(Variables::named).transpose()?)
    }

    /// One value for each variable.
    pub fn into_vector(self, variables: &Variables) -> Result<Array1<f64>> {
        self.check_row_numbers(variables)?;
        let mut list = self.into_list(Some(variables.count()))?;
        list.align(Axis(1), variables)?;
        let expected = plural(variables.count(), "value");
        ensure!(list.values.len() == variables.count(), "expected {expected}, but found {}", list.values.len());
        Ok(list.values.remove_axis(Axis(0)))
    }

    /// The same, but a bare number stands for every variable.
    pub fn into_filled_vector(self, variables: &Variables) -> Result<Array1<f64>> {
        match self.as_number() {
            Some(value) => Ok(Array1::from_elem(variables.count(), value)),
            None => self.into_vector(variables),
        }
    }

    /// The positions and values of the variables that the labels pick, or of all if there are no labels.
    pub fn into_assignments(mut self, variables: &Variables) -> Result<Vec<(usize, f64)>> {
        let is_variable = |label: &String| variables.position(label).is_some();
        if let Some([name]) = self.column_labels.as_deref()
            && is_variable(name)
            && !self.row_labels.as_ref().is_some_and(|labels| labels.iter().all(is_variable))
        {
            let count = self.values.nrows();
            ensure!(count == 1, "expected one value of '{name}', but found {count}");
            self.row_labels = None;
        }
        self.check_row_numbers(variables)?;
        let list = self.into_list(Some(variables.count()))?;
        let picks = |labels: &&Vec<String>| labels.len() != variables.count() || list.are_names(labels);
        let Some(labels) = list.column_labels.as_ref().filter(picks) else {
            return Ok(list.into_vector(variables)?.into_iter().enumerate().collect());
        };
        let positions = labels.iter().map(|label| variables.find(label)).collect::<Result<Vec<_>, _>>()?;
        variables.subset(&positions)?;
        Ok(positions.into_iter().zip(list.values).collect())
    }

    /// The values that the labels give to the variables at these positions. They may name others too.
    pub fn into_values_at(self, variables: &Variables, positions: &[usize]) -> Result<Array1<f64>> {
        let given = HashMap::<_, _>::from_iter(self.into_assignments(variables)?);
        let value = |i: &usize| given.get(i).copied().with_context(|| format!("{} has no value", variables.label(*i)));
        positions.iter().map(value).collect()
    }

    /// A finite value for every variable, in order or picked by name or position.
    pub fn into_point(self, variables: &Variables) -> Result<Array1<f64>> {
        let mut point = Array1::from_elem(variables.count(), f64::NAN);
        for (position, value) in self.into_assignments(variables)? {
            ensure!(value.is_finite(), "the value of {} is infinite", variables.label(position));
            point[position] = value;
        }
        match point.iter().position(|value| value.is_nan()) {
            Some(position) => {
                bail!("{} has no value, but a point needs all {}", variables.label(position), point.len())
            }
            None => Ok(point),
        }
    }

    /// Whether it says which variables its values are for.
    pub fn is_labelled(&self) -> bool {
        self.row_labels.is_some() || self.column_labels.is_some() || self.may_start_with_header
    }

    /// Whether those labels are the keys of a JSON object.
    pub fn is_keyed(&self) -> bool {
        self.is_keyed
    }

    fn check_not_flattened(&self, dim: usize) -> Result<()> {
        let is_flat = dim > 1 && self.len() == dim * dim && !self.values.is_square();
        ensure!(
            !is_flat,
            "{} values for {dim} variables look like a flattened matrix; give it as {dim} rows",
            self.len()
        );
        Ok(())
    }

    /// A matrix with a row and a column for each variable.
    pub(in crate::format) fn into_square(mut self, variables: &Variables) -> Result<Array2<f64>> {
        let dim = variables.count();
        self.check_not_flattened(dim)?;
        // Rows without names of their own stand in the order of the columns.
        if self.values.is_square()
            && self.row_labels.as_deref().is_none_or(is_numbering)
            && Self::has_names(&self.column_labels)
        {
            self.row_labels.clone_from(&self.column_labels);
        }
        self.align(Axis(1), variables)?;
        ensure!(
            self.values.dim() == (dim, dim),
            "expected a {dim}×{dim} matrix for {}, but found {}",
            plural(dim, "variable"),
            self.describe()
        );
        let columns = if variables.is_named() { variables.clone() } else { self.variables(Axis(1))? };
        self.align(Axis(0), &columns)?;
        Ok(self.values)
    }

    /// A correlation matrix, unless this is the number 0. One number stands for every pair.
    pub(in crate::format) fn into_correlation(self, variables: &Variables) -> Result<Option<Array2<f64>>> {
        let dim = variables.count();
        // R writes a number as a list of one.
        let Some(value) = self.as_number().or((dim == 2 && self.len() == 1).then(|| self.values[[0, 0]])) else {
            return self.into_square(variables).map(Some);
        };
        ensure!((-1.0..=1.0).contains(&value), "a correlation lies between -1 and 1, but this is {value:?}");
        if value == 0.0 {
            return Ok(None);
        }
        check_matrix_size(dim)?;
        Ok(Some(Array2::from_shape_fn((dim, dim), |(i, j)| if i == j { 1.0 } else { value })))
    }

    /// One variance for all, one for each, or a matrix.
    pub fn into_covariance(self, variables: &Variables) -> Result<Covariance> {
        self.into_mended_covariance(variables, &mut Ok)
    }

    pub(in crate::format) fn into_mended_covariance(
        self,
        variables: &Variables,
        mend: &mut Mend,
    ) -> Result<Covariance> {
        let grid = self.into_list_or_square(Some(variables.count()))?;
        grid.check_not_flattened(variables.count())?;
        let covariance = match grid.shape {
            Shape::Number | Shape::List => Covariance::diagonal(grid.into_filled_vector(variables)?),
            Shape::Table | Shape::Matrix => mend(grid.into_square(variables)?).and_then(Covariance::full),
        };
        Ok(covariance.map_err(|error| error.named(variables))?)
    }
}
