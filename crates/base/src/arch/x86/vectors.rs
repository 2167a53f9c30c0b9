//! Two words on SSE, four on AVX2 and eight on AVX-512.
//!
//! The safety argument of every intrinsic here: a vector or a token is at hand, so the processor has
//! the instruction, and a slice that is read or written has been cut to the vector's length.

use core::arch::asm;
use core::arch::x86_64::*;

use super::tokens::{Adx, Avx2, Avx512, Avx512Xmm, Clmul, Simd128, Vpclmul};
use crate::cpu::Token;
use crate::lanes::{Carryless, Madd52, Packed, Vector, operators, simd_tokens};
use crate::lanes::{U64x1, Words2};

/// The first, second or third expression, for a vector of two, four or eight words.
macro_rules! by_width {
    (2, $sse:expr, $avx2:expr, $avx512:expr) => {
        $sse
    };
    (4, $sse:expr, $avx2:expr, $avx512:expr) => {
        $avx2
    };
    (8, $sse:expr, $avx2:expr, $avx512:expr) => {
        $avx512
    };
}

/// The vector that the intrinsic of this width makes of the arguments.
macro_rules! call {
    ($lanes:tt, $sse:expr, $avx2:expr, $avx512:expr; $token:expr $(, $argument:expr)*) => {
        // SAFETY: see the top of the file.
        Self(unsafe { by_width!($lanes, $sse, $avx2, $avx512)($($argument),*) }, $token)
    };
}

/// The same for an intrinsic that takes two vectors.
macro_rules! binary {
    ($lanes:tt, $sse:expr, $avx2:expr, $avx512:expr; $a:expr, $b:expr) => {
        call!($lanes, $sse, $avx2, $avx512; $a.1, $a.0, $b.0)
    };
}

/// The same for a shift.
macro_rules! shift {
    ($lanes:tt, $sse:expr, $avx2:expr, $avx512:expr; $a:expr, $bits:expr) => {
        call!($lanes, $sse, $avx2, $avx512; $a.1, $a.0, _mm_cvtsi32_si128($bits as i32))
    };
}

/// The same for a comparison, whose result AVX-512 gives as bits.
macro_rules! compare {
    ($lanes:tt, $sse:ident, $avx2:ident, $bits:ident $widen:ident; $a:expr, $b:expr) => {
        Self(
            // SAFETY: see the top of the file.
            unsafe {
                by_width!($lanes, $sse($a.0, $b.0), $avx2($a.0, $b.0), $widen($bits($a.0, $b.0)))
            },
            $a.1,
        )
    };
}

