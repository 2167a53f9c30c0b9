//! The cipher on AVX2.
//!
//! ChaCha20 on eight blocks fills the vector units and leaves the others idle. So Poly1305 runs on
//! plain words between its rounds, where it costs almost no time.

pub(super) mod poly1305;

use gavial_base::cpu::Avx2;
use gavial_base::ct::Mask;
use gavial_base::lanes::{Packed, U64x4, Vector};
use gavial_base::{kernel, wipe};

use super::chacha20::{BLOCK, COUNTER, ChaCha20, round, transpose_in_segments};
use super::{lengths, xor};
use crate::TAG_LEN;
use poly1305::Poly1305;

/// On less text, ring is faster.
pub(crate) const SHORTEST: usize = 4096;

/// The bytes of eight blocks.
const PASS: usize = 8 * BLOCK;

/// The bytes of text in the first pass.
const HEAD: usize = PASS - BLOCK;

/// Encrypts `text`, and returns its tag.
pub(crate) fn seal(
    token: Avx2,
    key: &[u8; 32],
    nonce: &[u8; 12],
    text: &mut [u8],
) -> [u8; TAG_LEN] {
    let (mut stream, mut poly, head_mask) = start(token, key, nonce);
    let (head, passes, tail) = split(text);
    xor(head, &head_mask);
    poly.absorb_padded(head);
    if let Some(last) = passes.len().checked_sub(1) {
        // The tag is one pass behind, since it takes ciphertext.
        stream.apply(&mut passes[0]);
        stream.apply_and_absorb(passes, &mut poly, 1);
        poly.absorb_padded(&passes[last]);
    }
    stream.apply(tail);
    poly.absorb_padded(tail);
    poly.absorb_block(&lengths(text.len()));
    poly.finish()
}

/// Decrypts `text` if `tag` is its tag, and else wipes it.
pub(crate) fn open(
    token: Avx2,
    key: &[u8; 32],
    nonce: &[u8; 12],
    text: &mut [u8],
    tag: &[u8; TAG_LEN],
) -> bool {
    let (mut stream, mut poly, head_mask) = start(token, key, nonce);
    let (head, passes, tail) = split(text);
    poly.absorb_padded(head);
    xor(head, &head_mask);
    stream.apply_and_absorb(passes, &mut poly, 0);
    poly.absorb_padded(tail);
    stream.apply(tail);
    poly.absorb_block(&lengths(text.len()));
    // The caller learns whether the message is authentic.
    let is_authentic = Mask::equal_bytes(&poly.finish(), tag).declassify();
    if !is_authentic {
        wipe(text);
    }
    is_authentic
}

/// Runs the first pass. Block 0 keys the tag, and the rest masks the head of the text.
fn start(token: Avx2, key: &[u8; 32], nonce: &[u8; 12]) -> (KeyStream, Poly1305, [u8; HEAD]) {
    let mut stream = KeyStream(kernel!(token, ChaCha20::new(key, nonce).in_lanes(token, 0)));
    let mut pass = [0; PASS];
    stream.apply(&mut pass);
    let poly = Poly1305::new(pass.first_chunk().expect("a key"));
    (stream, poly, *pass.last_chunk().expect("a head"))
}

/// The head of a text, its whole passes, and the rest.
fn split(text: &mut [u8]) -> (&mut [u8], &mut [[u8; PASS]], &mut [u8]) {
    let (head, rest) = text.split_at_mut(text.len().min(HEAD));
    let (passes, tail) = rest.as_chunks_mut();
    (head, passes, tail)
}

/// The state of the next pass. Its counters must not wrap.
struct KeyStream([U64x4; 16]);

impl KeyStream {
    /// Adds one pass to `bytes`, which may be shorter.
    #[inline(never)]
    fn apply(&mut self, bytes: &mut [u8]) {
        if !bytes.is_empty() {
            let mut pass = [[0; PASS]];
            // One kernel serves both uses, so this pass feeds a sum that is thrown away.
            self.apply_and_absorb(&mut pass, &mut Poly1305::default(), 0);
            xor(bytes, &pass[0]);
        }
    }

    /// Encrypts or decrypts all but the first `lag` passes. Just before it changes one, `poly`
    /// absorbs the one that lies `lag` earlier.
    #[inline(never)]
    fn apply_and_absorb(&mut self, passes: &mut [[u8; PASS]], poly: &mut Poly1305, lag: usize) {
        let token = self.0[0].token();
        kernel!(token, {
            let (mut start, mut sum) = (self.0, *poly);
            for i in lag..passes.len() {
                let mut x = start;
                // A pass has 32 blocks of Poly1305: three for each of the ten double rounds, and two more.
                let (threes, last_two) = passes[i - lag].as_chunks::<16>().0.as_chunks::<3>();
                for [first, second, third] in threes {
                    sum.absorb_block(first);
                    round(&mut x, 0);
                    sum.absorb_block(second);
                    round(&mut x, 1);
                    sum.absorb_block(third);
                }
                sum.absorb_block(&last_two[0]);
                sum.absorb_block(&last_two[1]);
                for word in 0..16 {
                    x[word] = x[word].add_lanes::<32>(start[word]);
                }
                start[COUNTER] = start[COUNTER].add_lanes::<32>(U64x4::splat_lanes::<32>(token, 8));
                add_blocks(x, &mut passes[i]);
            }
            (self.0[COUNTER], *poly) = (start[COUNTER], sum);
        })
    }
}

/// Adds eight blocks, which come as a vector for each word.
#[inline(always)]
fn add_blocks(mut x: [U64x4; 16], pass: &mut [u8; PASS]) {
    transpose_in_segments(&mut x);
    for half in 0..2 {
        for i in 0..4 {
            let [early, late] = x[8 * half + i].transpose_segments(x[8 * half + 4 + i], 1);
            for (block, stream) in [(i, early), (i + 4, late)] {
                let bytes = &mut pass[block * BLOCK + half * U64x4::BYTES..];
                (U64x4::load_bytes(stream.token(), bytes) ^ stream).store_bytes(bytes);
            }
        }
    }
}
