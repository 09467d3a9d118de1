//! Delimited text and JSON, as tables and as matrices.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gauss_fuzz::check_table(bytes));
