//! The forward pass of Stockfish 17.1's large network, whose scores ours learns.
//!
//! The format is nnue-pytorch's: "HalfKAv2_hm" inputs, 3,072 neurons for each side that are
//! multiplied in pairs, and one of eight small stacks of layers, chosen by the number of pieces.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, ensure};
use multiversion::multiversion;

use super::{
    dot::dot,
    sample::{Change, Pieces},
};

const VERSION: u32 = 0x7af3_2f20;
const ARCHITECTURE: u32 = 0x1c10_20f2;
/// Five roles in two colours and the kings, on 64 squares, for each of 32 squares of one's own king.
const INPUTS: usize = 32 * 11 * 64;
const NEURONS: usize = 3_072;
const STACKS: usize = 8;
/// Outputs of a stack's first layer. The last one bypasses the other layers.
const FIRST: usize = 16;
const SECOND: usize = 32;
/// Neurons that are summed at once.
const LANES: usize = 128;

#[derive(Clone)]
#[repr(align(64))]
struct Row<Number = i16>([Number; NEURONS]);

/// What an input adds to the neurons, and straight to each stack's output.
#[derive(Clone)]
struct Input {
    neurons: Row,
    direct: [i32; STACKS],
}

struct Stack {
    first_biases: [i32; FIRST],
    first: Vec<Row<i8>>,
    second_biases: [i32; SECOND],
    second: [[i8; SECOND]; SECOND],
    output_bias: i32,
    output: [i8; SECOND],
}

pub struct Teacher {
    biases: Input,
    inputs: Vec<Input>,
    stacks: Vec<Stack>,
}

/// One thread's use of the teacher. It is quickest on positions that resemble the ones before.
pub struct Scorer<'a> {
    teacher: &'a Teacher,
    /// The last position seen by each side with its king on each square, and its sums.
    views: Vec<(Pieces, Input)>,
}

impl Teacher {
    /// Reads a Zstandard-compressed network.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || Self::parse(&mut &zstd::decode_all(File::open(path)?)?[..]);
        read().with_context(|| format!("cannot read the teacher {}", path.display()))
    }

    fn parse(bytes: &mut &[u8]) -> anyhow::Result<Self> {
        let [version, architecture, description] = words(bytes)?.map(i32::cast_unsigned);
        ensure!(
            (version, architecture) == (VERSION, ARCHITECTURE),
            "it is not shaped like Stockfish 17.1's large network"
        );
        *bytes = bytes.get(description as usize..).context("it ends early")?;
        let [_layer_hash] = words(bytes)?;
        let mut biases = Input { neurons: Row([0; NEURONS]), direct: [0; STACKS] };
        let mut inputs = vec![biases.clone(); INPUTS];
        compressed(bytes, &mut biases.neurons.0)?;
        compressed(bytes, inputs.iter_mut().flat_map(|input| &mut input.neurons.0))?;
        compressed(bytes, inputs.iter_mut().flat_map(|input| &mut input.direct))?;
        let stacks = (0..STACKS).map(|_| Stack::parse(bytes)).collect::<Result<_, _>>()?;
        ensure!(bytes.is_empty(), "there is more after its last layer");
        Ok(Self { biases, inputs, stacks })
    }

    pub fn scorer(&self) -> Scorer<'_> {
        Scorer { teacher: self, views: vec![(Pieces::default(), self.biases.clone()); 2 * 64] }
    }
}

impl Stack {
    fn parse(bytes: &mut &[u8]) -> anyhow::Result<Self> {
        let [_layer_hash] = words(bytes)?;
        let first_biases = words(bytes)?;
        let first = (0..FIRST).map(|_| weights(bytes).map(Row)).collect::<Result<_, _>>()?;
        let second_biases = words(bytes)?;
        let mut second = [[0; SECOND]; SECOND];
        for row in &mut second {
            *row = weights(bytes)?;
        }
        let [output_bias] = words(bytes)?;
        let output = weights(bytes)?;
        Ok(Self { first_biases, first, second_biases, second, output_bias, output })
    }
}

fn words<const N: usize>(bytes: &mut &[u8]) -> std::io::Result<[i32; N]> {
    let mut words = [[0; 4]; N];
    bytes.read_exact(words.as_flattened_mut())?;
    Ok(words.map(i32::from_le_bytes))
}

fn weights<const N: usize>(bytes: &mut &[u8]) -> std::io::Result<[i8; N]> {
    let mut weights = [0; N];
    bytes.read_exact(&mut weights)?;
    Ok(weights.map(u8::cast_signed))
}

fn compressed<'a, Number: TryFrom<i64> + 'a>(
    bytes: &mut &[u8],
    numbers: impl IntoIterator<Item = &'a mut Number>,
) -> anyhow::Result<()> {
    *bytes = bytes.strip_prefix(b"COMPRESSED_LEB128").context("a table is not in LEB128")?;
    let [_length] = words(bytes)?;
    for number in numbers {
        *number = leb128::read::signed(bytes)?.try_into().ok().context("a weight is too large")?;
    }
    Ok(())
}

impl Scorer<'_> {
    /// The mover's score, as Stockfish's `eval` prints it under "NNUE evaluation".
    pub fn centipawns(&mut self, pieces: &Pieces, black_to_move: bool) -> f32 {
        let [pawns, knights, bishops, rooks, queens] = pieces.material();
        let material = pawns + 3 * (knights + bishops) + 5 * rooks + 9 * queens;
        let phase = material.clamp(17, 78) as f32 / 58.0;
        // The output at which Stockfish 17.1 wins half its games, which it calls a pawn.
        let pawn = ((-13.500_302 * phase + 40.927_81) * phase - 36.827_534) * phase + 386.830_05;
        100.0 * output(self, pieces, black_to_move) as f32 / pawn
    }
}

