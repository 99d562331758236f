//! Prints what players of three ratings answer to a line: `cargo run --example likely_moves e4 c5`.

use tabiya_board::{MoveError, Position};
use tabiya_opponent::Model;

fn main() -> Result<(), MoveError> {
    let mut position = Position::default();
    for san in std::env::args().skip(1) {
        position.play_san(&san)?;
    }
    for rating in [1000, 1600, 2200] {
        print!("{rating}:");
        for &(mv, chance) in Model::default().policy(&position, rating).moves().iter().take(5) {
            print!("  {} {:.0}%", position.board().san(mv)?, 100.0 * chance);
        }
        println!();
    }
    Ok(())
}
