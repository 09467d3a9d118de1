//! Formulas, through to their result.
#![no_main]

use gauss::Formula;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(formula) = text.parse() else { return };
    let (formulas, example) = ([formula], gauss_fuzz::example());
    for map in [Formula::affine(&formulas, &example), Formula::linearized(&formulas, &example)].iter().flatten() {
        example.transform(map).iter().for_each(gauss_fuzz::check_reads_back);
    }
});
