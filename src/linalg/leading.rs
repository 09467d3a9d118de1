//! The first few eigenvectors of a large matrix, from its products with a few rows.

use ndarray::{Array2, Axis, s};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::tolerance::{BUILT_UP, ROUNDING};
use super::{join, lapack, largest, mapped, multiply, orthonormal_rows, row_norms, scale_rows, transposed, unit_scale};

/// So many rounds show the pace of an iteration.
const PACE_ROUNDS: usize = 3;

/// The best eigenvalues and eigenvectors so far, falling, and the length by which each pair misses its equation.
pub struct Eigenpairs {
    pub values: Vec<f64>,
    pub vectors: Array2<f64>,
    pub misses: Vec<f64>,
}

/// Each round finds the best `count` pairs and a few more in the `span`, and widens those by how they moved and by
/// the `steps` for how they miss (LOBPCG). `times` multiplies rows by the matrix.
pub fn eigenpair_rounds(
    mut span: Array2<f64>,
    count: usize,
    times: impl Fn(&Array2<f64>) -> Array2<f64>,
    steps: impl Fn(Array2<f64>, &[f64]) -> Array2<f64>,
) -> impl Iterator<Item = Eigenpairs> {
    let mut previous = Array2::zeros((0, span.ncols()));
    std::iter::repeat_with(move || {
        let basis = orthonormal_rows(&span, mapped(&span, |_, _, entry| 10.0 * BUILT_UP * ROUNDING * entry.abs()));
        let image = times(&basis);
        let (values, turn) = lapack::eigh(multiply(&basis, &image.t()), followed(count).min(basis.nrows()));
        let vectors = multiply(&turn, &basis);
        let misses = multiply(&turn, &image) - scale_rows(vectors.clone(), |i| values[i]);
        let pairs = Eigenpairs {
            values: values[..count].to_vec(),
            vectors: vectors.slice(s![..count, ..]).to_owned(),
            misses: row_norms(&misses)[..count].to_vec(),
        };
        let moves = &previous - multiply(&multiply(&previous, &vectors.t()), &vectors);
        span = join(Axis(0), [&join(Axis(0), [&vectors, &steps(misses, &values)]), &moves]);
        previous = vectors;
        pairs
    })
}

/// The further pairs widen the gap that the last wanted one converges by.
pub fn followed(count: usize) -> usize {
    count + 4
}

/// As [`lapack::eigh`], but it tries to iterate first.
pub fn largest_eigenpairs(matrix: Array2<f64>, count: usize) -> (Vec<f64>, Array2<f64>) {
    let scale = unit_scale(largest(matrix.diag().iter().copied()));
    let matrix = scale_rows(matrix, |_| scale);
    let (values, vectors) = iterated(&matrix, count).unwrap_or_else(|| lapack::eigh(matrix, count));
    (values.into_iter().map(|value| value / scale).collect(), vectors)
}

/// It gives up once its pace shows that it would not cost far less than LAPACK.
fn iterated(matrix: &Array2<f64>, count: usize) -> Option<(Vec<f64>, Array2<f64>)> {
    let rounds = Some(matrix.nrows() / (3 * followed(count))).filter(|&rounds| rounds > 2 * PACE_ROUNDS)?;
    let (shape, mut random) = ((followed(count), matrix.nrows()), Xoshiro256PlusPlus::seed_from_u64(0));
    let start = Array2::from_shape_simple_fn(shape, || random.next_u64().cast_signed() as f64);
    let times = |rows: &Array2<f64>| transposed(&multiply(matrix, &rows.t()));
    let mut misses = vec![f64::INFINITY; PACE_ROUNDS];
    for (round, pairs) in eigenpair_rounds(start, count, times, |misses, _| misses).take(rounds).enumerate() {
        let miss = largest(pairs.misses) / pairs.values[0];
        if (0.0..=ROUNDING).contains(&miss) {
            return Some((pairs.values, pairs.vectors));
        }
        let at_this_pace = miss * (miss / misses[round]).powf((rounds - round) as f64 / PACE_ROUNDS as f64);
        (at_this_pace <= ROUNDING).then_some(())?;
        misses.push(miss);
    }
    None
}
