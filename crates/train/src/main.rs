//! Makes Tabiya's networks: see `docs/network.md`.

mod checkpoint;
mod descent;
mod evaluation;
mod human;
mod self_play;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play games for the engine's training positions to branch from
    Play(self_play::Arguments),
    /// Fit the engine's network to a teacher's scores
    Fit(evaluation::Arguments),
    /// Fit the opponent model to rated games
    Human(human::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Play(arguments) => self_play::run(&arguments),
        Command::Fit(arguments) => evaluation::run(&arguments),
        Command::Human(arguments) => human::run(&arguments),
    }
}
