//! Specs and maps, and the JSON beneath them.
#![no_main]

use gauss::format::{Specs, read_map};
use gauss_fuzz::{check_reads_back, example, input};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A first `L` makes the document large enough for the quick path.
    let text = match bytes {
        [b'L', rest @ ..] => [b"{", " ".repeat(300_000).as_bytes(), rest].concat(),
        _ => bytes.to_vec(),
    };
    Specs::new(input(text)).flatten().for_each(|spec| check_reads_back(&spec.gaussian));
    read_map(input(bytes)).iter().flat_map(|map| example().transform(map)).for_each(|image| check_reads_back(&image));
});
