//! The one grammar of numbers. They are written with the fewest digits that read back to the same double.

/// The number that is all of `text`, but for padding. It may be infinite.
pub fn parse(text: &[u8]) -> Option<f64> {
    let text = text.trim_ascii();
    let (sign, digits) = text.strip_prefix("−".as_bytes()).map_or((1.0, text), |digits| (-1.0, digits));
    let has_two_signs = sign < 0.0 && matches!(digits, [b'+' | b'-', ..]);
    fast_float2::parse(digits).ok().filter(|value: &f64| !value.is_nan() && !has_two_signs).map(|value| sign * value)
}

/// The finite number that `text` starts with, as programs write one, and the rest of the text.
#[inline(always)]
pub fn leading(text: &[u8]) -> Option<(f64, &[u8])> {
    usual_or(unusual, text)
}

/// The same, without the `+1`, `01` and `1.` that JSON forbids.
#[inline(always)]
pub fn leading_json(text: &[u8]) -> Option<(f64, &[u8])> {
    usual_or(unusual_json, text)
}

#[inline(always)]
fn usual_or(other: fn(&[u8]) -> Option<(f64, usize)>, text: &[u8]) -> Option<(f64, &[u8])> {
    let (value, length) = match super::decimal::leading(text, b'.') {
        Some(usual) => usual,
        None => other(text)?,
    };
    Some((value, &text[length..]))
}

#[inline(never)]
fn unusual(text: &[u8]) -> Option<(f64, usize)> {
    let (start, is_negative) = (usize::from(b"+-".contains(text.first()?)), text[0] == b'-');
    text.get(start).filter(|first| first.is_ascii_digit())?;
    let (size, length) = fast_float2::parse_partial::<f64, _>(&text[start..]).ok()?;
    size.is_finite().then(|| (f64::from_bits(size.to_bits() | u64::from(is_negative) << 63), start + length))
}

#[inline(never)]
fn unusual_json(text: &[u8]) -> Option<(f64, usize)> {
    unusual(text).filter(|&(_, length)| match &text[usize::from(text[0] == b'-')..length] {
        [b'+', ..] => false,
        [_, b'.', fraction, ..] => fraction.is_ascii_digit(),
        [b'0', b'0'..=b'9', ..] => false,
        digits => digits
            .iter()
            .position(|&byte| byte == b'.')
            .is_none_or(|point| digits.get(point + 1).is_some_and(u8::is_ascii_digit)),
    })
}

/// Whether this is one of the ways to write that there is no value.
pub fn is_missing(text: &[u8]) -> bool {
    let words = ["", "na", "n/a", "nan", "-nan", "null", "none", "<na>", "\\n", "-", ".", "?", "missing"];
    words.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes())) || is_spreadsheet_error(text)
}

pub fn is_spreadsheet_error(text: &[u8]) -> bool {
    #[rustfmt::skip]
    const ERRORS: &[&str] = &[
        "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
        "#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#N/D", "#VALEUR!", "#NOM?", "#NOMBRE!",
    ];
    text.starts_with(b"#") && ERRORS.iter().any(|error| text.starts_with(error.as_bytes()))
}

/// JSON has no infinity, so the largest double stands for it, as in jq.
#[inline(always)]
pub fn for_json(value: f64) -> f64 {
    value.clamp(f64::MIN, f64::MAX)
}

#[inline]
pub fn write(out: &mut Vec<u8>, value: f64) {
    debug_assert!(!value.is_nan());
    out.extend_from_slice(zmij::Buffer::new().format(without_negative_zero(value)).as_bytes());
}

/// Writes each value after what `before` writes for its index.
#[inline(always)]
pub fn write_each(out: &mut Vec<u8>, values: impl Iterator<Item = f64>, mut before: impl FnMut(&mut Vec<u8>, usize)) {
    // Copying digits that were only just stored stalls the processor, so they wait for a few more.
    const BATCH: usize = 16;
    let (mut values, mut buffers) = (values.peekable(), [(); BATCH].map(|()| zmij::Buffer::new()));
    for start in (0..).step_by(BATCH) {
        let mut texts: [&[u8]; BATCH] = [&[]; BATCH];
        let slots = texts.iter_mut().zip(&mut buffers).zip(&mut values);
        let count = slots.fold(0, |count, ((slot, buffer), value)| {
            *slot = if value == 0.0 { b"0.0" } else { buffer.format(value).as_bytes() };
            count + 1
        });
        for (index, text) in (start..).zip(&texts[..count]) {
            before(out, index);
            out.extend_from_slice(text);
        }
        if values.peek().is_none() {
            return;
        }
    }
}

#[inline]
pub fn without_negative_zero(value: f64) -> f64 {
    value + 0.0
}
