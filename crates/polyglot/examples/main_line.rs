//! Follows a book's heaviest moves: `cargo run --example main_line -- book.bin`.

use tabiya_board::Position;
use tabiya_polyglot::Book;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut book = Book::open(std::env::args().nth(1).ok_or("usage: main_line BOOK")?)?;
    let mut position = Position::default();
    while let Some(heaviest) =
        book.probe(position.board())?.first().filter(|_| position.outcome().is_none())
    {
        position.play(heaviest.mv)?;
    }
    println!("{}", position.start().line_san(position.moves())?);
    Ok(())
}