/// An instruction on two registers, spelled out because LLVM widens its intrinsic whenever it loses
/// track of the lanes' high halves.
macro_rules! spelled {
    ($lanes:tt, $raw:ty, $feature:literal, $class:ident, $name:literal; $a:expr, $b:expr) => {{
        #[inline]
        #[target_feature(enable = $feature)]
        fn run(a: $raw, b: $raw) -> $raw {
            let mut result = a;
            // SAFETY: one register-only instruction of the enabled feature.
            unsafe {
                if $lanes == 2 {
                    asm!(concat!($name, " {}, {}"), inout($class) result, in($class) b,
                        options(pure, nomem, nostack, preserves_flags));
                } else {
                    asm!(concat!("v", $name, " {}, {}, {}"), lateout($class) result, in($class) a,
                        in($class) b, options(pure, nomem, nostack, preserves_flags));
                }
            }
            result
        }
        binary!($lanes, run, run, run; $a, $b)
    }};
}

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident($raw:ty), $n:tt, $token:ident, $feature:literal, $class:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $name($raw, $token);

        impl $name {
            /// Wraps a register, for back ends that need intrinsics of their own.
            #[inline(always)]
            pub fn from_raw(token: $token, raw: $raw) -> Self {
                Self(raw, token)
            }

            /// The register.
            #[inline(always)]
            pub fn raw(self) -> $raw {
                self.0
            }
        }

        operators! { $name, |a, b|
            add: binary!($n, _mm_add_epi64, _mm256_add_epi64, _mm512_add_epi64; a, b),
            sub: binary!($n, _mm_sub_epi64, _mm256_sub_epi64, _mm512_sub_epi64; a, b),
            and: binary!($n, _mm_and_si128, _mm256_and_si256, _mm512_and_si512; a, b),
            or: binary!($n, _mm_or_si128, _mm256_or_si256, _mm512_or_si512; a, b),
            xor: binary!($n, _mm_xor_si128, _mm256_xor_si256, _mm512_xor_si512; a, b),
        }

        impl Vector for $name {
            type Token = $token;
            const LANES: usize = $n;

            #[inline(always)]
            fn token(self) -> $token {
                self.1
            }

            #[inline(always)]
            fn splat(token: $token, word: u64) -> Self {
                call!($n, _mm_set1_epi64x, _mm256_set1_epi64x, _mm512_set1_epi64; token, word as i64)
            }

            #[inline(always)]
            fn load(token: $token, words: &[u64]) -> Self {
                let words = words[..$n].as_ptr().cast();
                call!($n, _mm_loadu_si128, _mm256_loadu_si256, _mm512_loadu_si512; token, words)
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                // SAFETY: see the top of the file.
                unsafe { words[..$n].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn lane(&self, index: usize) -> u64 {
                // SAFETY: a register in memory is an array of its lanes.
                let lanes: &[u64; $n] = unsafe { &*(&raw const self.0).cast() };
                lanes[index]
            }

            #[inline(always)]
            fn shl(self, bits: u32) -> Self {
                shift!($n, _mm_sll_epi64, _mm256_sll_epi64, _mm512_sll_epi64; self, bits)
            }

            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                shift!($n, _mm_srl_epi64, _mm256_srl_epi64, _mm512_srl_epi64; self, bits)
            }

            #[inline(always)]
            fn mul32(self, other: Self) -> Self {
                spelled!($n, $raw, $feature, $class, "pmuludq"; self, other)
            }

            #[inline(always)]
            fn equal(self, other: Self) -> Self {
                self.equal_lanes::<64>(other).barrier()
            }

            #[inline(always)]
            fn barrier(self) -> Self {
                #[inline]
                #[target_feature(enable = $feature)]
                fn hide(mut raw: $raw) -> $raw {
                    // SAFETY: the block holds no instruction.
                    unsafe {
                        asm!("/* {} */", inout($class) raw, options(pure, nomem, nostack, preserves_flags));
                    }
                    raw
                }
                call!($n, hide, hide, hide; self.1, self.0)
            }

            #[inline(always)]
            fn pin(self) -> Self {
                #[inline]
                #[target_feature(enable = $feature)]
                fn pin(mut raw: $raw) -> $raw {
                    // SAFETY: the block holds no instruction. It is not `pure`, so it keeps its place.
                    unsafe { asm!("/* {} */", inout($class) raw, options(nomem, nostack, preserves_flags)) };
                    raw
                }
                call!($n, pin, pin, pin; self.1, self.0)
            }

            #[inline(always)]
            fn blend(self, yes: Self, no: Self) -> Self {
                // SAFETY: see the top of the file.
                let blended = unsafe {
                    by_width!($n, _mm_blendv_epi8(no.0, yes.0, self.0), _mm256_blendv_epi8(no.0, yes.0, self.0),
                        _mm512_ternarylogic_epi64::<0xca>(self.0, yes.0, no.0))
                };
                Self(blended, self.1)
            }

            #[inline(always)]
            fn funnel_shr(self, next: Self, bits: Self) -> Self {
                self.funnel(next, bits)
            }

            type Offset = [Self; 2];

            #[inline(always)]
            fn offset(token: $token, words: u64) -> [Self; 2] {
                Self::prepare_offset(token, words)
            }

            #[inline(always)]
            fn at_offset(self, next: Self, offset: [Self; 2]) -> Self {
                self.apply_offset(next, offset)
            }
        }

        impl Packed for $name {
            #[inline(always)]
            fn load_bytes(token: $token, bytes: &[u8]) -> Self {
                let bytes = bytes[..8 * $n].as_ptr().cast();
                call!($n, _mm_loadu_si128, _mm256_loadu_si256, _mm512_loadu_si512; token, bytes)
            }

            #[inline(always)]
            fn store_bytes(self, bytes: &mut [u8]) {
                // SAFETY: see the top of the file.
                unsafe { bytes[..8 * $n].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn load_segments(token: $token, segments: &[&[u8; 16]]) -> Self {
                by_width!($n, Self::load_bytes(token, segments[0]), {
                    let load = U64x2::load_bytes;
                    Self::from_halves(token, load(token.cast(), segments[0]), load(token.cast(), segments[1]))
                }, {
                    let load = U64x4::load_segments;
                    Self::from_halves(token, load(token.cast(), segments), load(token.cast(), &segments[2..]))
                })
            }

            #[inline(always)]
            fn broadcast(token: $token, segment: &[u8; 16]) -> Self {
                let segment = U64x2::load_bytes(token.cast(), segment).0;
                call!($n, _mm_move_si128, _mm256_broadcastsi128_si256, _mm512_broadcast_i32x4; token, segment)
            }

            #[inline(always)]
            fn splat_lanes<const BITS: u32>(token: $token, value: u64) -> Self {
                match BITS {
                    8 => call!($n, _mm_set1_epi8, _mm256_set1_epi8, _mm512_set1_epi8; token, value as i8),
                    16 => call!($n, _mm_set1_epi16, _mm256_set1_epi16, _mm512_set1_epi16; token, value as i16),
                    32 => call!($n, _mm_set1_epi32, _mm256_set1_epi32, _mm512_set1_epi32; token, value as i32),
                    _ => Self::splat(token, value),
                }
            }

            #[inline(always)]
            fn add_lanes<const BITS: u32>(self, other: Self) -> Self {
                match BITS {
                    8 => binary!($n, _mm_add_epi8, _mm256_add_epi8, _mm512_add_epi8; self, other),
                    16 => binary!($n, _mm_add_epi16, _mm256_add_epi16, _mm512_add_epi16; self, other),
                    32 => binary!($n, _mm_add_epi32, _mm256_add_epi32, _mm512_add_epi32; self, other),
                    _ => self + other,
                }
            }

            #[inline(always)]
            fn sub_lanes<const BITS: u32>(self, other: Self) -> Self {
                match BITS {
                    8 => binary!($n, _mm_sub_epi8, _mm256_sub_epi8, _mm512_sub_epi8; self, other),
                    16 => binary!($n, _mm_sub_epi16, _mm256_sub_epi16, _mm512_sub_epi16; self, other),
                    32 => binary!($n, _mm_sub_epi32, _mm256_sub_epi32, _mm512_sub_epi32; self, other),
                    _ => self - other,
                }
            }

            #[inline(always)]
            fn shl_lanes<const BITS: u32>(self, bits: u32) -> Self {
                match BITS {
                    8 => self.shl_lanes::<16>(bits) & Self::splat_lanes::<8>(self.1, 0xff << bits),
                    16 => shift!($n, _mm_sll_epi16, _mm256_sll_epi16, _mm512_sll_epi16; self, bits),
                    32 => shift!($n, _mm_sll_epi32, _mm256_sll_epi32, _mm512_sll_epi32; self, bits),
                    _ => self.shl(bits),
                }
            }

            #[inline(always)]
            fn shr_lanes<const BITS: u32>(self, bits: u32) -> Self {
                let shorts = shift!($n, _mm_srl_epi16, _mm256_srl_epi16, _mm512_srl_epi16; self, bits);
                match BITS {
                    8 => shorts & Self::splat_lanes::<8>(self.1, 0xff >> bits),
                    16 => shorts,
                    32 => shift!($n, _mm_srl_epi32, _mm256_srl_epi32, _mm512_srl_epi32; self, bits),
                    _ => self.shr(bits),
                }
            }

            #[inline(always)]
            fn rotate_lanes<const BITS: u32>(self, bits: u32) -> Self {
                // Below AVX-512, whole bytes rotate by a shuffle. Given the result of a XOR, LLVM
                // would shuffle both of its operands.
                let x = if $n < 8 && bits % 8 == 0 { self.barrier() } else { self };
                x.shl_lanes::<BITS>(bits) | x.shr_lanes::<BITS>(BITS - bits)
            }

            #[inline(always)]
            fn equal_lanes<const BITS: u32>(self, other: Self) -> Self {
                match BITS {
                    8 => compare!($n, _mm_cmpeq_epi8, _mm256_cmpeq_epi8, _mm512_cmpeq_epi8_mask _mm512_movm_epi8; self, other),
                    16 => compare!($n, _mm_cmpeq_epi16, _mm256_cmpeq_epi16, _mm512_cmpeq_epi16_mask _mm512_movm_epi16; self, other),
                    32 => compare!($n, _mm_cmpeq_epi32, _mm256_cmpeq_epi32, _mm512_cmpeq_epi32_mask _mm512_movm_epi32; self, other),
                    _ => compare!($n, _mm_cmpeq_epi64, _mm256_cmpeq_epi64, _mm512_cmpeq_epi64_mask _mm512_movm_epi64; self, other),
                }
            }

            #[inline(always)]
            fn greater_lanes<const BITS: u32>(self, other: Self) -> Self {
                match BITS {
                    8 => compare!($n, _mm_cmpgt_epi8, _mm256_cmpgt_epi8, _mm512_cmpgt_epi8_mask _mm512_movm_epi8; self, other),
                    16 => compare!($n, _mm_cmpgt_epi16, _mm256_cmpgt_epi16, _mm512_cmpgt_epi16_mask _mm512_movm_epi16; self, other),
                    32 => compare!($n, _mm_cmpgt_epi32, _mm256_cmpgt_epi32, _mm512_cmpgt_epi32_mask _mm512_movm_epi32; self, other),
                    _ => compare!($n, _mm_cmpgt_epi64, _mm256_cmpgt_epi64, _mm512_cmpgt_epi64_mask _mm512_movm_epi64; self, other),
                }
            }

            #[inline(always)]
            fn min_max_lanes<const BITS: u32>(self, other: Self) -> [Self; 2] {
                match BITS {
                    8 => [
                        binary!($n, _mm_min_epu8, _mm256_min_epu8, _mm512_min_epu8; self, other),
                        binary!($n, _mm_max_epu8, _mm256_max_epu8, _mm512_max_epu8; self, other),
                    ],
                    16 => [
                        binary!($n, _mm_min_epu16, _mm256_min_epu16, _mm512_min_epu16; self, other),
                        binary!($n, _mm_max_epu16, _mm256_max_epu16, _mm512_max_epu16; self, other),
                    ],
                    32 => [
                        binary!($n, _mm_min_epu32, _mm256_min_epu32, _mm512_min_epu32; self, other),
                        binary!($n, _mm_max_epu32, _mm256_max_epu32, _mm512_max_epu32; self, other),
                    ],
                    _ => {
                        let difference = (self ^ other) & self.greater_lanes::<64>(other);
                        [self ^ difference, other ^ difference]
                    }
                }
            }

            #[inline(always)]
            fn mul_low16(self, other: Self) -> Self {
                binary!($n, _mm_mullo_epi16, _mm256_mullo_epi16, _mm512_mullo_epi16; self, other)
            }

            #[inline(always)]
            fn mul_high16(self, other: Self) -> Self {
                spelled!($n, $raw, $feature, $class, "pmulhw"; self, other)
            }

            #[inline(always)]
            fn mul_round16(self, other: Self) -> Self {
                binary!($n, _mm_mulhrs_epi16, _mm256_mulhrs_epi16, _mm512_mulhrs_epi16; self, other)
            }

            #[inline(always)]
            fn dot16(self, other: Self) -> Self {
                spelled!($n, $raw, $feature, $class, "pmaddwd"; self, other)
            }

            #[inline(always)]
            fn dot8(self, other: Self) -> Self {
                binary!($n, _mm_maddubs_epi16, _mm256_maddubs_epi16, _mm512_maddubs_epi16; self, other)
            }

            #[inline(always)]
            fn top_bits(self) -> u64 {
                // SAFETY: see the top of the file.
                unsafe {
                    by_width!($n, u64::from(_mm_movemask_epi8(self.0) as u32),
                        u64::from(_mm256_movemask_epi8(self.0) as u32), _mm512_movepi8_mask(self.0))
                }
            }

            #[inline(always)]
            fn signs32(self) -> u64 {
                // SAFETY: see the top of the file.
                unsafe {
                    by_width!($n, _mm_movemask_ps(_mm_castsi128_ps(self.0)),
                        _mm256_movemask_ps(_mm256_castsi256_ps(self.0)), _mm512_movepi32_mask(self.0)) as u64
                }
            }

            #[inline(always)]
            fn shuffle_bytes(self, indices: Self) -> Self {
                binary!($n, _mm_shuffle_epi8, _mm256_shuffle_epi8, _mm512_shuffle_epi8; self, indices)
            }

            #[inline(always)]
            fn interleave<const BITS: u32>(self, other: Self) -> [Self; 2] {
                match BITS {
                    8 => [
                        binary!($n, _mm_unpacklo_epi8, _mm256_unpacklo_epi8, _mm512_unpacklo_epi8; self, other),
                        binary!($n, _mm_unpackhi_epi8, _mm256_unpackhi_epi8, _mm512_unpackhi_epi8; self, other),
                    ],
                    16 => [
                        binary!($n, _mm_unpacklo_epi16, _mm256_unpacklo_epi16, _mm512_unpacklo_epi16; self, other),
                        binary!($n, _mm_unpackhi_epi16, _mm256_unpackhi_epi16, _mm512_unpackhi_epi16; self, other),
                    ],
                    32 => [
                        binary!($n, _mm_unpacklo_epi32, _mm256_unpacklo_epi32, _mm512_unpacklo_epi32; self, other),
                        binary!($n, _mm_unpackhi_epi32, _mm256_unpackhi_epi32, _mm512_unpackhi_epi32; self, other),
                    ],
                    _ => [
                        binary!($n, _mm_unpacklo_epi64, _mm256_unpacklo_epi64, _mm512_unpacklo_epi64; self, other),
                        binary!($n, _mm_unpackhi_epi64, _mm256_unpackhi_epi64, _mm512_unpackhi_epi64; self, other),
                    ],
                }
            }

            #[inline(always)]
            fn window<const START: i32>(self, next: Self) -> Self {
                binary!($n, _mm_alignr_epi8::<START>, _mm256_alignr_epi8::<START>, _mm512_alignr_epi8::<START>; next, self)
            }

            #[inline(always)]
            #[allow(unused_variables, unused_unsafe)]
            fn swap_segments(self, distance: usize) -> Self {
                // SAFETY: see the top of the file.
                let swapped = unsafe {
                    by_width!($n, self.0, _mm256_permute4x64_epi64::<0x4e>(self.0), match distance {
                        1 => _mm512_permutex_epi64::<0x4e>(self.0),
                        _ => _mm512_shuffle_i64x2::<0x4e>(self.0, self.0),
                    })
                };
                Self(swapped, self.1)
            }

            #[inline(always)]
            #[allow(unused_variables, unused_unsafe)]
            fn transpose_segments(self, other: Self, distance: usize) -> [Self; 2] {
                let (a, b) = (self.0, other.0);
                // SAFETY: see the top of the file.
                let [a, b] = unsafe {
                    by_width!($n, [a, b],
                        [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)],
                        match distance {
                            1 => [
                                _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b),
                                _mm512_permutex2var_epi64(a, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b),
                            ],
                            _ => [_mm512_shuffle_i64x2::<0x44>(a, b), _mm512_shuffle_i64x2::<0xee>(a, b)],
                        })
                };
                [Self(a, self.1), Self(b, self.1)]
            }
        }
    };
}

