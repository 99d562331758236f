//! The network's arithmetic, in AVX2 where the processor has it.
//!
//! The portable functions are plain loops over fixed-size arrays, which the
//! compiler turns into SSE2 or NEON. Both paths give the same numbers.

#![cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "instructions are chosen at run time")
)]

use super::{
    Row,
    layout::{HIDDEN, HIDDEN_ONE},
};

#[derive(Clone, Copy)]
pub(super) struct Kernels {
    /// Only ever true after detection, which is what makes the calls below sound.
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

impl Kernels {
    pub(super) fn fastest() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: is_x86_feature_detected!("avx2"),
        }
    }

    #[cfg(test)]
    pub(super) fn portable() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: false,
        }
    }

    /// `target = source + added - removed`.
    pub(super) fn step<const ADDED: usize, const REMOVED: usize>(
        self,
        target: &mut Row,
        source: &Row,
        added: [&Row; ADDED],
        removed: [&Row; REMOVED],
    ) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: AVX2 was detected.
            return unsafe { avx2::step(target, source, added, removed) };
        }
        step(target, source, added, removed);
    }

    /// `target += sign * row`.
    pub(super) fn add<const SIGN: i16>(self, target: &mut Row, row: &Row) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: AVX2 was detected.
            return unsafe { avx2::add::<SIGN>(target, row) };
        }
        add::<SIGN>(target, row);
    }

    /// The weighted sum of the neurons, each clipped and squared.
    pub(super) fn activate(self, neurons: &Row, weights: &Row) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: AVX2 was detected.
            return unsafe { avx2::activate(neurons, weights) };
        }
        neurons.0.iter().zip(&weights.0).fold(0, |sum: i32, (&neuron, &weight)| {
            let clipped = neuron.clamp(0, HIDDEN_ONE);
            // Training keeps weights small enough for this product to fit 16 bits.
            sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped))
        })
    }
}

#[inline(always)]
fn step<const ADDED: usize, const REMOVED: usize>(
    target: &mut Row,
    source: &Row,
    added: [&Row; ADDED],
    removed: [&Row; REMOVED],
) {
    for neuron in 0..HIDDEN {
        let sum = added.iter().fold(source.0[neuron], |sum, row| sum.wrapping_add(row.0[neuron]));
        target.0[neuron] = removed.iter().fold(sum, |sum, row| sum.wrapping_sub(row.0[neuron]));
    }
}

#[inline(always)]
fn add<const SIGN: i16>(target: &mut Row, row: &Row) {
    for (neuron, weight) in target.0.iter_mut().zip(&row.0) {
        *neuron = neuron.wrapping_add(weight.wrapping_mul(SIGN));
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{HIDDEN, HIDDEN_ONE, Row};

    #[target_feature(enable = "avx2")]
    pub(super) fn step<const ADDED: usize, const REMOVED: usize>(
        target: &mut Row,
        source: &Row,
        added: [&Row; ADDED],
        removed: [&Row; REMOVED],
    ) {
        super::step(target, source, added, removed);
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn add<const SIGN: i16>(target: &mut Row, row: &Row) {
        super::add::<SIGN>(target, row);
    }

    fn vectors(row: &Row) -> &[__m256i; HIDDEN / 16] {
        // SAFETY: a row is aligned to 64 bytes and of the same size, and any bits make a vector.
        unsafe { &*std::ptr::from_ref(row).cast() }
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn activate(neurons: &Row, weights: &Row) -> i32 {
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE));
        let mut sums = zero;
        for (&neurons, &weights) in vectors(neurons).iter().zip(vectors(weights)) {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(neurons, zero), one);
            sums = _mm256_add_epi32(
                sums,
                _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weights), clipped),
            );
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
    }
}
