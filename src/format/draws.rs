//! Streaming a sample: each thread draws and encodes its own rows.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;

use super::{RowEncoder, Rows};
use crate::{Sampler, parallel};

/// Smaller writes cost a file system more, and larger pieces leave the processor's cache.
const PIECE_BYTES: u64 = 800_000;

impl RowEncoder {
    /// Draws and writes these rows on several threads. `advance` hears how many each step added.
    pub fn write_draws(
        &self,
        out: impl Write + Send,
        sampler: &Sampler,
        rows: Range<u64>,
        advance: impl Fn(usize) + Sync,
    ) -> Result<()> {
        let mut writer = self.writer(out, Some(rows.end - rows.start));
        let mut pieces = sampler.pieces(rows, PIECE_BYTES / self.bytes_per_number() as u64);
        parallel::in_order(
            |(piece, _): &mut (Range<u64>, Vec<u8>)| Ok(pieces.next().map(|next| *piece = next).is_some()),
            |(piece, encoded)| {
                let draws = sampler.rows(piece.clone());
                self.encode(encoded, &draws, 0..draws.nrows(), &Rows::default()).map(|()| draws.nrows())
            },
            |(_, encoded), count| Ok(writer.write(encoded, count).map(|()| advance(count))?),
        )?;
        Ok(writer.finish()?)
    }
}
