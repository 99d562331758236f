//! One labelled position, and the file that holds them.

use std::path::Path;

use anyhow::Context;
use tabiya_board::{Board, Square};

/// A position as the mover sees it (moving up the board), with the mover's score.
///
/// Eight bytes of occupancy, a nibble for each man in square order (its role,
/// plus 6 for the opponent's), and two bytes of centipawns; all little-endian.
pub type Sample = [u8; SAMPLE_BYTES];

pub const SAMPLE_BYTES: usize = 26;

pub fn pack(board: &Board, centipawns: i16) -> Sample {
    let flip = board.turn().pick(0, 56);
    let mut men = [None; 64];
    for square in Square::all() {
        men[square.index() ^ flip] = board
            .piece_at(square)
            .map(|piece| piece.role as u8 + 6 * u8::from(piece.color != board.turn()));
    }
    let mut sample = [0; SAMPLE_BYTES];
    let occupied: u64 =
        (0..64).filter(|&square| men[square].is_some()).map(|square| 1 << square).sum();
    sample[..8].copy_from_slice(&occupied.to_le_bytes());
    for (index, man) in men.into_iter().flatten().enumerate() {
        sample[8 + index / 2] |= man << (4 * (index % 2));
    }
    sample[24..].copy_from_slice(&centipawns.to_le_bytes());
    sample
}

pub fn centipawns(sample: &Sample) -> i16 {
    i16::from_le_bytes([sample[24], sample[25]])
}

/// Each man's nibble and square.
#[inline(always)]
pub fn men(sample: &Sample) -> impl Iterator<Item = (usize, usize)> {
    let mut occupied = u64::from_le_bytes(std::array::from_fn(|index| sample[index]));
    (0..occupied.count_ones().min(32) as usize).map(move |index| {
        let square = occupied.trailing_zeros() as usize;
        occupied &= occupied - 1;
        (usize::from(sample[8 + index / 2] >> (4 * (index % 2)) & 15), square)
    })
}

/// Reads every whole sample of a file.
pub fn load(path: &Path) -> anyhow::Result<Vec<Sample>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes.as_chunks().0.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_seen_from_the_movers_side() {
        let sample = pack(&"4k3/8/8/8/8/8/P7/4K3 b - -".parse().unwrap(), -77);
        assert_eq!(men(&sample).collect::<Vec<_>>(), [(5, 4), (6, 48), (11, 60)]);
        assert_eq!(centipawns(&sample), -77);
    }
}