/// The broadcast of a segment to itself.
#[inline(always)]
unsafe fn _mm_move_si128(segment: __m128i) -> __m128i {
    segment
}

vector! {
    /// Two words in an SSE register.
    U64x2(__m128i), 2, Simd128, "sse4.2", xmm_reg
}

vector! {
    /// Four words in an AVX2 register.
    U64x4(__m256i), 4, Avx2, "avx2", ymm_reg
}

vector! {
    /// Eight words in an AVX-512 register.
    U64x8(__m512i), 8, Avx512, "avx512bw", zmm_reg
}

impl U64x2 {
    /// SSE has no shift by a count for each lane, but here all the counts are equal.
    #[inline(always)]
    fn funnel(self, next: Self, bits: Self) -> Self {
        let rest = Self::splat(self.1, 64) - bits;
        // SAFETY: see the top of the file. A shift by 64 gives zero.
        Self(
            unsafe { _mm_or_si128(_mm_srl_epi64(self.0, bits.0), _mm_sll_epi64(next.0, rest.0)) },
            self.1,
        )
    }

    #[inline(always)]
    fn prepare_offset(token: Simd128, words: u64) -> [Self; 2] {
        [Self::splat(token, words.wrapping_neg()).barrier(); 2]
    }

    #[inline(always)]
    fn apply_offset(self, next: Self, [is_one, _]: [Self; 2]) -> Self {
        is_one.select(self.window::<8>(next), self)
    }
}

