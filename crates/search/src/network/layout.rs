//! The network's shape and number format; `docs/network.md` describes it.

/// Sets of input weights; the place of one's own king chooses one.
pub const BUCKETS: usize = 8;
/// The inputs of one king bucket: own or enemy, six roles, 64 squares.
pub const INPUTS: usize = 768;
/// Neurons for each side's view of the board.
pub const HIDDEN: usize = 512;
/// Output layers; the number of pieces chooses one.
pub const HEADS: usize = 8;
/// The integer that stands for 1 in the hidden layer.
pub const HIDDEN_ONE: i16 = 255;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_ONE: i16 = 64;
/// The centipawns that an output of 1 stands for.
pub const CENTIPAWNS: i32 = 160;

/// The output layer for a position with this many pieces, pawns and kings included.
pub fn head(pieces: usize) -> usize {
    (pieces.saturating_sub(1) / 4).min(HEADS - 1)
}

/// What to XOR squares with, so that a side sees its king on the left and itself at the bottom.
#[inline]
pub fn orientation(king: usize, is_black: bool) -> usize {
    (if king & 4 == 0 { 0 } else { 7 }) | (if is_black { 56 } else { 0 })
}

/// The input for one piece within a king bucket, as one side sees it.
#[inline]
pub fn input(role: usize, is_enemy: bool, square: usize, orientation: usize) -> usize {
    (usize::from(is_enemy) * 6 + role) * 64 + (square ^ orientation)
}

/// How one side sees the board, which depends on where its king is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    orientation: usize,
    bucket: usize,
}

impl Perspective {
    /// How many perspectives a side can have: each king bucket, on either wing.
    pub(crate) const COUNT: usize = 2 * BUCKETS;

    /// The perspective of a side whose king is on the square with this index.
    #[inline]
    pub fn new(king: usize, is_black: bool) -> Self {
        let orientation = orientation(king, is_black);
        // The first three ranks have a wing and a centre each; then the fourth rank, and the far half.
        let bucket = match king ^ orientation {
            0..2 => 0,
            2..8 => 1,
            8..10 => 2,
            10..16 => 3,
            16..18 => 4,
            18..24 => 5,
            24..32 => 6,
            _ => 7,
        };
        Self { orientation, bucket }
    }

    /// The input for one piece, among those of all king buckets.
    #[inline]
    pub fn input(self, role: usize, is_enemy: bool, square: usize) -> usize {
        self.bucket * INPUTS + input(role, is_enemy, square, self.orientation)
    }

    /// A number below [`Self::COUNT`] that tells one side's perspectives apart.
    pub(crate) fn index(self) -> usize {
        2 * self.bucket + (self.orientation & 1)
    }
}
