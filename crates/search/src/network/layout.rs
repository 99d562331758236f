//! The network's shape and number format; `docs/network.md` describes it.

/// Own or enemy, six roles, 64 squares.
pub const INPUTS: usize = 768;
/// Neurons for each side's view of the board.
pub const HIDDEN: usize = 256;
/// Output layers; the number of men chooses one.
pub const HEADS: usize = 8;
/// The integer that stands for 1 in the hidden layer.
pub const HIDDEN_ONE: i16 = 255;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_ONE: i16 = 64;
/// The centipawns that an output of 1 stands for.
pub const CENTIPAWNS: i32 = 160;

/// The output layer for a position with this many men.
pub fn head(men: usize) -> usize {
    (men.saturating_sub(1) / 4).min(HEADS - 1)
}

/// What to XOR squares with, so that a side sees its king on the left and itself at the bottom.
pub fn orientation(king: usize, plays_down: bool) -> usize {
    (if king & 4 == 0 { 0 } else { 7 }) | (if plays_down { 56 } else { 0 })
}

/// The input for one man, as one side sees it.
pub fn input(role: usize, is_enemy: bool, square: usize, orientation: usize) -> usize {
    (usize::from(is_enemy) * 6 + role) * 64 + (square ^ orientation)
}
