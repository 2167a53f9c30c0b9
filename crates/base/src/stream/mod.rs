//! Random bytes from a seed.

#[allow(dead_code)] // Only x86-64 gains by it.
mod wide;

use core::fmt;

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};

use crate::cpu::Cpu;
use crate::lanes::Register;
use crate::{dispatch, wipe};

const BLOCK: usize = 64;
/// Four blocks side by side take no longer than one.
const QUAD: usize = 4 * BLOCK;
/// Fewer bytes than this do not repay vectors that [lower the clock](Cpu::for_short_call).
#[allow(dead_code)] // Some architectures have none.
const SHORT: usize = 2048;

/// The ChaCha20 key stream of a seed, with a zero nonce, handed out in order from block 0.
///
/// It is for use below an entry point that [wipes the stack](crate::stack).
pub struct Stream {
    seed: [u8; 32],
    /// The first block that has not been generated.
    block: u32,
    buffer: [u8; QUAD],
    used: usize,
}

impl Stream {
    /// The stream of `seed`, from its start.
    pub fn new(seed: &[u8; 32]) -> Self {
        Self { seed: *seed, block: 0, buffer: [0; QUAD], used: QUAD }
    }

    /// The first 64 bytes of `seed`'s stream. This needs no buffer, and wakes no wide vector.
    pub fn first_block(seed: &[u8; 32]) -> [u8; BLOCK] {
        dispatch!(Cpu::get(), token: T {
            Simd128 | Portable => crate::kernel!(token, wide::first_block::<Register<T>>(token, seed)),
        })
    }

    /// The next `N` bytes.
    #[inline]
    pub fn take<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }

    /// Overwrites `bytes` with the next ones.
    #[inline]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        let rest = self.drain(bytes);
        if !rest.is_empty() {
            self.generate(rest);
        }
    }

    /// Fills what it can from the buffer, and returns the rest.
    #[inline]
    fn drain<'a>(&mut self, bytes: &'a mut [u8]) -> &'a mut [u8] {
        let (now, later) = bytes.split_at_mut(bytes.len().min(QUAD - self.used));
        now.copy_from_slice(&self.buffer[self.used..][..now.len()]);
        self.used += now.len();
        later
    }

    /// Fills `bytes` when the buffer is empty.
    fn generate(&mut self, bytes: &mut [u8]) {
        let (whole, rest) = bytes.as_chunks_mut::<QUAD>();
        let mut write = |bytes: &mut [u8]| {
            bytes.fill(0);
            self.block = apply(Cpu::get(), &self.seed, self.block, bytes);
        };
        if !whole.is_empty() {
            write(whole.as_flattened_mut());
        }
        if !rest.is_empty() {
            write(&mut self.buffer);
            self.used = 0;
            self.drain(rest);
        }
    }

    /// Adds the start of `seed`'s stream to `bytes`, by exclusive or.
    pub fn mask(seed: &[u8; 32], bytes: &mut [u8]) {
        apply(Cpu::get(), seed, 0, bytes);
    }
}

/// Adds the stream from this block on to `bytes`, and returns the next block.
fn apply(cpu: Cpu, seed: &[u8; 32], block: u32, bytes: &mut [u8]) -> u32 {
    let next = u32::try_from(u64::from(block) + bytes.len().div_ceil(BLOCK) as u64);
    let next = next.expect("no seed is asked for 256 GiB");
    dispatch!(cpu, token: T {
        Avx512 => match bytes.len() {
            ..SHORT => crate::kernel!(token, wide::apply::<crate::lanes::U64x4>(token.cast(), seed, block, bytes)),
            _ => crate::kernel!(token, wide::apply::<crate::lanes::U64x8>(token, seed, block, bytes)),
        },
        Avx2 => crate::kernel!(token, wide::apply::<crate::lanes::U64x4>(token, seed, block, bytes)),
        Portable => {
            let mut cipher = ChaCha20::new(seed.into(), &[0; 12].into());
            cipher.seek(u64::from(block) * BLOCK as u64);
            cipher.apply_keystream(bytes);
        },
    });
    next
}

impl Drop for Stream {
    fn drop(&mut self) {
        wipe(&mut self.seed);
        wipe(&mut self.buffer);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Stream(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_any_size_join_up_to_the_key_stream() {
        let mut whole = [0; 2000];
        Stream::mask(&[0; 32], &mut whole);
        // RFC 8439, appendix A.1.
        assert_eq!(whole[..4], [0x76, 0xb8, 0xe0, 0xad]);
        assert_eq!(Stream::first_block(&[0; 32]), whole[..BLOCK]);
        let seed = core::array::from_fn(|i| i as u8);
        assert_eq!(Stream::first_block(&seed), Stream::new(&seed).take());
        for size in [1, 33, 255, 256, 257, 512, 700, 2000] {
            let (mut stream, mut pieces) = (Stream::new(&[0; 32]), [0; 2000]);
            pieces.chunks_mut(size).for_each(|piece| stream.fill(piece));
            assert_eq!(pieces, whole, "{size}");
        }
    }

    #[test]
    fn every_back_end_gives_the_same_stream_at_every_length() {
        let mut rng = gavial_testkit::Rng::new("stream");
        for length in 0..SHORT + 1100 {
            let (seed, plain) = (rng.edge_bytes(), rng.vec(length + BLOCK));
            let block = [0, 1, 0xffff, u32::MAX - 50][length % 4];
            let masked = |cpu| {
                let mut bytes = plain.clone();
                (apply(cpu, &seed, block, &mut bytes[..length]), bytes)
            };
            let expected = masked(Cpu::PORTABLE);
            assert!(Cpu::levels().all(|cpu| masked(cpu) == expected), "{length}");
        }
    }
}
