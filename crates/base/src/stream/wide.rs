//! ChaCha20 on AVX2 and AVX-512, where it is faster than the `chacha20` crate, and of one block.
//!
//! Each segment of a vector holds a row of one block. Four such sets of rows side by side hide each
//! other's latency.

use super::BLOCK;
use crate::lanes::Packed;

type Rows<V> = [V; 4];

/// Adds the key stream from this block on to `bytes`. The block counter must not wrap.
#[inline(always)]
pub(super) fn apply<V: Packed>(token: V::Token, key: &[u8; 32], block: u32, bytes: &mut [u8]) {
    let (key, _) = key.as_chunks();
    let offsets = V::load(token, &[0, 0, 1, 0, 2, 0, 3, 0]);
    let mut start = [
        V::broadcast(token, b"expand 32-byte k"),
        V::broadcast(token, &key[0]),
        V::broadcast(token, &key[1]),
        V::broadcast(token, &u128::from(block).to_le_bytes()).add_lanes::<32>(offsets),
    ];
    for bytes in bytes.chunks_mut(16 * V::BYTES) {
        match bytes.len().div_ceil(4 * V::BYTES) {
            1 => apply_sets::<V, 1>(&mut start, bytes),
            2 => apply_sets::<V, 2>(&mut start, bytes),
            _ => apply_sets::<V, 4>(&mut start, bytes),
        }
    }
}

/// Block 0, for vectors of one segment.
#[inline(always)]
pub(super) fn first_block<V: Packed>(token: V::Token, key: &[u8; 32]) -> [u8; BLOCK] {
    let constants = V::load_bytes(token, b"expand 32-byte k");
    let start =
        [constants, V::load_bytes(token, key), V::load_bytes(token, &key[16..]), V::zero(token)];
    let (mut rows, mut block) = (start, [0; BLOCK]);
    for _ in 0..10 {
        rows = round::<V, 4, 12>(round::<V, 12, 4>(rows));
    }
    for i in 0..4 {
        rows[i].add_lanes::<32>(start[i]).store_bytes(&mut block[16 * i..]);
    }
    block
}

/// Adds up to `SETS` sets of blocks to `bytes`, and moves the counters in `start` on by as many.
#[inline(always)]
fn apply_sets<V: Packed, const SETS: usize>(start: &mut Rows<V>, bytes: &mut [u8]) {
    let token = start[0].token();
    let step = V::broadcast(token, &(V::SEGMENTS as u128).to_le_bytes());
    let mut starts = [*start; SETS];
    for rows in &mut starts {
        (rows[3], start[3]) = (start[3], start[3].add_lanes::<32>(step));
    }
    let mut sets = starts;
    for _ in 0..10 {
        for rows in &mut sets {
            *rows = round::<V, 12, 4>(*rows);
        }
        for rows in &mut sets {
            *rows = round::<V, 4, 12>(*rows);
        }
    }
    let mut outputs = bytes.chunks_mut(V::BYTES);
    for (rows, start) in sets.iter_mut().zip(starts) {
        for i in 0..4 {
            rows[i] = rows[i].add_lanes::<32>(start[i]);
        }
        for stream in transpose(*rows) {
            let Some(output) = outputs.next() else { return };
            if output.len() == V::BYTES {
                (V::load_bytes(token, output) ^ stream).store_bytes(output);
            } else {
                let mut last = [0; BLOCK];
                stream.store_bytes(&mut last);
                output.iter_mut().zip(last).for_each(|(byte, mask)| *byte ^= mask);
            }
        }
    }
}

/// A quarter round on each column. Row b is the last to be ready, so the other three turn to line
/// up the diagonals: a and c by these numbers of bytes, and d by half.
#[inline(always)]
fn round<V: Packed, const TURN_A: i32, const TURN_C: i32>(rows: Rows<V>) -> Rows<V> {
    let [a, b, c, d] = quarter_round(rows);
    [a.window::<TURN_A>(a), b, c.window::<TURN_C>(c), d.swap_words()]
}

#[inline(always)]
fn quarter_round<V: Packed>([mut a, mut b, mut c, mut d]: Rows<V>) -> Rows<V> {
    for (first, second) in [(16, 12), (8, 7)] {
        a = a.add_lanes::<32>(b);
        d = (d ^ a).rotate_lanes::<32>(first);
        c = c.add_lanes::<32>(d);
        b = (b ^ c).rotate_lanes::<32>(second);
    }
    [a, b, c, d]
}

/// The blocks whose rows these are, in order, for vectors of two or four segments.
#[inline(always)]
fn transpose<V: Packed>([a, b, c, d]: Rows<V>) -> Rows<V> {
    const { assert!(V::SEGMENTS == 2 || V::SEGMENTS == 4) };
    let ([a, b], [c, d]) = (a.transpose_segments(b, 1), c.transpose_segments(d, 1));
    if V::SEGMENTS == 2 {
        return [a, c, b, d];
    }
    let ([a, c], [b, d]) = (a.transpose_segments(c, 2), b.transpose_segments(d, 2));
    [a, b, c, d]
}
