//! What must hold for anything that a parser accepts.

use gauss::format::{Grid, Header, Input, Layout, Specs, Table, TableOptions, spec_value};
use gauss::{Gaussian, Variables};

pub fn input(bytes: impl Into<Vec<u8>>) -> Input {
    Input::from_bytes("fuzz", bytes)
}

pub fn example() -> Gaussian {
    let spec = r#"{"names":["x","y","a b"],"mean":[1,0,-2],"cov":[[2,1,0],[1,2,0],[0,0,0]]}"#;
    Specs::new(input(spec)).only().unwrap()
}

pub fn check_reads_back(gaussian: &Gaussian) {
    let mut text = Vec::new();
    spec_value(gaussian, true).unwrap().write(&mut text, Layout::Compact).unwrap();
    let read = Specs::new(input(text)).only().unwrap();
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
    if let Ok(grid) = Grid::read(input(bytes), Some(variables)) {
        check_grid(&grid, variables);
    }
    let header = [Header::Detect, Header::Present, Header::Absent][bytes.len() % 3];
    let options = TableOptions { header, decimal: None, skip_missing: bytes.len().is_multiple_of(2) };
    for expected in [None, Some(variables)] {
        let Ok(table) = Table::open(input(bytes), options, expected) else { continue };
        let selection = match expected {
            Some(variables) => table.columns().select_for(variables, Some("0")),
            None => table.columns().select(None, None).map(|(selection, _)| selection),
        };
        let Ok(selection) = selection else { continue };
        let check = |rows: &gauss::format::Rows| {
            assert!(rows.values().iter().all(|value| value.is_finite()));
            assert_eq!(rows.values().nrows(), rows.places().len());
            Ok(())
        };
        let _ = table.read(&selection, check, |_, ()| Ok(()));
    }
}
