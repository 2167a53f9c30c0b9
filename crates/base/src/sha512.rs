//! SHA-512 of several messages at once, one in each lane.

use sha2::block_api::compress512;

use crate::cpu::Cpu;
use crate::lanes::{Vector, Widest};
use crate::{dispatch, kernel};

const BLOCK: usize = 128;

/// The most lanes in a vector.
const SIDE: usize = 8;

/// A word of the state, or of a block, for each lane.
type Rows<const N: usize> = [[u64; SIDE]; N];

/// The fractional parts of the square roots of the first primes.
#[rustfmt::skip]
const INITIAL: [u64; 8] = [
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
];

/// The fractional parts of their cube roots.
#[rustfmt::skip]
const ROUND_CONSTANTS: [u64; 80] = [
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
];

/// Sets each of `digests` to the hash of `prefix` and then the pieces of `message(i)`.
///
/// The prefix is hashed once. Messages may have any mix of lengths, which are public: a lane that
/// finishes takes the next message.
pub fn hash_batch<'a, const PIECES: usize>(
    cpu: Cpu,
    prefix: &[[u8; BLOCK]],
    message: impl Fn(usize) -> [&'a [u8]; PIECES],
    digests: &mut [[u8; 64]],
) {
    let mut start = INITIAL;
    compress512(&mut start, prefix);
    let mut waiting = (0..digests.len()).map(|i| (i, Blocks::new(prefix.len(), message(i))));
    let (mut states, mut words): (Rows<8>, Rows<16>) = Default::default();
    let mut buffer = [0; BLOCK];
    let mut running: [Option<(usize, Blocks<'a, PIECES>)>; SIDE] = [const { None }; SIDE];
    let running = &mut running[..lanes(cpu)];
    let digest = |state: [u64; 8]| {
        let mut digest = [0; 64];
        digest.copy_from_slice(state.map(u64::to_be_bytes).as_flattened());
        digest
    };

    loop {
        for (lane, job) in running.iter_mut().enumerate() {
            if job.as_ref().is_none_or(|(_, blocks)| blocks.finished) {
                if let Some((i, _)) = core::mem::replace(job, waiting.next()) {
                    digests[i] = digest(states.each_ref().map(|row| row[lane]));
                }
                (0..8).for_each(|word| states[word][lane] = start[word]);
            }
        }
        // A message alone is faster without lanes.
        if running.iter().flatten().count() < 2 {
            break;
        }
        for (lane, job) in running.iter_mut().enumerate() {
            if let Some((_, blocks)) = job {
                for (row, word) in words.iter_mut().zip(blocks.next(&mut buffer).as_chunks().0) {
                    row[lane] = u64::from_be_bytes(*word);
                }
            }
        }
        compress_lanes(cpu, &mut states, &words);
    }

    let begun = running.iter_mut().enumerate();
    let begun =
        begun.filter_map(|(lane, job)| Some((job.take()?, states.each_ref().map(|row| row[lane]))));
    for ((i, mut blocks), mut state) in begun.chain(waiting.map(|job| (job, start))) {
        while !blocks.finished {
            compress512(&mut state, core::slice::from_ref(blocks.next(&mut buffer)));
        }
        digests[i] = digest(state);
    }
    crate::wipe(&mut buffer);
    crate::wipe(&mut words);
    crate::wipe(&mut states);
}

/// The blocks of a padded message.
struct Blocks<'a, const PIECES: usize> {
    /// What is left of each piece.
    pieces: [&'a [u8]; PIECES],
    bits: u128,
    /// Whether the 1 bit after the message has gone out.
    marked: bool,
    finished: bool,
}

impl<'a, const PIECES: usize> Blocks<'a, PIECES> {
    fn new(earlier_blocks: usize, pieces: [&'a [u8]; PIECES]) -> Self {
        let bytes: u128 = pieces.iter().map(|piece| piece.len() as u128).sum();
        Self {
            pieces,
            bits: 8 * (bytes + (earlier_blocks * BLOCK) as u128),
            marked: false,
            finished: false,
        }
    }

    /// The next block: where it lies if it is all in one piece, and else put together in `buffer`.
    fn next<'b>(&mut self, buffer: &'b mut [u8; BLOCK]) -> &'b [u8; BLOCK]
    where
        'a: 'b,
    {
        let mut filled = 0;
        for piece in self.pieces.iter_mut().filter(|piece| !piece.is_empty()) {
            if let (0, Some((block, rest))) = (filled, piece.split_first_chunk()) {
                *piece = rest;
                return block;
            }
            let (taken, rest) = piece.split_at(piece.len().min(BLOCK - filled));
            buffer[filled..][..taken.len()].copy_from_slice(taken);
            (filled, *piece) = (filled + taken.len(), rest);
        }
        buffer[filled..].fill(0);
        if filled < BLOCK && !self.marked {
            (buffer[filled], self.marked) = (0x80, true);
            filled += 1;
        }
        if filled <= BLOCK - 16 {
            buffer[BLOCK - 16..].copy_from_slice(&self.bits.to_be_bytes());
            self.finished = true;
        }
        buffer
    }
}

/// How many messages to hash side by side. Two lanes are no faster than the `sha2` crate's one.
fn lanes(cpu: Cpu) -> usize {
    dispatch!(cpu, token: T { Avx512 | Avx2 | Portable => Widest::<T>::LANES, })
}

fn compress_lanes(cpu: Cpu, states: &mut Rows<8>, words: &Rows<16>) {
    dispatch!(cpu, token: T {
        Avx512 | Avx2 | Portable => kernel!(token, compress::<Widest<T>>(token, states, words)),
    })
}

/// The compression function of FIPS 180-4, section 6.4.2.
#[inline(always)]
fn compress<V: Vector>(token: V::Token, states: &mut Rows<8>, words: &Rows<16>) {
    #[inline(always)]
    fn right<V: Vector>(x: V, bits: u32) -> V {
        x.rotate_left(64 - bits)
    }

    let (mut state, mut w) = ([V::zero(token); 8], [V::zero(token); 16]);
    for i in 0..16 {
        w[i] = V::load(token, &words[i]);
    }
    for i in 0..8 {
        state[i] = V::load(token, &states[i]);
    }
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = state;
    for (pass, constants) in ROUND_CONSTANTS.as_chunks::<16>().0.iter().enumerate() {
        // Written out, so that the sixteen words of the schedule can stay in registers.
        macro_rules! rounds {
            ($($i:literal)*) => {$(
                let early = (h + w[$i] + V::splat(token, constants[$i])).barrier();
                let t1 = early + e.select(f, g) + (right(e, 14) ^ right(e, 18) ^ right(e, 41));
                let t2 = (right(a, 28) ^ right(a, 34) ^ right(a, 39)) + (a ^ b).select(c, b);
                (a, b, c, d, e, f, g, h) = (t1 + t2, a, b, c, d + t1, e, f, g);
                // The schedule fills the time in which the round's steps wait for each other.
                if pass < 4 {
                    let (x, y) = (w[($i + 1) & 15], w[($i + 14) & 15]);
                    let sum = (right(x, 1) ^ right(x, 8) ^ x.shr(7)) + w[($i + 9) & 15] + w[$i];
                    w[$i] = sum + (right(y, 19) ^ right(y, 61) ^ y.shr(6));
                }
            )*};
        }
        rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
    let worked = [a, b, c, d, e, f, g, h];
    for i in 0..8 {
        (state[i] + worked[i]).store(&mut states[i]);
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    use gavial_testkit::Rng;
    use sha2::{Digest, Sha512};

    use super::*;

    #[test]
    fn any_mix_of_lengths_and_cuts_hashes_as_one_by_one() {
        let mut rng = Rng::new("sha-512");
        let prefix = [rng.bytes()];
        let mut messages: Vec<Vec<u8>> = (0..400).map(|length| rng.vec(length * 7 % 400)).collect();
        messages[395] = rng.vec(5000);
        let cuts: Vec<usize> =
            messages.iter().map(|message| rng.below(message.len() + 1)).collect();
        let pieces = |i: usize| [&messages[i][..cuts[i]], &[], &messages[i][cuts[i]..]];
        for cpu in Cpu::levels() {
            for (count, prefix) in
                [(0, &[][..]), (1, &[]), (3, &prefix), (400, &[]), (400, &prefix)]
            {
                let mut digests = std::vec![[0; 64]; count];
                hash_batch(cpu, prefix, pieces, &mut digests);
                for (digest, message) in digests.iter().zip(&messages) {
                    let expected =
                        Sha512::new_with_prefix(prefix.as_flattened()).chain_update(message);
                    assert_eq!(digest[..], expected.finalize()[..]);
                }
            }
        }
    }
}
