//! Poly1305 on products of 52 bits, for whole blocks.
//!
//! A number modulo 2¹³⁰ − 5 has limbs of 44, 44 and 42 bits. Eight lanes each take every eighth
//! block, and four products share one pass of carries. The same code on one lane does the rest.

use gavial_base::cpu::{Avx512, Portable};
use gavial_base::ct::Mask;
use gavial_base::kernel;
use gavial_base::lanes::{Madd52, Packed, U64x1, U64x8, Vector};

use crate::backend::{CLAMP, padded};

/// Limbs that exceed their widths by less than a bit.
type Limbs<V> = [V; 3];

/// The bytes of a block for each lane.
const ROW: usize = 8 * 16;

/// The rows that share a pass of carries.
const ROWS: usize = 4;

pub(in crate::backend) struct Poly1305 {
    r: Limbs<U64x1>,
    s: u128,
    /// The blocks so far as a polynomial in r, whose constant term is the last of them.
    sum: Limbs<U64x1>,
}

impl Poly1305 {
    pub fn new(key: &[u8; 32]) -> Self {
        let (halves, _) = key.as_chunks();
        let r = u128::from_le_bytes(halves[0]) & CLAMP;
        let r = split([U64x1(r as u64), U64x1((r >> 64) as u64)], 0);
        Self { r, s: u128::from_le_bytes(halves[1]), sum: [U64x1(0); 3] }
    }

    pub fn absorb_block(&mut self, block: &[u8; 16]) {
        let block = u128::from_le_bytes(*block);
        let block = split([U64x1(block as u64), U64x1((block >> 64) as u64)], 1);
        self.sum = multiply_add(self.sum, self.r, block);
    }

    /// Absorbs `bytes`, and zeros up to a whole block.
    pub fn absorb_padded(&mut self, token: Avx512, bytes: &[u8]) {
        let (rows, rest) = bytes.as_chunks();
        self.absorb_rows(token, rows);
        for bytes in rest.chunks(16) {
            self.absorb_block(&padded(bytes));
        }
    }

    fn absorb_rows(&mut self, token: Avx512, rows: &[[u8; ROW]]) {
        let times = |a, b| multiply_add(a, b, [U64x1(0); 3]);
        let r8 = (0..3).fold(self.r, |power, _| times(power, power));
        let r16 = times(r8, r8);
        let powers = [r8, r16, times(r16, r8), times(r16, r16)];
        let lanes = kernel!(token, sum_in_lanes(token, &self.sum, &powers, rows));
        // These are the lanes of the blocks of a row, as `read` leaves them.
        self.sum = [0, 2, 4, 6, 1, 3, 5, 7]
            .map(|lane| lanes.each_ref().map(|limb| U64x1(limb.lane(lane))))
            .into_iter()
            .reduce(|sum, lane| multiply_add(sum, self.r, lane))
            .expect("eight lanes");
    }

    pub fn finish(self) -> [u8; 16] {
        let [a, b, c] =
            multiply_add(self.sum, self.r, [U64x1(0); 3]).map(|limb| u128::from(limb.0));
        // The number is low + 2⁸⁸·high, and below twice the modulus.
        let (low, high) = ((a + (b << 44)) & ((1 << 88) - 1), c + ((a + (b << 44)) >> 88));
        let wraps = !Mask::is_zero(((high + ((low + 5) >> 88)) >> 42) as u64);
        let reduced = (low | high << 88).wrapping_add((wraps.word() & 5).into());
        reduced.wrapping_add(self.s).to_le_bytes()
    }
}

/// For each lane, the polynomial in r⁸ of its blocks. What came `before` leads the last lane.
#[inline(always)]
fn sum_in_lanes(
    token: Avx512,
    before: &Limbs<U64x1>,
    powers: &[Limbs<U64x1>; ROWS],
    rows: &[[u8; ROW]],
) -> Limbs<U64x8> {
    let mut sum = [U64x8::zero(token); 3];
    let mut factors = [sum; ROWS];
    for limb in 0..3 {
        sum[limb] = U64x8::load(token, &[0, 0, 0, 0, 0, 0, 0, before[limb].0]);
        for i in 0..ROWS {
            factors[i][limb] = U64x8::splat(token, powers[i][limb].0);
        }
    }
    let (groups, rest) = rows.as_chunks::<ROWS>();
    for group in groups {
        let mut products = Products::new(read(token, &group[ROWS - 1]));
        for i in 0..ROWS - 1 {
            products.add(token, read(token, &group[i]), factors[ROWS - 2 - i]);
        }
        products.add(token, sum, factors[ROWS - 1]);
        sum = products.carry();
    }
    for row in rest {
        let mut products = Products::new(read(token, row));
        products.add(token, sum, factors[0]);
        sum = products.carry();
    }
    sum
}

/// The blocks 0, 4, 1, 5, 2, 6, 3 and 7.
#[inline(always)]
fn read(token: Avx512, row: &[u8; ROW]) -> Limbs<U64x8> {
    split(U64x8::load_bytes(token, row).interleave::<64>(U64x8::load_bytes(token, &row[64..])), 1)
}

/// The limbs of two words, with `top` as bit 128.
#[inline(always)]
fn split<V: Vector>([low, high]: [V; 2], top: u64) -> Limbs<V> {
    let top = V::splat(low.token(), top << 40);
    [low_bits(low, 44), low_bits(low.shr(44) | high.shl(20), 44), high.shr(24) | top]
}

#[inline(always)]
fn low_bits<V: Vector>(x: V, bits: u32) -> V {
    x & V::splat(x.token(), (1 << bits) - 1)
}

/// a·b + c.
fn multiply_add(a: Limbs<U64x1>, b: Limbs<U64x1>, c: Limbs<U64x1>) -> Limbs<U64x1> {
    let mut products = Products::new(c);
    products.add(Portable, a, b);
    products.carry()
}

/// The sum of a number and of up to [`ROWS`] products: for each limb, twelve terms at most.
struct Products<V> {
    /// Below 2⁵⁶.
    low: [V; 3],
    /// What counts 2⁵² times more. Below 2⁴⁷, and the last of them below 2⁴².
    high: [V; 3],
}

impl<V: Vector> Products<V> {
    #[inline(always)]
    fn new(number: Limbs<V>) -> Self {
        Self { low: number, high: [V::zero(number[0].token()); 3] }
    }

    #[inline(always)]
    fn add(&mut self, token: impl Madd52<V>, a: Limbs<V>, b: Limbs<V>) {
        // A fourth limb starts at 2¹³², which is 20.
        let factors = [b[1].shl(4) + b[1].shl(2), b[2].shl(4) + b[2].shl(2), b[0], b[1], b[2]];
        for i in 0..3 {
            for j in 0..3 {
                self.low[j] = token.add_low52(self.low[j], a[i], factors[2 + j - i]);
                self.high[j] = token.add_high52(self.high[j], a[i], factors[2 + j - i]);
            }
        }
    }

    #[inline(always)]
    fn carry(self) -> Limbs<V> {
        let Self { low, high } = self;
        let (middle, top) = (low[1] + high[0].shl(8), low[2] + high[1].shl(8));
        let wrapped = top.shr(42) + high[2].shl(10);
        let bottom = low[0] + wrapped + wrapped.shl(2);
        [
            low_bits(bottom, 44),
            low_bits(middle, 44) + bottom.shr(44),
            low_bits(top, 42) + middle.shr(44),
        ]
    }
}