impl U64x4 {
    /// The lanes of `low` and then those of `high`.
    #[inline(always)]
    pub fn from_halves(token: Avx2, low: U64x2, high: U64x2) -> Self {
        // SAFETY: see the top of the file.
        Self(unsafe { _mm256_set_m128i(high.0, low.0) }, token)
    }

    /// In each 32-bit lane, the one of `self` that the low three bits of `indices` name.
    #[inline(always)]
    pub fn permute32(self, indices: Self) -> Self {
        // SAFETY: see the top of the file.
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, indices.0) }, self.1)
    }

    #[inline(always)]
    fn funnel(self, next: Self, bits: Self) -> Self {
        let (bits, rest) = (bits.barrier(), (Self::splat(self.1, 64) - bits).barrier());
        // SAFETY: see the top of the file. A shift by 64 gives zero.
        let parts =
            unsafe { [_mm256_srlv_epi64(self.0, bits.0), _mm256_sllv_epi64(next.0, rest.0)] };
        Self(parts[0], self.1) | Self(parts[1], self.1)
    }

    /// The lanes that are skipped, and so taken from the next vector; then the rotation that puts
    /// the mixture in order, in half-words.
    #[inline(always)]
    fn prepare_offset(token: Avx2, words: u64) -> [Self; 2] {
        let (lanes, words) = (Self::load(token, &[0, 1, 2, 3]), Self::splat(token, words));
        let low = (lanes + words).shl(1);
        let order = low | low.shl(32) | Self::splat(token, 1 << 32);
        [words.greater_lanes::<64>(lanes).barrier(), order.barrier()]
    }

    #[inline(always)]
    fn apply_offset(self, next: Self, [skipped, order]: [Self; 2]) -> Self {
        skipped.blend(next, self).permute32(order)
    }
}

