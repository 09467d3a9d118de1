//! Writing numbers with the fewest digits that read back to the same double.

/// JSON has no infinity, so the largest double stands for it, as in jq.
#[inline]
pub fn write_json(out: &mut Vec<u8>, value: f64) {
    write_text(out, value.clamp(f64::MIN, f64::MAX));
}

#[inline]
pub fn write_text(out: &mut Vec<u8>, value: f64) {
    debug_assert!(!value.is_nan());
    out.extend_from_slice(zmij::Buffer::new().format(without_negative_zero(value)).as_bytes());
}

#[inline]
pub fn without_negative_zero(value: f64) -> f64 {
    value + 0.0
}
