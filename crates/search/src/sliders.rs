//! The squares that bishops and rooks attack, worked out from a few masks.
//!
//! The move generator's own table takes 700 KB, so that many look-ups in it miss the cache.

use cozy_chess::{BitBoard, Square};

/// For each square and each line through it, the squares below it and those above it.
static LINES: [[[u64; 2]; 4]; 64] = {
    let steps: [(i32, i32); 4] = [(1, 1), (-1, 1), (1, 0), (0, 1)];
    let mut lines = [[[0; 2]; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 * 2 {
        let (square, line, half) = (index / 8, index / 2 % 4, index % 2);
        let sign = 2 * half as i32 - 1;
        let (mut file, mut rank) = (square as i32 % 8, square as i32 / 8);
        loop {
            (file, rank) = (file + sign * steps[line].0, rank + sign * steps[line].1);
            if (file | rank) & !7 != 0 {
                break;
            }
            lines[square][line][half] |= 1 << (8 * rank + file);
        }
        index += 1;
    }
    lines
};

#[inline(always)]
pub(crate) fn bishop_attacks(square: Square, occupied: BitBoard) -> BitBoard {
    let [rising, falling, ..] = LINES[square as usize];
    along(rising, occupied) | along(falling, occupied)
}

#[inline(always)]
pub(crate) fn rook_attacks(square: Square, occupied: BitBoard) -> BitBoard {
    let [.., rank, file] = LINES[square as usize];
    along(rank, occupied) | along(file, occupied)
}

/// Obstruction difference: taking the nearest blocker below from those above flips all that lies between.
#[inline(always)]
fn along([below, above]: [u64; 2], BitBoard(occupied): BitBoard) -> BitBoard {
    let nearest_below = 1 << (below & occupied | 1).ilog2();
    let blockers_above = above & occupied;
    BitBoard((below | above) & (blockers_above ^ blockers_above.wrapping_sub(nearest_below)))
}

#[cfg(test)]
mod tests {
    use cozy_chess::{get_bishop_moves, get_rook_moves};

    use super::*;

    #[test]
    fn the_attacks_are_the_move_generators() {
        let mut rng = fastrand::Rng::with_seed(6);
        for sparseness in (0..200).map(|round| round % 5) {
            let occupied = BitBoard((0..sparseness).fold(!0, |all, _| all & rng.u64(..)));
            for square in Square::ALL {
                assert_eq!(bishop_attacks(square, occupied), get_bishop_moves(square, occupied));
                assert_eq!(rook_attacks(square, occupied), get_rook_moves(square, occupied));
            }
        }
    }
}
