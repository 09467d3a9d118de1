//! Names, counts and numbers as people read them.

/// The candidate that `text` is most likely a slip for.
pub fn nearest<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let text = text.to_lowercase();
    let allowed = 1 + text.chars().count() / 3;
    candidates
        .filter(|candidate| text.len() < 200 && candidate.len().abs_diff(text.len()) <= 2 * allowed)
        .map(|candidate| (strsim::osa_distance(&text, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < text.chars().count())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// "1 row", "2 rows".
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The value rounded to this many significant digits.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The fewest significant digits that read back as the value.
pub fn digits(value: f64) -> usize {
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format(value).split('e').next().unwrap_or_default().trim_matches(['-', '0', '.']);
    digits.len() - usize::from(digits.contains('.'))
}

/// The number with at most this many significant digits.
pub fn rounded(value: f64, digits: usize) -> String {
    let value = to_digits(value, digits);
    let is_moderate = value == 0.0 || (1e-4..10_f64.powi(digits.max(7) as i32)).contains(&value.abs());
    if is_moderate { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// A piece of the user's text that is short enough for a message.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 40;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN + 4)]);
    let mut shown: String = start.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    shown.extend(start.chars().nth(SHOWN).map(|_| '…'));
    shown
}

/// The first few of these names, within about 150 characters.
pub fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let (mut shown, mut count) = (Vec::<String>::new(), 0);
    for name in names {
        if shown.len() == count && count < 8 && shown.concat().len() < 80 {
            shown.push(excerpt(name));
        }
        count += 1;
    }
    shown.join(", ") + &if count > shown.len() { format!(", … ({count} in all)") } else { String::new() }
}
