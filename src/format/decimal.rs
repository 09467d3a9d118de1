//! The usual `12.3456`, with no branch on its number of digits.
//!
//! Shortest digits vary in length at random, and a general parser loses half its time to guessing it.

const LONGEST_FRACTION: usize = 23;
const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The leading 64 bits of 10⁻ᵏ, and the exponent that goes with them.
const RECIPROCALS: [(u64, u32); LONGEST_FRACTION + 1] = {
    let (mut table, mut k) = ([(0, 0); LONGEST_FRACTION + 1], 1);
    while k <= LONGEST_FRACTION as u32 {
        let bits = 5_u128.pow(k).ilog2() + 1;
        table[k as usize] = (((1 << (63 + bits)) / 5_u128.pow(k)) as u64, bits + k);
        k += 1;
    }
    table
};

/// The nearest double and the length of its text. It declines all that is unusual or too close to call.
#[inline(always)]
pub fn leading(text: &[u8]) -> Option<(f64, usize)> {
    let window: &[u8; 32] = text.first_chunk()?;
    let (mut digits, mut point) = (0_u64, 0);
    while point < 7 && window[point].is_ascii_digit() {
        (digits, point) = (10 * digits + u64::from(window[point] - b'0'), point + 1);
    }
    if window[point] != b'.' {
        return None;
    }
    // `end` marks the first byte of a word if the digits ended before it.
    let (mut places, mut end, mut overflow) = (0, 0, 0);
    for bytes in window[point + 1..][..24].as_chunks().0 {
        let word = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
        let others = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080 | end;
        let count = others.trailing_zeros() as usize / 8;
        let value = eight_digits(word << (32 - 4 * count) << (32 - 4 * count));
        let longer = u128::from(digits) * u128::from(POWERS_OF_TEN[count]) + u128::from(value);
        (digits, overflow) = (longer as u64, overflow | (longer >> 64) as u64);
        (places, end) = (places + count, 1 - count as u64 / 8);
    }
    let (length, (reciprocal, exponent)) = (point + 1 + places, *RECIPROCALS.get(places)?);
    if places == 0 || overflow != 0 || window.get(length)?.eq_ignore_ascii_case(&b'e') {
        return None;
    }
    // The truncated product is under 2 short of the true one (Lemire 2021).
    let shift = (digits | 1).leading_zeros();
    let product = ((u128::from(digits << shift) * u128::from(reciprocal)) >> 65) as i64;
    let scale = f64::from_bits(u64::from(1025 - shift - exponent) << 52);
    (product as f64 == product.wrapping_add(2) as f64 || digits == 0).then_some((product as f64 * scale, length))
}

#[inline(always)]
fn eight_digits(word: u64) -> u64 {
    let pairs = (word.wrapping_mul(2561) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(6_553_601) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(42_949_672_960_001) >> 32
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    #[test]
    fn it_agrees_with_the_standard_library_or_declines() {
        let (mut random, mut answered) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for round in 0..300_000_usize {
            let size = f64::from_bits(random.next_u64() >> 12 | (1000 + random.next_u64() % 48) << 52);
            let text = match round % 3 {
                0 => format!("{size:?}"),
                1 => format!("{size:.*}", round % 25),
                _ => format!("{}.{}", random.next_u64() % 1000, random.next_u64() >> (round % 64)),
            };
            let found = super::leading(format!("{text},{:é<32}", "").as_bytes());
            assert!(found.is_none_or(|found| found == (text.parse().unwrap(), text.len())), "{text}");
            answered += usize::from(found.is_some());
        }
        assert!(answered > 200_000);
    }
}