impl U64x8 {
    /// The lanes of `low` and then those of `high`.
    #[inline(always)]
    pub fn from_halves(token: Avx512, low: U64x4, high: U64x4) -> Self {
        // SAFETY: see the top of the file.
        Self(unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0) }, token)
    }

    /// Each byte times the matrix of bits in the same word of `matrices`.
    #[inline(always)]
    pub fn affine(self, matrices: Self) -> Self {
        // SAFETY: see the top of the file.
        Self(unsafe { _mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrices.0) }, self.1)
    }

    #[inline(always)]
    fn funnel(self, next: Self, bits: Self) -> Self {
        // SAFETY: see the top of the file.
        Self(unsafe { _mm512_shrdv_epi64(self.0, next.0, bits.0) }, self.1)
    }

    /// The lane of `self` ‖ `next` that each lane takes.
    #[inline(always)]
    fn prepare_offset(token: Avx512, words: u64) -> [Self; 2] {
        [(Self::load(token, &[0, 1, 2, 3, 4, 5, 6, 7]) + Self::splat(token, words)).barrier(); 2]
    }

    #[inline(always)]
    fn apply_offset(self, next: Self, [order, _]: [Self; 2]) -> Self {
        // SAFETY: see the top of the file.
        Self(unsafe { _mm512_permutex2var_epi64(self.0, order.0, next.0) }, self.1)
    }
}

