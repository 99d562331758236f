//! Fitting the engine's network to a teacher's scores.
//!
//! No data set is stored. Each round labels new positions, which replace the oldest in a pool in
//! memory, and then learns from runs drawn from all over the pool.

mod dot;
mod inputs;
mod model;
mod positions;
mod sample;
mod slice;
mod teacher;

use std::{fs, num::NonZero, path::PathBuf, time::Instant};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use tabiya_board::Move;

pub use self::positions::read_games;
use self::{
    inputs::{Batch, RUN, Run},
    model::Model,
    teacher::Teacher,
};
use crate::checkpoint;

/// Runs in a batch.
const BATCH: usize = 2_048;
/// Runs that a round labels: a million positions.
const ROUND: usize = 1_000_000 / RUN;
const ROUNDS_BETWEEN_CHECKPOINTS: u32 = 5;
/// Steps over which the rate rises after a start, while Adam's means settle.
const WARM_UP: f32 = 300.0;
/// The last share of a run, in which the other weights learn to make up for the rounding of the output weights.
const ROUNDED_SHARE: f32 = 0.08;
/// One game in this many is never learnt from.
const HELD_OUT: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// Games to branch from (.pgn or .pgn.zst); a file named twice counts twice
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Stockfish 17.1's large network, as .nnue.zst
    #[arg(long)]
    teacher: PathBuf,
    /// Where to write the engine's network with each checkpoint
    #[arg(long, default_value = "labels/network.bin")]
    output: PathBuf,
    /// A stopped run carries on from this file
    #[arg(long, default_value = "labels/checkpoint.bin")]
    checkpoint: PathBuf,
    /// Train this network of the engine's further, instead of random weights
    #[arg(long)]
    start_from: Option<PathBuf>,
    /// Millions of positions to label
    #[arg(long, default_value_t = 1_000)]
    millions: u32,
    /// Finish within this many minutes, with fewer positions if need be
    #[arg(long)]
    minutes: Option<NonZero<u32>>,
    /// Millions of positions to shuffle across; each million takes 40 MB
    #[arg(long, default_value = "24")]
    pool: NonZero<usize>,
    /// How often each position is learnt from, on average
    #[arg(long, default_value = "3")]
    passes: NonZero<usize>,
    /// The learning rate at the start; it falls in a line to nothing
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Chooses the first weights and the positions
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let started = Instant::now();
    let teacher = Teacher::read(&arguments.teacher)?;
    let games = read_games(&arguments.games)?;
    ensure!(games.len() >= HELD_OUT, "training needs {HELD_OUT} games or more");
    let (held_out_games, games) = games.split_at(games.len() / HELD_OUT);
    let mut runs = vec![Run::default(); ROUND / 5];
    label(&teacher, held_out_games, &mut fastrand::Rng::with_seed(0), &mut runs)?;
    let (mut held_out, mut batch) = (Batch::default(), Batch::default());
    held_out.fill(&runs);

    let (mut model, first_round) = load(arguments)?;
    let share_left = |rounds: f32| 1.0 - rounds / arguments.millions as f32;
    let time_left = || {
        let spent =
            |limit: NonZero<u32>| started.elapsed().as_secs_f32() / 60.0 / limit.get() as f32;
        1.0 - arguments.minutes.map_or(0.0, spent)
    };
    let pool_rounds = arguments.pool.get().min(arguments.millions as usize);
    let mut pool = Vec::new();
    let mut steps = 0.0;
    for (age, round) in (first_round..arguments.millions).enumerate() {
        let mut rng = fastrand::Rng::with_seed(u64::from(arguments.seed) << 32 | u64::from(round));
        let labelling = Instant::now();
        let oldest = age % pool_rounds * ROUND;
        pool.resize(pool.len().max(oldest + ROUND), Run::default());
        label(&teacher, games, &mut rng, &mut pool[oldest..][..ROUND])?;

        let learning = Instant::now();
        // A pool that is still filling gets less learning, or its few positions would be memorised.
        let batches = (arguments.passes.get() * pool.len() / pool_rounds).div_ceil(BATCH);
        let mut loss = 0.0;
        for done in 0..batches {
            runs.clear();
            runs.extend((0..BATCH).map(|_| pool[rng.usize(..pool.len())]));
            batch.fill(&runs);
            steps += 1.0;
            let left = share_left(round as f32 + done as f32 / batches as f32)
                .min(share_left(first_round as f32) * time_left())
                .max(0.0);
            loss += model.learn(&batch, arguments.rate * left * (steps / WARM_UP).min(1.0));
            if left < ROUNDED_SHARE {
                model.round_heads();
            }
        }
        eprintln!(
            "{} million: loss {:.6}, held out {:.6}; labelling {:.1?}, learning {:.1?}",
            round + 1,
            loss / batches as f64,
            model.loss(&held_out).0,
            learning - labelling,
            learning.elapsed()
        );
        let is_last = round + 1 == arguments.millions || time_left() <= 0.0;
        if is_last || (round + 1).is_multiple_of(ROUNDS_BETWEEN_CHECKPOINTS) {
            checkpoint::replace(&arguments.output, &model.quantised())?;
            checkpoint::save(
                &arguments.checkpoint,
                round + 1,
                model.numbers().map(|number| &*number),
            )?;
        }
        if is_last {
            break;
        }
    }
    Ok(())
}

/// The model to go on with, and the rounds that it has had in this run.
fn load(arguments: &Arguments) -> anyhow::Result<(Model, u32)> {
    let mut model = Model::random(arguments.seed.into());
    if let Some(path) = &arguments.start_from {
        let mut read = || model.set_weights(&fs::read(path)?);
        read().with_context(|| format!("cannot start from {}", path.display()))?;
    }
    let rounds = checkpoint::load(&arguments.checkpoint, model.numbers())?;
    Ok((model, rounds))
}

/// Fills `runs` on all cores, with the same result for any number of them.
fn label(
    teacher: &Teacher,
    games: &[Vec<Move>],
    rng: &mut fastrand::Rng,
    runs: &mut [Run],
) -> anyhow::Result<()> {
    let jobs: Vec<_> = runs.chunks_mut(BATCH).map(|runs| (rng.u64(..), runs)).collect();
    jobs.into_par_iter().try_for_each(|(seed, runs)| {
        positions::label(teacher, games, seed, runs.as_flattened_mut())
    })
}
