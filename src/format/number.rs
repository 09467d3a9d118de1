//! Numbers as text. They are written with the fewest digits that read back to the same double.

/// The finite number that `text` starts with, and the rest of the text.
#[inline(always)]
pub fn read_finite(text: &[u8]) -> Option<(f64, &[u8])> {
    // In real data the sign is a coin toss, so it is taken off without a branch.
    let is_negative = *text.first()? == b'-';
    let digits = &text[usize::from(is_negative)..];
    digits.first().filter(|first| first.is_ascii_digit())?;
    let (size, length) = fast_float2::parse_partial::<f64, _>(digits).ok()?;
    size.is_finite().then(|| (f64::from_bits(size.to_bits() | u64::from(is_negative) << 63), &digits[length..]))
}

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