simd_tokens! {
    Adx: U64x1, Words2;
    Simd128: U64x2, U64x2;
    Clmul: U64x2, U64x2;
    Avx2: U64x4, U64x4;
    Vpclmul: U64x4, U64x4;
    Avx512: U64x8, U64x8;
    Avx512Xmm: U64x2, U64x2;
}

macro_rules! carryless {
    ($($token:ident: $vector:ident, $product:ident;)*) => {$(
        impl Carryless for $token {
            type Vector = $vector;

            #[inline(always)]
            fn product<const WORDS: i32>(self, a: $vector, b: $vector) -> $vector {
                // SAFETY: see the top of the file.
                $vector(unsafe { $product::<WORDS>(a.0, b.0) }, a.1)
            }
        }
    )*};
}

carryless! {
    Clmul: U64x2, _mm_clmulepi64_si128;
    Avx2: U64x2, _mm_clmulepi64_si128;
    Vpclmul: U64x4, _mm256_clmulepi64_epi128;
    Avx512: U64x8, _mm512_clmulepi64_epi128;
}

macro_rules! madd52 {
    ($($token:ident: $vector:ident, $low:ident, $high:ident;)*) => {$(
        impl Madd52<$vector> for $token {
            #[inline(always)]
            fn add_low52(self, sum: $vector, a: $vector, b: $vector) -> $vector {
                // SAFETY: see the top of the file.
                $vector(unsafe { $low(sum.0, a.0, b.0) }, sum.1)
            }

            #[inline(always)]
            fn add_high52(self, sum: $vector, a: $vector, b: $vector) -> $vector {
                // SAFETY: see the top of the file.
                $vector(unsafe { $high(sum.0, a.0, b.0) }, sum.1)
            }
        }
    )*};
}

madd52! {
    Avx512Xmm: U64x2, _mm_madd52lo_epu64, _mm_madd52hi_epu64;
    Avx512: U64x4, _mm256_madd52lo_epu64, _mm256_madd52hi_epu64;
    Avx512: U64x8, _mm512_madd52lo_epu64, _mm512_madd52hi_epu64;
}
