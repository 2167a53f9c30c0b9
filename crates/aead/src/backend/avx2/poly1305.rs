//! Poly1305 on 64-bit words, for whole blocks.

use gavial_base::ct::Mask;

use crate::backend::{CLAMP, padded};

#[derive(Clone, Copy, Default)]
pub(in crate::backend) struct Poly1305 {
    /// Both words are below 2⁶⁰, and the second is a multiple of 4.
    r: [u64; 2],
    /// What the second word counts at 2¹²⁸, since 2¹³⁰ is 5.
    wrapped_r: u64,
    s: u128,
    /// The sum so far is `low` + 2¹²⁸·`top`, where `top` is at most 4.
    low: u128,
    top: u64,
}

impl Poly1305 {
    pub fn new(key: &[u8; 32]) -> Self {
        let [r, s] = [0, 1].map(|half| u128::from_le_bytes(key.as_chunks().0[half]));
        let r = words(r & CLAMP);
        Self { r, wrapped_r: r[1] + (r[1] >> 2), s, low: 0, top: 0 }
    }

    #[inline(always)]
    pub fn absorb_block(&mut self, block: &[u8; 16]) {
        let Self { r: [r0, r1], wrapped_r, .. } = *self;
        let (low, carry) = self.low.overflowing_add(u128::from_le_bytes(*block));
        let ([h0, h1], h2) = (words(low), self.top + 1 + u64::from(carry));

        // As h2 is at most 6, its products fit a word, and so does 5/4 of `high`, which is below 2⁶³.
        let times = |a, b| u128::from(a) * u128::from(b);
        let bottom = times(h0, r0) + times(h1, wrapped_r);
        let middle = times(h0, r1) + times(h1, r0) + u128::from(h2 * wrapped_r) + (bottom >> 64);
        let high = h2 * r0 + words(middle)[1];

        let low = u128::from(bottom as u64) | middle << 64;
        let (low, carry) = low.overflowing_add(((high >> 2) + (high & !3)).into());
        (self.low, self.top) = (low, (high & 3) + u64::from(carry));
    }

    /// Absorbs `bytes`, and zeros up to a whole block.
    #[inline(never)]
    pub fn absorb_padded(&mut self, bytes: &[u8]) {
        let (blocks, rest) = bytes.as_chunks();
        for block in blocks {
            self.absorb_block(block);
        }
        if !rest.is_empty() {
            self.absorb_block(&padded(rest));
        }
    }

    pub fn finish(self) -> [u8; 16] {
        // The sum is below twice the modulus.
        let wraps = !Mask::is_zero((self.top + u64::from(self.low.overflowing_add(5).1)) >> 2);
        self.low.wrapping_add((wraps.word() & 5).into()).wrapping_add(self.s).to_le_bytes()
    }
}

#[inline(always)]
fn words(number: u128) -> [u64; 2] {
    [number as u64, (number >> 64) as u64]
}
