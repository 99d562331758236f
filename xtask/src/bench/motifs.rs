//! The motifs that the coach names, against the theme tags of Lichess puzzles.

use std::{fs, path::Path};

use anyhow::{Context, ensure};
use futures_executor::block_on;
use tabiya_analysis::{Evaluation, Limit, SearchRequest};
use tabiya_board::{Board, Move, Position};
use tabiya_coach::Motif;
use tabiya_search::{BuiltinEngine, Options};

const TAGS: [(Motif, &str); 7] = [
    (Motif::HangingPiece, "hangingPiece"),
    (Motif::Fork, "fork"),
    (Motif::Pin, "pin"),
    (Motif::Skewer, "skewer"),
    (Motif::DiscoveredAttack, "discoveredAttack"),
    (Motif::BackRankMate, "backRankMate"),
    (Motif::TrappedPiece, "trappedPiece"),
];

/// The patterns are tuned on the odd rows. The even ones are held out, and only they decide.
/// With `searched`, the puzzle's solution gives way to the engine's own line, as in a report.
pub fn run(shared: &Path, tuning: bool, searched: bool) -> anyhow::Result<()> {
    let table = fs::read_to_string(shared.join("data/epd/lichess-puzzles.csv"))?;
    let (engine, mut puzzles) = (BuiltinEngine::new(1, &Options::default())?, Vec::new());
    for row in table.lines().skip(if tuning { 1 } else { 2 }).step_by(2) {
        let cells: Vec<_> = row.split(',').collect();
        let (board, mut line) = (
            Board::from_fen(cells[1])?,
            cells[2].split(' ').map(str::parse).collect::<Result<Vec<Move>, _>>()?,
        );
        if searched {
            let mut position = Position::from(board.clone());
            position.play(line[0])?;
            line.splice(
                1..,
                block_on(Evaluation::search(
                    &engine,
                    &SearchRequest::new(position, Limit::Nodes(20_000)),
                ))?
                .line,
            );
        }
        let found = Motif::allowed_by(&board, &line);
        puzzles.push((row, found, *cells.get(7).context("a puzzle has no themes")?));
    }
    let mut well_recalled = 0;
    for (motif, tag) in TAGS {
        let (mut named, mut tagged, mut both) = (0.0, 0.0, 0.0);
        for (row, found, tags) in &puzzles {
            let (is_named, is_tagged) =
                (found.contains(&motif), tags.split(' ').any(|theme| theme == tag));
            named += f64::from(is_named);
            tagged += f64::from(is_tagged);
            both += f64::from(is_named && is_tagged);
            if tuning && is_named != is_tagged {
                eprintln!("{tag} {}: {row}", if is_named { "named wrongly" } else { "missed" });
            }
        }
        let (precision, recall) = (100.0 * both / named, 100.0 * both / tagged);
        println!(
            "{motif:<18} precision {precision:3.0}% of {named:3}, recall {recall:3.0}% of {tagged:3}"
        );
        ensure!(tuning || precision >= 85.0, "too many wrong explanations");
        well_recalled += usize::from(recall >= 50.0);
    }
    ensure!(well_recalled >= 4, "too few explanations");
    Ok(())
}
