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
/// By its count of digits. Anything less starts with a needless 0.
const LEAST_WHOLE: [u32; 8] = [0, 0, 10, 100, 1000, 10_000, 100_000, 1_000_000];
/// How far short of a number its first 64 bits may be.
const SHORTFALL: u64 = 8;

/// The nearest double and the length of its text. It declines all that JSON forbids, or that is unusual or too close to call.
#[inline(always)]
pub fn leading(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    let window: &[u8; 40] = text.first_chunk().filter(|_| cfg!(target_endian = "little"))?;
    let digits_from = |start: usize| {
        Some(cast::<_, [i8x16; 2]>(*window[start..].first_chunk::<32>()?).map(|bytes| bytes - i8x16::splat(b'0' as i8)))
    };
    let others = |digits: i8x16| (digits ^ i8x16::splat(i8::MIN)).simd_gt(i8x16::splat(i8::MIN + 9)).to_bitmask();
    // In real data the sign is a coin toss, so it too is taken off without a branch.
    let (first, [front, back]) = (usize::from(window[0] == b'-'), digits_from(0)?);
    let stops = (others(front) | others(back) << 16) ^ first as u32;
    let (point, end) = (stops.trailing_zeros() as usize, (stops & stops.wrapping_sub(1)).trailing_zeros() as usize);
    if !(first + 1..8).contains(&point) {
        return None;
    }
    let (whole, sign) = (whole_number(*window[first..].first_chunk()?, point - first), (first as u64) << 63);
    if whole < LEAST_WHOLE[point - first] {
        return None;
    }
    if window[point] != mark {
        return (window[point] | 0x20 != b'e').then_some((f64::from_bits(sign | f64::from(whole).to_bits()), point));
    }
    let places = end - point - 1;
    if !(1..=PLACES).contains(&places) || end == 32 || window[end] | 0x20 == b'e' {
        return None;
    }
    let digits = digits_from(point + 1)?;
    let kept: [i8x16; 2] = cast(*MASK.as_flattened()[32 - places..].first_chunk::<32>()?);
    let fours = |half: usize| {
        let pairs = (cast::<_, u16x8>(digits[half] & kept[half]) * u16x8::splat(2561)) >> 8;
        cast::<u16x8, i16x8>(pairs).dot(i16x8::from_array([100, 1, 100, 1, 100, 1, 100, 1]))
    };
    let fours = i16x8::from_i32x8_saturate(cast::<_, i32x8>([fours(0), fours(1)]));
    let eights: [u32; 4] = cast(fours.dot(i16x8::from_array([10_000, 1, 10_000, 1, 10_000, 1, 0, 0])));
    let (head, tail) = (
        u64::from(whole) * 100_000_000 + u64::from(eights[0]),
        u64::from(eights[1]) * 100_000_000 + u64::from(eights[2]),
    );
    // The number in units of 2⁻⁸⁹.
    let units = u128::from(head) * RECIPROCALS[0] + ((u128::from(tail << 10) * RECIPROCALS[1]) >> 64);
    let (high, low) = ((units >> 64) as u64, units as u64);
    if high == 0 {
        return (low == 0).then_some((f64::from_bits(sign), end));
    }
    // The first 53 bits are the double's, and the next 11 round them.
    let shift = high.leading_zeros();
    let top = high << shift | low >> (64 - shift);
    let bits = (((top >> 10) + 1) >> 1) + (u64::from(1023 + 37 - shift) << 52);
    let to_halfway = 0x400_u64.wrapping_sub(top) % 0x800;
    (to_halfway > SHORTFALL).then_some((f64::from_bits(sign | bits), end))
}

/// The number that the first `count` bytes spell. Neighbours join into pairs of digits, then fours, then eights.
#[inline(always)]
fn whole_number(bytes: [u8; 8], count: usize) -> u32 {
    let join = |parts: u64, mask: u64, base: u64, bits: u32| (parts & mask).wrapping_mul(base << bits | 1) >> bits;
    let pairs = join(u64::from_le_bytes(bytes) << (64 - 8 * count), 0x0f0f_0f0f_0f0f_0f0f, 10, 8);
    join(join(pairs, 0x00ff_00ff_00ff_00ff, 100, 16), 0x0000_ffff_0000_ffff, 10_000, 32) as u32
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
            let text = if round % 2 == 0 { text } else { format!("-{text}") };
            let found = super::leading(format!("{text},{:é<40}", "").as_bytes(), b'.');
            assert!(found.is_none_or(|found| found == (text.parse().unwrap(), text.len())), "{text}");
            answered += usize::from(found.is_some());
        }
        assert!(answered > 200_000);
    }
}
