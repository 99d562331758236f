//! The network's inputs for a run of samples, each given as a change to the one before.

use tabiya_search::layout::{self, INPUTS};

use crate::sample::{self, Sample};

type InputSet = [u64; INPUTS / 64];

/// How one side's view of a sample differs from its view of the last.
pub struct Change {
    /// Whether the change is to an empty board, as the last sample was too unlike this one.
    pub starts_over: bool,
    pub head: usize,
    inputs: [u16; 32],
    added: usize,
    total: usize,
}

impl Change {
    pub fn added(&self) -> &[u16] {
        &self.inputs[..self.added]
    }

    pub fn removed(&self) -> &[u16] {
        &self.inputs[self.added..self.total]
    }

    #[inline(always)]
    fn between(mut last: InputSet, now: InputSet, is_first: bool) -> Self {
        let men: u32 = now.iter().map(|word| word.count_ones()).sum();
        let differences: u32 =
            last.iter().zip(now).map(|(last, now)| (last ^ now).count_ones()).sum();
        let starts_over = is_first || differences >= men;
        if starts_over {
            last = InputSet::default();
        }
        let mut change = Self {
            starts_over,
            head: layout::head(men as usize),
            inputs: [0; 32],
            added: 0,
            total: 0,
        };
        change.list(now, last);
        change.added = change.total;
        change.list(last, now);
        change
    }

    #[inline(always)]
    fn list(&mut self, present: InputSet, absent: InputSet) {
        for (word, (present, absent)) in present.into_iter().zip(absent).enumerate() {
            let mut bits = present & !absent;
            while bits != 0 {
                self.inputs[self.total] = 64 * word as u16 + bits.trailing_zeros() as u16;
                self.total += 1;
                bits &= bits - 1;
            }
        }
    }
}

/// Fills `views` with the mover's changes and the opponent's.
#[inline(always)]
pub fn changes(samples: &[Sample], views: &mut [Vec<Change>; 2]) {
    views.iter_mut().for_each(Vec::clear);
    let mut last = [InputSet::default(); 2];
    for sample in samples {
        let mut kings = [0; 2];
        for (man, square) in sample::men(sample).filter(|(man, _)| man % 6 == 5) {
            kings[man / 6 % 2] = square;
        }
        for (side, view) in views.iter_mut().enumerate() {
            let orientation = layout::orientation(kings[side], side == 1);
            let mut now = InputSet::default();
            for (man, square) in sample::men(sample) {
                let input = layout::input(man % 6, man / 6 != side, square, orientation);
                now[input / 64] |= 1 << (input % 64);
            }
            view.push(Change::between(
                std::mem::replace(&mut last[side], now),
                now,
                view.is_empty(),
            ));
        }
    }
}
