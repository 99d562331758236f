//! The transposition table, shared between threads without locks.
//!
//! An entry is one atomic word. Its 16-bit check is stored beside it, mixed
//! with the word, so that a write torn between two threads reads as a miss.

use std::{
    collections::TryReserveError,
    sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed},
};

use cozy_chess::{Move, Piece, Square};

use crate::value::nearer;

const SLOTS: usize = 3;
const AGES: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    /// Only the static evaluation is known.
    None,
    Lower,
    Upper,
    Exact,
}

impl Bound {
    /// Whether a `value` with this bound proves on which side of `target` the truth lies.
    pub(crate) fn decides(self, value: i32, target: i32) -> bool {
        self == Self::Exact || self == if value >= target { Self::Lower } else { Self::Upper }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) mv: Option<Move>,
    pub(crate) value: i32,
    /// The evaluation before correction.
    pub(crate) raw_eval: i32,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
    /// Whether the position has been on a principal variation.
    pub(crate) was_pv: bool,
}

impl Entry {
    fn pack(self, age: u8) -> u64 {
        let mv = self.mv.map_or(0, |mv| {
            mv.from as u64 | (mv.to as u64) << 6 | mv.promotion.map_or(0, |new| new as u64) << 12
        });
        // Bit 15 marks the slot as used.
        mv | 1 << 15
            | u64::from(self.value as u16) << 16
            | u64::from(self.raw_eval as u16) << 32
            | (self.depth.clamp(0, 255) as u64) << 48
            | (self.bound as u64) << 56
            | u64::from(self.was_pv) << 58
            | u64::from(age) << 59
    }

    fn unpack(word: u64) -> Self {
        let square = |shift: u32| Square::ALL[(word >> shift & 63) as usize];
        let promotion =
            Piece::try_index((word >> 12 & 7) as usize).filter(|&new| new != Piece::Pawn);
        Self {
            mv: (word & 0xfff != 0).then(|| Move { from: square(0), to: square(6), promotion }),
            value: i32::from((word >> 16) as i16),
            raw_eval: i32::from((word >> 32) as i16),
            depth: i32::from((word >> 48) as u8),
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact]
                [(word >> 56 & 3) as usize],
            was_pv: word >> 58 & 1 == 1,
        }
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    words: [AtomicU64; SLOTS],
    checks: [AtomicU16; SLOTS],
}

impl Bucket {
    fn find(&self, hash: u64) -> Option<(usize, u64)> {
        let slots = (0..SLOTS).map(|slot| (slot, self.words[slot].load(Relaxed)));
        slots
            .into_iter()
            .find(|&(slot, word)| self.checks[slot].load(Relaxed) == check(hash, word) && word != 0)
    }
}

fn check(hash: u64, word: u64) -> u16 {
    (hash ^ word ^ word >> 16 ^ word >> 32 ^ word >> 48) as u16
}

/// Probes land all over the table, and with small pages most would wait for a page walk.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "madvise takes a raw address")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range is empty or lies within `memory`, and this advice changes no contents.
    let _ = unsafe {
        rustix::mm::madvise(
            start.wrapping_add(skipped).cast(),
            length,
            rustix::mm::Advice::LinuxHugepage,
        )
    };
}

/// With no memory, it remembers nothing.
#[derive(Default)]
pub(crate) struct Table {
    buckets: Vec<Bucket>,
    age: u8,
}

impl Table {
    /// Forgets everything and takes a new size.
    pub(crate) fn reset(&mut self, bytes: usize) -> Result<(), TryReserveError> {
        let count = bytes / size_of::<Bucket>();
        if count > self.buckets.capacity() {
            self.buckets = Vec::new();
        }
        self.buckets.clear();
        self.buckets.try_reserve_exact(count)?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(self.buckets.spare_capacity_mut());
        self.buckets.resize_with(count, Bucket::default);
        self.age = 0;
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    pub(crate) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    fn bucket(&self, hash: u64) -> Option<&Bucket> {
        self.buckets.get(((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize)
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "the standard library has no safe prefetch")]
    pub(crate) fn prefetch(&self, hash: u64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        if let Some(bucket) = self.bucket(hash) {
            // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(bucket).cast()) };
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub(crate) fn prefetch(&self, _hash: u64) {}

    #[inline(always)]
    pub(crate) fn get(&self, hash: u64, ply: usize) -> Option<Entry> {
        let entry = Entry::unpack(self.bucket(hash)?.find(hash)?.1);
        Some(Entry { value: nearer(entry.value, -(ply as i32)), ..entry })
    }

    #[inline]
    pub(crate) fn put(&self, hash: u64, ply: usize, mut entry: Entry) {
        let Some(bucket) = self.bucket(hash) else { return };
        let slot = if let Some((slot, word)) = bucket.find(hash) {
            let old = Entry::unpack(word);
            let much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth;
            if much_shallower && entry.bound != Bound::Exact && self.staleness(word) == 0 {
                return;
            }
            entry.mv = entry.mv.or(old.mv);
            slot
        } else {
            let usefulness = |&slot: &usize| match bucket.words[slot].load(Relaxed) {
                0 => i32::MIN,
                word => Entry::unpack(word).depth - 4 * self.staleness(word),
            };
            (0..SLOTS).min_by_key(usefulness).unwrap_or(0)
        };
        let word = Entry { value: nearer(entry.value, ply as i32), ..entry }.pack(self.age);
        bucket.words[slot].store(word, Relaxed);
        bucket.checks[slot].store(check(hash, word), Relaxed);
    }

    /// How many searches ago an entry was written.
    fn staleness(&self, word: u64) -> i32 {
        i32::from((AGES + self.age - (word >> 59) as u8) % AGES)
    }

    /// Thousandths of the table that this search has filled, from a sample.
    pub(crate) fn permille_full(&self) -> u16 {
        let words = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1_000);
        let current = |&word: &u64| word != 0 && self.staleness(word) == 0;
        words.map(|word| word.load(Relaxed)).filter(current).count() as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::mated_in;

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        let mut table = Table::default();
        table.reset(1_024).unwrap();
        let mv = "a7a8n".parse().ok();
        let entry = Entry {
            mv,
            value: mated_in(9),
            raw_eval: -5,
            depth: 7,
            bound: Bound::Upper,
            was_pv: true,
        };
        table.put(77, 4, entry);
        assert_eq!(table.get(77, 2), Some(Entry { value: mated_in(7), ..entry }));
        assert_eq!(table.get(78, 2), None);
    }
}
