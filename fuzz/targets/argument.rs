//! Lists of variables, and typed vectors and matrices.
#![no_main]

use gauss::Variables;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for variables in [Variables::unnamed(3), Variables::named(["x", "y[1,2]", "é 2"]).unwrap()] {
        if let Ok(positions) = variables.select(text) {
            assert!(!positions.is_empty() && variables.subset(&positions).is_ok());
        }
        if let Ok(grid) = gauss::format::Grid::typed(text, variables.is_named()) {
            gauss_fuzz::check_grid(&grid, &variables);
        }
    }
});
