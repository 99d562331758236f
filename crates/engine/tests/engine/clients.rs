//! Other people's programs as the GUI.

use std::{fs, process::Command};

use crate::BINARY;

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs python-chess and PolyGlot"]
fn python_chess_plays_and_analyses_over_both_protocols_and_through_polyglot() {
    let folder = tempfile::tempdir().unwrap();
    succeed(
        Command::new("python3")
            .args(["-c", include_str!("python_chess.py"), BINARY])
            .current_dir(&folder),
    );
}

#[test]
#[ignore = "needs XBoard, Xvfb and PolyGlot"]
fn xboard_runs_a_whole_game() {
    let folder = tempfile::tempdir().unwrap();
    let settings = "-noGUI -xexit -saveSettingsOnExit false -mg 1 -tc 5 -depth 3 -xponder -sgf game.pgn -adjudicateDrawMoves 200";
    let mut xboard = Command::new("timeout");
    xboard
        .args(["120", "xvfb-run", "-a", "xboard", "-fcp", BINARY, "-scp", BINARY, "-sUCI"])
        .args(settings.split(' '));
    succeed(xboard.current_dir(&folder).env("HOME", folder.path()));
    let game = fs::read_to_string(folder.path().join("game.pgn")).unwrap().replace('\n', " ");
    let is_fair_end =
        ["mates", "Checkmate", "Draw", "repetition", "material", "Stalemate", "long game"]
            .iter()
            .any(|end| game.contains(end));
    assert!(
        game.contains("[White \"Tabiya")
            && game.contains(" 8. ")
            && is_fair_end
            && !game.contains("False"),
        "{game}"
    );
}
