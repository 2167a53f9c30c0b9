//! What the binary field needs of a processor, and how plain integers supply it.

use gavial_base::cpu::Portable;
use gavial_base::lanes::{Pair, U64x1, Vector};

/// A token for vectors whose lanes are pairs of words, read as polynomials over GF(2).
pub(crate) trait Carryless: Copy {
    type Vector: Vector;

    fn words_token(self) -> <Self::Vector as Vector>::Token;

    /// Runs `work`, which must be inlined, in a function that may use this back end.
    fn kernel<R>(self, work: impl FnOnce() -> R) -> R;

    /// In each lane, the product of the word of `a` that bit 0 of `WORDS` names and the word of `b`
    /// that bit 4 names.
    fn product<const WORDS: i32>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The square of the low word, for `WORDS` = 0x00, or of the high one, for 0x11.
    #[inline(always)]
    fn square<const WORDS: i32>(self, a: Self::Vector) -> Self::Vector {
        self.product::<WORDS>(a, a)
    }

    /// Each lane i trades places with lane i XOR `distance`, which is a constant below their number.
    #[inline(always)]
    fn exchange(a: Self::Vector, _distance: usize) -> Self::Vector {
        a
    }

    /// Each lane shifted up by a word.
    fn up(a: Self::Vector) -> Self::Vector;

    /// Each lane shifted down by a word.
    fn down(a: Self::Vector) -> Self::Vector;

    /// Each lane rotated up by a byte.
    fn turn(a: Self::Vector) -> Self::Vector;

    /// All ones in each byte of `a` that has the one bit of that byte of `bits`, and else zeros.
    fn bytes_with(a: Self::Vector, bits: Self::Vector) -> Self::Vector;
}

type Words = Pair<U64x1>;

fn word(words: Words, which: i32) -> u64 {
    if which == 0 { words.0.0 } else { words.1.0 }
}

fn words(value: u128) -> Words {
    Pair(U64x1(value as u64), U64x1((value >> 64) as u64))
}

/// A carry-less product from integer ones. With only every fifth bit set in each factor, at most 13
/// ones meet in a column, and their carries stay clear of the next column that counts.
#[inline(never)]
fn product(a: u64, b: u64) -> u128 {
    const FIFTHS: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
    let (mut columns, mut product) = ([0; 5], 0);
    for i in 0..5 {
        for j in 0..5 {
            let (a, b) = (a & (FIFTHS << i) as u64, b & (FIFTHS << j) as u64);
            columns[(i + j) % 5] ^= u128::from(a) * u128::from(b);
        }
    }
    for i in 0..5 {
        product |= columns[i] & FIFTHS << i;
    }
    product
}

/// The low 32 bits with a zero after each, which is their square.
fn spread(word: u64) -> u64 {
    let step = |word: u64, by: u32, mask: u64| (word | word << by) & (mask);
    let bytes = step(step(word & 0xffff_ffff, 16, 0x0000_ffff_0000_ffff), 8, 0x00ff_00ff_00ff_00ff);
    let pairs = step(step(bytes, 4, 0x0f0f_0f0f_0f0f_0f0f), 2, 0x3333_3333_3333_3333);
    step(pairs, 1, 0x5555_5555_5555_5555)
}

impl Carryless for Portable {
    type Vector = Words;

    #[inline(always)]
    fn words_token(self) -> (Portable, Portable) {
        (self, self)
    }

    #[inline(never)]
    fn kernel<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn product<const WORDS: i32>(self, a: Words, b: Words) -> Words {
        words(product(word(a, WORDS & 1), word(b, WORDS >> 4)))
    }

    #[inline(always)]
    fn square<const WORDS: i32>(self, a: Words) -> Words {
        let word = word(a, WORDS);
        Pair(U64x1(spread(word)), U64x1(spread(word >> 32)))
    }

    #[inline(always)]
    fn up(a: Words) -> Words {
        Pair(U64x1(0), a.0)
    }

    #[inline(always)]
    fn down(a: Words) -> Words {
        Pair(a.1, U64x1(0))
    }

    #[inline(always)]
    fn turn(a: Words) -> Words {
        a.shl(8) | Pair(a.1, a.0).shr(56)
    }

    #[inline(always)]
    fn bytes_with(a: Words, bits: Words) -> Words {
        let each = |byte: u8| Words::splat(a.token(), u64::from_le_bytes([byte; 8]));
        let ones = ((a & bits) + each(0x7f)).shr(7) & each(1);
        ones.shl(8) - ones
    }
}
