//! Carry-less products on one, two or four lanes of 128 bits.

use core::arch::x86_64::*;

use gavial_base::cpu::{Avx512, Pclmul, Vpclmul};
use gavial_base::lanes::{U64x2, U64x4, U64x8, Vector};

use crate::gls254::Carryless;

macro_rules! carryless {
    (
        $token:ident, $vector:ident: $product:ident $up:ident $down:ident $align:ident $equal:ident
        $(, |$a:ident, $distance:pat_param| $exchange:expr)?
    ) => {
        impl Carryless for $token {
            type Vector = $vector;

            #[inline(always)]
            #[allow(clippy::useless_conversion)]
            fn words_token(self) -> <$vector as Vector>::Token {
                self.into()
            }

            #[inline(always)]
            fn kernel<R>(self, work: impl FnOnce() -> R) -> R {
                gavial_base::with_features! { $token,
                    #[inline(never)]
                    fn run<R>(work: impl FnOnce() -> R) -> R {
                        work()
                    }
                }
                // SAFETY: the token proves the features.
                unsafe { run(work) }
            }

            #[inline(always)]
            fn product<const WORDS: i32>(self, a: $vector, b: $vector) -> $vector {
                // SAFETY: the token proves the instruction.
                $vector::from_raw(a.token(), unsafe { $product::<WORDS>(a.raw(), b.raw()) })
            }

            $(
                #[inline(always)]
                fn exchange(a: $vector, $distance: usize) -> $vector {
                    let $a = a.raw();
                    // SAFETY: the vector proves the instruction.
                    $vector::from_raw(a.token(), unsafe { $exchange })
                }
            )?

            #[inline(always)]
            fn up(a: $vector) -> $vector {
                // SAFETY: the vector proves the instruction.
                $vector::from_raw(a.token(), unsafe { $up::<8>(a.raw()) })
            }

            #[inline(always)]
            fn down(a: $vector) -> $vector {
                // SAFETY: the vector proves the instruction.
                $vector::from_raw(a.token(), unsafe { $down::<8>(a.raw()) })
            }

            #[inline(always)]
            fn turn(a: $vector) -> $vector {
                // SAFETY: the token of these vectors proves the instruction.
                $vector::from_raw(a.token(), unsafe { $align::<15>(a.raw(), a.raw()) })
            }

            #[inline(always)]
            fn bytes_with(a: $vector, bits: $vector) -> $vector {
                // SAFETY: the token of these vectors proves the instructions.
                let mask = unsafe { $equal((a & bits).raw(), bits.raw()) };
                $vector::from_raw(a.token(), mask).barrier()
            }
        }
    };
}

carryless!(Pclmul, U64x2:
    _mm_clmulepi64_si128 _mm_bslli_si128 _mm_bsrli_si128 _mm_alignr_epi8 _mm_cmpeq_epi8);
carryless!(Vpclmul, U64x4:
    _mm256_clmulepi64_epi128 _mm256_bslli_epi128 _mm256_bsrli_epi128 _mm256_alignr_epi8
    _mm256_cmpeq_epi8,
    |a, _| _mm256_permute4x64_epi64::<0x4e>(a));
carryless!(Avx512, U64x8:
    _mm512_clmulepi64_epi128 _mm512_bslli_epi128 _mm512_bsrli_epi128 _mm512_alignr_epi8 equal_bytes,
    |a, distance| if distance == 1 { _mm512_permutex_epi64::<0x4e>(a) } else { _mm512_shuffle_i64x2::<0x4e>(a, a) });

#[inline]
#[target_feature(enable = "avx512bw")]
fn equal_bytes(a: __m512i, b: __m512i) -> __m512i {
    _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b))
}
