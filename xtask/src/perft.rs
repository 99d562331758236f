//! Move generation against published counts, and against shakmaty.

use std::{fs, path::PathBuf};

use anyhow::{Context, bail, ensure};
use shakmaty::{CastlingMode, Chess, fen::Fen};
use tabiya_board::{Board, FenError};

#[derive(clap::Args)]
pub struct Arguments {
    /// Suites, as "FEN ;D1 20 ;D2 400" lines or "epd" and "perft" lines [default: fixtures/perft.epd]
    suites: Vec<PathBuf>,
    /// Skip the depths that have more nodes than this
    #[arg(long, default_value_t = 1_000_000)]
    max_nodes: u64,
    /// Count this position instead
    #[arg(long, conflicts_with = "suites")]
    fen: Option<String>,
    /// The depth for one position [default: 4], or the greatest for suites
    #[arg(long)]
    depth: Option<u8>,
    /// Count one position move by move
    #[arg(long, conflicts_with = "suites")]
    divide: bool,
}

struct Case {
    line: usize,
    fen: String,
    counts: Vec<(u8, u64)>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    if arguments.fen.is_some()
        || (arguments.suites.is_empty() && (arguments.divide || arguments.depth.is_some()))
    {
        return count_one(arguments);
    }
    let default = [crate::cargo::root().join("fixtures/perft.epd")];
    for path in if arguments.suites.is_empty() { &default[..] } else { &arguments.suites } {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let cases = parse(&text).with_context(|| path.display().to_string())?;
        let (mut counts, mut refused) = (0, 0);
        for case in &cases {
            match check(case, arguments)
                .with_context(|| format!("{}, line {}: {}", path.display(), case.line, case.fen))?
            {
                Ok(checked) => counts += checked,
                Err(reason) => {
                    println!("  line {}: refused, as by shakmaty: {reason}", case.line);
                    refused += 1;
                }
            }
        }
        ensure!(counts + refused > 0, "{} has no count within the limits", path.display());
        println!(
            "{}: {} positions, {counts} counts agree, {refused} impossible",
            path.display(),
            cases.len()
        );
    }
    Ok(())
}

/// Suites do not say which positions are Chess960, so that is the second try.
fn ours(fen: &str) -> Result<Board, FenError> {
    Board::from_fen(fen).or_else(|_| Board::from_chess960_fen(fen))
}

fn theirs(fen: &str) -> Option<Chess> {
    fen.parse::<Fen>().ok()?.into_position(CastlingMode::Chess960).ok()
}

/// The number of counts checked, or why the position is impossible.
fn check(case: &Case, arguments: &Arguments) -> anyhow::Result<Result<usize, FenError>> {
    let (board, oracle) = match (ours(&case.fen), theirs(&case.fen)) {
        (Ok(board), Some(oracle)) => (board, oracle),
        (Ok(_), None) => bail!("accepted, but shakmaty finds it impossible"),
        (Err(reason @ FenError::Unreadable(_)), _) | (Err(reason), Some(_)) => {
            bail!("refused: {reason}")
        }
        (Err(reason), None) => return Ok(Err(reason)),
    };
    let affordable = |&&(depth, nodes): &&(u8, u64)| {
        nodes <= arguments.max_nodes && arguments.depth.is_none_or(|most| depth <= most)
    };
    for &(depth, expected) in case.counts.iter().filter(affordable) {
        let (counted, by_oracle) = (board.perft(depth), shakmaty::perft(&oracle, depth.into()));
        ensure!(
            (counted, by_oracle) == (expected, expected),
            "depth {depth}: counted {counted}, shakmaty {by_oracle}, the file {expected}"
        );
    }
    Ok(Ok(case.counts.iter().filter(affordable).count()))
}

fn parse(text: &str) -> anyhow::Result<Vec<Case>> {
    let mut cases = Vec::<Case>::new();
    for (line, content) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let count = |text: &str| {
            let pair = text.trim().trim_start_matches('D').split_once(' ');
            let read = pair
                .and_then(|(depth, nodes)| Some((depth.parse().ok()?, nodes.trim().parse().ok()?)));
            read.with_context(|| format!("line {line}: {text:?} is not a depth and a count"))
        };
        let content = content.trim();
        if let Some(text) = content.strip_prefix("perft ") {
            cases
                .last_mut()
                .with_context(|| format!("line {line}: a count before any position"))?
                .counts
                .push(count(text)?);
        } else if !(content.is_empty() || content.starts_with('#') || content.starts_with("id ")) {
            let mut fields = content
                .trim_start_matches("epd ")
                .split(';')
                .map(str::trim)
                .filter(|field| !field.is_empty());
            let fen = fields.next().unwrap_or_default().into();
            cases.push(Case { line, fen, counts: fields.map(count).collect::<Result<_, _>>()? });
        }
    }
    Ok(cases)
}

fn count_one(arguments: &Arguments) -> anyhow::Result<()> {
    let board = arguments.fen.as_deref().map_or(Ok(Board::default()), ours)?;
    let depth = arguments.depth.unwrap_or(4);
    for mv in board.legal_moves().into_iter().filter(|_| arguments.divide && depth > 0) {
        let mut child = board.clone();
        child.play(mv)?;
        println!("{mv}: {}", child.perft(depth - 1));
    }
    let oracle = theirs(&board.to_string()).context("shakmaty finds the position impossible")?;
    let (counted, by_oracle) = (board.perft(depth), shakmaty::perft(&oracle, depth.into()));
    println!("{counted} nodes at depth {depth}; shakmaty counts {by_oracle}");
    ensure!(counted == by_oracle, "the counts differ");
    Ok(())
}
