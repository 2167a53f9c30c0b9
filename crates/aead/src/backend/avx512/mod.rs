//! The cipher on AVX-512, which takes sixteen blocks of ChaCha20 at once, and Poly1305 afterwards.

pub(super) mod poly1305;

use gavial_base::cpu::Avx512;
use gavial_base::ct::Mask;
use gavial_base::kernel;
use gavial_base::lanes::{Packed, U64x8};

use super::chacha20::{BLOCK, COUNTER, ChaCha20, quarter_round, round, transpose_in_segments};
use super::{lengths, xor};
use crate::TAG_LEN;
use poly1305::Poly1305;

/// Less text does not repay vectors that lower the clock.
pub(crate) const SHORTEST: usize = 2048;

/// The bytes of sixteen blocks.
pub(super) const PASS: usize = 16 * BLOCK;

/// Encrypts `text`, and returns its tag.
pub(crate) fn seal(
    token: Avx512,
    key: &[u8; 32],
    nonce: &[u8; 12],
    text: &mut [u8],
) -> [u8; TAG_LEN] {
    let stream = KeyStream::new(token, key, nonce);
    stream.apply(text);
    stream.tag(text)
}

/// Decrypts `text` if `tag` is its tag.
pub(crate) fn open(
    token: Avx512,
    key: &[u8; 32],
    nonce: &[u8; 12],
    text: &mut [u8],
    tag: &[u8; TAG_LEN],
) -> bool {
    let stream = KeyStream::new(token, key, nonce);
    // The caller learns whether the message is authentic.
    let is_authentic = Mask::equal_bytes(&stream.tag(text), tag).declassify();
    if is_authentic {
        stream.apply(text);
    }
    is_authentic
}

/// The key stream of one message. Block 0 keys the tag, and the rest of its pass starts the text.
struct KeyStream {
    token: Avx512,
    cipher: ChaCha20,
    first_pass: [u8; PASS],
}

impl KeyStream {
    #[inline(always)]
    fn new(token: Avx512, key: &[u8; 32], nonce: &[u8; 12]) -> Self {
        let mut stream = Self { token, cipher: ChaCha20::new(key, nonce), first_pass: [0; PASS] };
        apply_passes(token, &stream.cipher, 0, core::slice::from_mut(&mut stream.first_pass));
        stream
    }

    fn apply(&self, text: &mut [u8]) {
        let (head, rest) = text.split_at_mut(text.len().min(PASS - BLOCK));
        xor(head, &self.first_pass[BLOCK..]);
        let (passes, tail) = rest.as_chunks_mut();
        apply_passes(self.token, &self.cipher, 1, passes);
        if !tail.is_empty() {
            let mut last = [[0; PASS]];
            last[0][..tail.len()].copy_from_slice(tail);
            apply_passes(self.token, &self.cipher, 1 + passes.len(), &mut last);
            tail.copy_from_slice(&last[0][..tail.len()]);
        }
    }

    fn tag(&self, ciphertext: &[u8]) -> [u8; TAG_LEN] {
        let mut poly = Poly1305::new(self.first_pass.first_chunk().expect("a key"));
        poly.absorb_padded(self.token, ciphertext);
        poly.absorb_block(&lengths(ciphertext.len()));
        poly.finish()
    }
}

/// Adds the key stream, from the pass with the number `first` on. The counter must not wrap.
fn apply_passes(token: Avx512, cipher: &ChaCha20, first: usize, passes: &mut [[u8; PASS]]) {
    kernel!(token, {
        let mut start = cipher.in_lanes::<U64x8>(token, 16 * first as u64);
        let mut counters = start[COUNTER];
        // Three of the first four quarter rounds do not see the counter.
        let mut prepared = start;
        for column in 1..4 {
            quarter_round(&mut prepared, column, 0);
        }
        for pass in passes {
            let mut x = prepared;
            (x[COUNTER], start[COUNTER]) = (counters, counters);
            counters = counters.add_lanes::<32>(U64x8::splat_lanes::<32>(token, 16));
            quarter_round(&mut x, 0, 0);
            round(&mut x, 1);
            for _ in 1..10 {
                round(&mut x, 0);
                round(&mut x, 1);
            }
            for i in 0..16 {
                x[i] = x[i].add_lanes::<32>(start[i]);
            }
            transpose(&mut x);
            for (block, stream) in pass.as_chunks_mut::<BLOCK>().0.iter_mut().zip(x) {
                (U64x8::load_bytes(token, block) ^ stream).store_bytes(block);
            }
        }
    })
}

/// From a vector for each word to a vector for each block.
#[inline(always)]
fn transpose(x: &mut [U64x8; 16]) {
    transpose_in_segments(x);
    for i in 0..4 {
        let ([a, b], [c, d]) =
            (x[i].transpose_segments(x[i + 4], 1), x[i + 8].transpose_segments(x[i + 12], 1));
        ([x[i], x[i + 8]], [x[i + 4], x[i + 12]]) =
            (a.transpose_segments(c, 2), b.transpose_segments(d, 2));
    }
}
