//! The dot product of the teacher's layers, which the compiler alone does in narrow vectors.

#![cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "instructions are chosen at run time")
)]

/// Inputs that are multiplied at once.
const LANES: usize = 32;

/// The sum of the inputs, which must be below 128, times their weights.
#[inline(always)]
pub fn dot<const N: usize>(inputs: &[u8; N], weights: &[i8; N]) -> i32 {
    const { assert!(N.is_multiple_of(LANES)) };
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: AVX2 was detected.
        return unsafe { with_avx2(inputs, weights) };
    }
    portably(inputs, weights)
}

fn portably(inputs: &[u8], weights: &[i8]) -> i32 {
    inputs.iter().zip(weights).map(|(&input, &weight)| i32::from(input) * i32::from(weight)).sum()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn with_avx2(inputs: &[u8], weights: &[i8]) -> i32 {
    use std::{arch::x86_64::*, mem::transmute};
    let mut sums = _mm256_setzero_si256();
    for (&inputs, &weights) in inputs.as_chunks().0.iter().zip(weights.as_chunks().0) {
        // SAFETY: any 32 bytes make a vector.
        let (inputs, weights) = unsafe {
            (transmute::<[u8; LANES], __m256i>(inputs), transmute::<[i8; LANES], __m256i>(weights))
        };
        let pairs = _mm256_maddubs_epi16(inputs, weights);
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
    // SAFETY: any vector makes eight integers.
    unsafe { transmute::<__m256i, [i32; 8]>(sums) }.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_sum_is_the_plain_one_even_at_the_limits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (inputs, weights) = ([(); 96].map(|()| rng.u8(..128)), [(); 96].map(|()| rng.i8(..)));
        assert_eq!(dot(&inputs, &weights), portably(&inputs, &weights));
        assert_eq!(dot(&[127; 64], &[-128; 64]), -127 * 128 * 64);
    }
}
