//! An npy header, then after the first line end its data.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let length = bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1);
    gauss_fuzz::check_table(&[b"\x93NUMPY\x01\x00", &(length as u16).to_le_bytes()[..], bytes].concat());
});
