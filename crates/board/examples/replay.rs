//! Replays the moves given as arguments and describes the position reached.

use tabiya_board::{MoveError, Position};

fn main() -> Result<(), MoveError> {
    let mut position = Position::default();
    for san in std::env::args().skip(1) {
        position.play_san(&san)?;
    }
    println!("{}", position.board());
    println!("{:?}, outcome {:?}", position.phase(), position.outcome());
    Ok(())
}