#[multiversion(targets("x86_64+avx512bw+bmi1+popcnt", "x86_64+avx2+bmi1+popcnt"))]
fn output(scorer: &mut Scorer, pieces: &Pieces, black_to_move: bool) -> i32 {
    let Scorer { teacher, views } = scorer;
    let stack = (pieces.count() - 1) / 4;
    let mut products = Row([0; NEURONS]);
    let mut direct = [0; 2];
    for (side, is_black) in [black_to_move, !black_to_move].into_iter().enumerate() {
        let (seen, sums) = &mut views[64 * usize::from(is_black) + pieces.king(is_black)];
        teacher.catch_up(seen, sums, pieces, is_black);
        direct[side] = sums.direct[stack];
        let (left, right) = sums.neurons.0.split_at(NEURONS / 2);
        let products = &mut products.0[side * NEURONS / 2..];
        for ((product, &left), &right) in products.iter_mut().zip(left).zip(right) {
            *product = ((left.clamp(0, 127) * right.clamp(0, 127)) >> 7) as u8;
        }
    }
    (direct[0] - direct[1]) / 2 / 16 + teacher.stacks[stack].output(&products) / 16
}

impl Teacher {
    /// Amends one side's sums for the position `seen` so that they are those for `pieces`.
    #[inline(always)]
    fn catch_up(&self, seen: &mut Pieces, sums: &mut Input, pieces: &Pieces, is_black: bool) {
        if !pieces.is_near(seen) {
            *seen = Pieces::default();
            sums.clone_from(&self.biases);
        }
        // Each side sees itself at the bottom and its king on the right.
        let king = pieces.king(is_black);
        let flip = (if king & 4 == 0 { 7 } else { 0 }) | (if is_black { 56 } else { 0 });
        let bucket = 4 * (7 - (king ^ flip) / 8) + 7 - (king ^ flip) % 8;
        let (mut rows, mut count) = ([(&self.biases.neurons, 0); 32], 0);
        pieces.changes_from(seen, |change: Change| {
            let plane = (2 * change.role + usize::from(change.is_black != is_black)).min(10);
            let input = &self.inputs[(11 * bucket + plane) * 64 + (change.square ^ flip)];
            let sign: i16 = if change.appears { 1 } else { -1 };
            for (sum, weight) in sums.direct.iter_mut().zip(input.direct) {
                *sum += i32::from(sign) * weight;
            }
            rows[count] = (&input.neurons, sign);
            count += 1;
        });
        *seen = *pieces;
        // The rows come from main memory, which is quickest when several are read abreast.
        for (block, sums) in sums.neurons.0.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut total = *sums;
            for &(row, sign) in &rows[..count] {
                let weights = &row.0.as_chunks::<LANES>().0[block];
                for lane in 0..LANES {
                    total[lane] = total[lane].wrapping_add(weights[lane].wrapping_mul(sign));
                }
            }
            *sums = total;
        }
    }
}

impl Stack {
    #[inline(always)]
    fn output(&self, products: &Row<u8>) -> i32 {
        let clipped = |sum: i32| (sum >> 6).clamp(0, 127) as u8;
        let mut first = self.first_biases;
        for (sum, weights) in first.iter_mut().zip(&self.first) {
            *sum += dot(&products.0, &weights.0);
        }
        let mut inputs = [0; SECOND];
        for (neuron, &sum) in first[..FIRST - 1].iter().enumerate() {
            inputs[neuron] = (i64::from(sum).pow(2) >> 19).min(127) as u8;
            inputs[FIRST - 1 + neuron] = clipped(sum);
        }
        let mut second = [0; SECOND];
        for ((neuron, bias), weights) in second.iter_mut().zip(self.second_biases).zip(&self.second)
        {
            *neuron = clipped(bias + dot(&inputs, weights));
        }
        let bypass = i64::from(first[FIRST - 1]) * 600 * 16 / (127 * 64);
        self.output_bias + dot(&second, &self.output) + bypass as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_network_or_a_cut_one_is_refused() {
        let refusal = |words: &[u32]| {
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            Teacher::parse(&mut &bytes[..]).err().unwrap().to_string()
        };
        assert!(refusal(&[VERSION, 7, 0]).contains("not shaped like"));
        assert!(refusal(&[VERSION, ARCHITECTURE, 9]).contains("ends early"));
    }

    mod shared {
        use super::*;
        use crate::evaluation::sample::Sample;

        #[test]
        #[ignore = "needs the real test data"]
        fn the_scores_are_stockfishs() {
            let shared = std::env::var("TABIYA_SHARED").unwrap_or("../../../shared".into());
            let folder = Path::new(&shared).join("data/teacher");
            let teacher = Teacher::read(&folder.join("nn-1c0000000000.nnue.zst")).unwrap();
            let mut scorer = teacher.scorer();
            let vectors = std::fs::read_to_string(folder.join("vectors.csv")).unwrap();
            assert_eq!(vectors.lines().count(), 501);
            for (fen, expected) in vectors.lines().skip(1).map(|row| row.split_once(',').unwrap()) {
                let Sample { pieces, black_to_move, .. } = Sample::from_fen(fen, 0);
                let sign = if black_to_move { -1.0 } else { 1.0 };
                let score = sign * scorer.centipawns(&pieces, black_to_move);
                // Stockfish prints whole centipawns.
                assert!((score - expected.parse::<f32>().unwrap()).abs() < 0.501, "{fen}: {score}");
            }
        }
    }
}
