//! What must hold for anything that a parser accepts.

use gauss::format::{
    Blanks, Grid, GridOptions, Header, Input, Layout, Spec, Specs, Structure, Table, TableOptions, spec_value,
};
use gauss::{Gaussian, Variables};

pub fn input(bytes: impl Into<Vec<u8>>) -> Input {
    Input::from_bytes("fuzz", bytes)
}

pub fn example() -> Gaussian {
    let spec = r#"{"names":["x","y","a b"],"mean":[1,0,-2],"cov":[[2,1,0],[1,2,0],[0,0,0]]}"#;
    Specs::new(input(spec)).only().unwrap().gaussian
}

pub fn check_reads_back(gaussian: &Gaussian) {
    let mut text = Vec::new();
    spec_value(&Spec::from(gaussian.clone()), Structure::Simplest).unwrap().write(&mut text, Layout::Compact).unwrap();
    let read = Specs::new(input(text)).only().unwrap().gaussian;
    assert_eq!(read.mean(), gaussian.mean());
    assert!(read.variables().names().eq(gaussian.variables().names()));
}

/// Tries the numbers in every role that a flag can give them.
pub fn check_grid(grid: &Grid, variables: &Variables) {
    if let Ok(vector) = grid.clone().into_point(variables) {
        assert!(vector.len() == variables.count() && !vector.iter().any(|value| value.is_nan()));
    }
    if let Ok(values) = grid.clone().into_assignments(variables) {
        assert!(values.iter().all(|&(position, value)| position < variables.count() && !value.is_nan()));
    }
    if let Ok(covariance) = grid.clone().into_covariance(variables) {
        assert!(covariance.variances().iter().all(|variance| (0.0..=f64::MAX).contains(variance)));
    }
    for map in [grid.clone().into_map_from(variables, None), grid.clone().into_map_onto(variables, None)] {
        assert!(map.iter().all(|map| map.offset().len() == map.outputs().count()));
    }
}

pub fn check_table(bytes: &[u8]) {
    let example = example();
    let variables = example.variables();
    let options = GridOptions { is_symmetric: bytes.len() % 5 < 3, decimal: None };
    if let Ok(grid) = Grid::read(input(bytes), options, Some(variables)) {
        check_grid(&grid, variables);
    }
    let header = [Header::Detect, Header::Present, Header::Absent][bytes.len() % 3];
    let blanks = [Blanks::Refuse, Blanks::Skip, Blanks::Keep][bytes.len() / 3 % 3];
    let options = TableOptions { header, blanks, ..TableOptions::default() };
    for expected in [None, Some(variables)] {
        let Ok(table) = Table::open(input(bytes), options.clone(), expected) else { continue };
        let columns = table.columns();
        let selection = match expected {
            Some(variables) => {
                columns.select_any(variables, &[]).map(|(own, _)| own.with_all_text(columns).row_by_row(1))
            }
            None => columns.select(&columns.positions_without(&[]), true).map(|(selection, _)| selection),
        };
        let Ok(selection) = selection else { continue };
        let check = |rows: &gauss::format::Rows| {
            assert!(rows.values().iter().all(|value| value.is_finite() || (value.is_nan() && blanks == Blanks::Keep)));
            assert_eq!(rows.values().nrows(), rows.places().len());
            Ok(())
        };
        let _ = table.read(&selection, check, |_, ()| Ok(()));
    }
}
