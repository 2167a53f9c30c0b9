//! ChaCha20 on several blocks at once, with each word of the state in a vector of its own.

use gavial_base::lanes::Packed;

pub(super) const BLOCK: usize = 64;

/// The word of the state that numbers the blocks.
pub(super) const COUNTER: usize = 12;

/// The state of block 0.
pub(super) struct ChaCha20([[u8; 4]; 16]);

impl ChaCha20 {
    pub fn new(key: &[u8; 32], nonce: &[u8; 12]) -> Self {
        let mut words = [[0; 4]; 16];
        words[..4].as_flattened_mut().copy_from_slice(b"expand 32-byte k");
        words[4..COUNTER].as_flattened_mut().copy_from_slice(key);
        words[COUNTER + 1..].as_flattened_mut().copy_from_slice(nonce);
        Self(words)
    }

    /// The states of consecutive blocks, from the one with the number `first` on.
    #[inline(always)]
    pub fn in_lanes<V: Packed>(&self, token: V::Token, first: u64) -> [V; 16] {
        let mut x = [V::zero(token); 16];
        for i in 0..16 {
            x[i] = V::splat_lanes::<32>(token, u32::from_le_bytes(self.0[i]).into());
        }
        let lanes: [[u8; 4]; 16] = core::array::from_fn(|lane| (lane as u32).to_le_bytes());
        x[COUNTER] = V::load_bytes(token, lanes.as_flattened())
            .add_lanes::<32>(V::splat_lanes::<32>(token, first));
        x
    }
}

/// A round on the columns with `slope` 0, and on the diagonals with `slope` 1.
#[inline(always)]
pub(super) fn round<V: Packed>(x: &mut [V; 16], slope: usize) {
    quarter_round(x, 0, slope);
    quarter_round(x, 1, slope);
    quarter_round(x, 2, slope);
    quarter_round(x, 3, slope);
}

#[inline(always)]
pub(super) fn quarter_round<V: Packed>(x: &mut [V; 16], a: usize, slope: usize) {
    let [b, c, d] = [4 + (a + slope) % 4, 8 + (a + 2 * slope) % 4, 12 + (a + 3 * slope) % 4];
    for (first, second) in [(16, 12), (8, 7)] {
        x[a] = x[a].add_lanes::<32>(x[b]);
        x[d] = (x[d] ^ x[a]).rotate_lanes::<32>(first);
        x[c] = x[c].add_lanes::<32>(x[d]);
        x[b] = (x[b] ^ x[c]).rotate_lanes::<32>(second);
    }
}

/// Transposes each four words, so that a segment holds sixteen bytes of one block.
#[inline(always)]
pub(super) fn transpose_in_segments<V: Packed>(x: &mut [V; 16]) {
    for i in [0, 4, 8, 12] {
        let ([a, b], [c, d]) =
            (x[i].interleave::<32>(x[i + 1]), x[i + 2].interleave::<32>(x[i + 3]));
        ([x[i], x[i + 1]], [x[i + 2], x[i + 3]]) = (a.interleave::<64>(c), b.interleave::<64>(d));
    }
}
