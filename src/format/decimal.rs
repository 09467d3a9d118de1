//! The usual `12.3456`, with no branch on its number of digits.
//!
//! Shortest digits vary in length at random, and a general parser loses half its time to guessing it.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x8, u16x8};

/// The digits after the point that are read, in three groups of eight.
const PLACES: usize = 24;
/// 2⁸⁹ / 10⁸ and 2¹⁴³ / 10²⁴, each short by under 2⁻⁶² of itself.
const RECIPROCALS: [u128; 2] = [(1 << 81) / 5_u128.pow(8), (1 << 119) / 5_u128.pow(24)];
/// From the right place on, this keeps just so many bytes.
static MASK: [[i8; 32]; 2] = [[-1; 32], [0; 32]];

/// The nearest double and the length of its text. It declines all that is unusual or too close to call.
#[inline(always)]
pub fn leading(text: &[u8]) -> Option<(f64, usize)> {
    let window: &[u8; 40] = text.first_chunk().filter(|_| cfg!(target_endian = "little"))?;
    let (mut whole, mut point) = (0_u64, 0);
    while point < 7 && window[point].is_ascii_digit() {
        (whole, point) = (10 * whole + u64::from(window[point] - b'0'), point + 1);
    }
    let fraction: &[u8; 32] = window[point + 1..].first_chunk()?;
    let digits = cast::<_, [i8x16; 2]>(*fraction).map(|bytes| bytes - i8x16::splat(b'0' as i8));
    let others = |digits: i8x16| (digits ^ i8x16::splat(i8::MIN)).simd_gt(i8x16::splat(i8::MIN + 9)).to_bitmask();
    let places = (others(digits[0]) | others(digits[1]) << 16).trailing_zeros() as usize;
    if window[point] != b'.' || !(1..=PLACES).contains(&places) || fraction[places] | 0x20 == b'e' {
        return None;
    }
    let kept: [i8x16; 2] = cast(*MASK.as_flattened()[32 - places..].first_chunk::<32>()?);
    let fours = |half: usize| {
        let pairs = (cast::<_, u16x8>(digits[half] & kept[half]) * u16x8::splat(2561)) >> 8;
        cast::<u16x8, i16x8>(pairs).dot(i16x8::from_array([100, 1, 100, 1, 100, 1, 100, 1]))
    };
    let fours = i16x8::from_i32x8_saturate(cast::<_, i32x8>([fours(0), fours(1)]));
    let eights: [u32; 4] = cast(fours.dot(i16x8::from_array([10_000, 1, 10_000, 1, 10_000, 1, 0, 0])));
    let (head, tail) =
        (whole * 100_000_000 + u64::from(eights[0]), u64::from(eights[1]) * 100_000_000 + u64::from(eights[2]));
    // The number in units of 2⁻⁸⁹, and then as two doubles.
    let units = u128::from(head) * RECIPROCALS[0] + ((u128::from(tail << 10) * RECIPROCALS[1]) >> 64);
    let (high, low) = ((units >> 60) as i64 as f64 * power(-29), (units as i64 & ((1 << 60) - 1)) as f64 * power(-89));
    let doubt = high * power(-61) + power(-81);
    (high + (low + doubt) == high + (low - doubt) || units == 0).then_some((high + low, point + 1 + places))
}

const fn power(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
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
            let found = super::leading(format!("{text},{:é<40}", "").as_bytes());
            assert!(found.is_none_or(|found| found == (text.parse().unwrap(), text.len())), "{text}");
            answered += usize::from(found.is_some());
        }
        assert!(answered > 200_000);
    }
}
