//! What the processor can do, and tokens that prove it.
//!
//! A token is a zero-sized value that only [`Cpu`] hands out. Whoever holds one may run the
//! instructions that it stands for, which is the safety argument of every intrinsic in Gavial.

use core::sync::atomic::{AtomicU8, Ordering};

const PCLMUL: u8 = 1;
const ADX: u8 = 1 << 1;
const AVX2: u8 = 1 << 2;
const VPCLMUL: u8 = 1 << 3;
const AVX512: u8 = 1 << 4;

/// The values of `GAVIAL_BACKEND`. Each allows its own feature and those before it.
const LEVELS: [(&str, u8); 6] = [
    ("portable", 0),
    ("pclmul", PCLMUL),
    ("adx", ADX),
    ("avx2", AVX2),
    ("vpclmul", VPCLMUL),
    ("avx512", AVX512),
];

/// The features in use, once they are known.
static CHOSEN: AtomicU8 = AtomicU8::new(UNKNOWN);
const UNKNOWN: u8 = u8::MAX;

/// A set of instruction-set extensions, all of which this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(u8);

impl Cpu {
    /// No extension at all.
    pub const PORTABLE: Self = Self(0);

    /// What Gavial uses: all that the processor has, capped by `GAVIAL_BACKEND`.
    ///
    /// A value that names no back end selects the portable one, since whoever set it wanted less.
    #[inline]
    pub fn get() -> Self {
        let mut features = CHOSEN.load(Ordering::Relaxed);
        if features == UNKNOWN {
            features = Self::choose().0;
            CHOSEN.store(features, Ordering::Relaxed);
        }
        Self(features)
    }

    /// Makes this what [`Cpu::get`] gives, so that a fuzzer can compare back ends in one process.
    #[cfg(fuzzing)]
    pub fn force(self) {
        CHOSEN.store(self.0, Ordering::Relaxed);
    }

    #[cold]
    fn choose() -> Self {
        let all = Self(detect());
        #[cfg(feature = "std")]
        if let Some(name) = std::env::var_os("GAVIAL_BACKEND").filter(|name| !name.is_empty()) {
            return name.to_str().and_then(|name| all.capped(name)).unwrap_or(Self::PORTABLE);
        }
        all
    }

    /// The names that [`Cpu::capped`] knows, from the plainest up.
    pub fn level_names() -> impl Iterator<Item = &'static str> {
        LEVELS.iter().map(|level| level.0)
    }

    /// These features up to the named level, or `None` if there is no such level.
    pub fn capped(self, name: &str) -> Option<Self> {
        let level = LEVELS.iter().position(|level| level.0.eq_ignore_ascii_case(name.trim()))?;
        Some(self.up_to(level))
    }

    fn up_to(self, level: usize) -> Self {
        Self(self.0 & ((1 << level) - 1))
    }

    /// Every distinct level that this processor can run, the portable one first. For tests.
    pub fn levels() -> impl Iterator<Item = Self> {
        let all = Self(detect());
        (0..LEVELS.len())
            .filter(move |&i| all.0 & LEVELS[i].1 == LEVELS[i].1)
            .map(move |i| all.up_to(i))
    }

    /// The name of the highest level in the set.
    pub fn name(self) -> &'static str {
        LEVELS[(u8::BITS - self.0.leading_zeros()) as usize].0
    }
}

/// Stands for plain Rust, which every processor runs.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

macro_rules! tokens {
    ($($(#[$doc:meta])* $token:ident, $method:ident, $bit:ident;)*) => {$(
        $(#[$doc])*
        #[cfg(target_arch = "x86_64")]
        #[derive(Clone, Copy, Debug)]
        pub struct $token(());

        #[cfg(target_arch = "x86_64")]
        impl Cpu {
            #[doc = concat!("The [`", stringify!($token), "`] token, if the set has that feature.")]
            #[inline(always)]
            pub fn $method(self) -> Option<$token> {
                if self.0 & $bit != 0 { Some($token(())) } else { None }
            }
        }
    )*};
}

tokens! {
    /// Proves PCLMULQDQ and SSE up to 4.1.
    Pclmul, pclmul, PCLMUL;
    /// Proves ADX, BMI1 and BMI2.
    Adx, adx, ADX;
    /// Proves AVX2, FMA, BMI1, BMI2, POPCNT and all that [`Pclmul`] does.
    Avx2, avx2, AVX2;
    /// Proves 256-bit VPCLMULQDQ and all that [`Avx2`] does.
    Vpclmul, vpclmul, VPCLMUL;
    /// Proves AVX-512 as Ice Lake and Zen 4 have it (F, VL, BW, DQ, IFMA, VBMI, VBMI2, VNNI,
    /// VPOPCNTDQ), GFNI, and all that the other tokens do.
    Avx512, avx512, AVX512;
}

#[cfg(target_arch = "x86_64")]
macro_rules! implies {
    ($($strong:ident => $($weak:ident),*;)*) => {$($(
        impl From<$strong> for $weak {
            #[inline(always)]
            fn from(_: $strong) -> Self {
                Self(())
            }
        }
    )*)*};
}

#[cfg(target_arch = "x86_64")]
implies! {
    Avx2 => Pclmul;
    Vpclmul => Pclmul, Avx2;
    Avx512 => Pclmul, Adx, Avx2, Vpclmul;
}

/// Defines the entry point of a kernel: a safe function, compiled with the features that its first
/// argument proves, and never inlined.
///
/// All that the body calls should be `#[inline(always)]`, or it is compiled without the features.
///
/// ```
/// # #[cfg(target_arch = "x86_64")] {
/// use gavial_base::cpu::{Avx2, Cpu};
/// use gavial_base::lanes::{U64x4, Vector};
///
/// gavial_base::kernel! {
///     fn double(token: Avx2, words: &mut [u64; 4]) {
///         let v = U64x4::load(token, words);
///         (v + v).store(words);
///     }
/// }
///
/// if let Some(token) = Cpu::get().avx2() {
///     let mut words = [1, 2, 3, 4];
///     double(token, &mut words);
///     assert_eq!(words, [2, 4, 6, 8]);
/// }
/// # }
/// ```
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$meta:meta])*
        $vis:vis fn $name:ident($token:ident: $kind:ident $(, $arg:ident: $type:ty)* $(,)?)
        $(-> $output:ty)? $body:block
    )*) => {$(
        $(#[$meta])*
        #[inline]
        #[allow(unsafe_code, unused_unsafe)]
        $vis fn $name($token: $kind $(, $arg: $type)*) $(-> $output)? {
            $crate::with_features! { $kind,
                #[inline(never)]
                fn kernel($token: $kind $(, $arg: $type)*) $(-> $output)? {
                    let _: $crate::cpu::$kind = $token;
                    $body
                }
            }
            // SAFETY: the token proves that the processor has the features of `kernel`.
            unsafe { kernel($token $(, $arg)*) }
        }
    )*};
}

/// Compiles a function with the target features of the named token.
#[doc(hidden)]
#[macro_export]
macro_rules! with_features {
    (Portable, $function:item) => {
        $function
    };
    (Pclmul, $function:item) => {
        #[target_feature(enable = "pclmulqdq,sse4.1")]
        $function
    };
    (Adx, $function:item) => {
        #[target_feature(enable = "adx,bmi1,bmi2")]
        $function
    };
    (Avx2, $function:item) => {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,pclmulqdq")]
        $function
    };
    (Vpclmul, $function:item) => {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,pclmulqdq,vpclmulqdq")]
        $function
    };
    (Avx512, $function:item) => {
        #[target_feature(enable = "adx,avx2,fma,bmi1,bmi2,popcnt,pclmulqdq,vpclmulqdq,gfni")]
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512ifma")]
        #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512vnni,avx512vpopcntdq")]
        $function
    };
}

#[cfg(not(target_arch = "x86_64"))]
fn detect() -> u8 {
    0
}

/// Asks CPUID, so that detection needs no `std`.
#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe)] // CPUID is a safe intrinsic in newer compilers only.
fn detect() -> u8 {
    use core::arch::x86_64::{__cpuid_count, _xgetbv};

    fn has(register: u32, bits: &[u32]) -> bool {
        bits.iter().all(|bit| register >> bit & 1 == 1)
    }

    // SAFETY: every x86-64 processor has CPUID.
    let leaf = |number| unsafe { __cpuid_count(number, 0) };
    let basic = leaf(1).ecx;
    let (ebx, ecx) = if leaf(0).eax >= 7 { (leaf(7).ebx, leaf(7).ecx) } else { (0, 0) };
    // The register files that the operating system saves.
    // SAFETY: bit 27 says that XGETBV is enabled.
    let saved = if has(basic, &[27]) { unsafe { _xgetbv(0) as u32 } } else { 0 };

    let pclmul = has(basic, &[0, 1, 9, 19]);
    let bmi = has(ebx, &[3, 8]);
    // Valgrind runs ADX but hides it, so the constant-time check takes it as given.
    let adx = bmi && (has(ebx, &[19]) || cfg!(gavial_ct) && crate::taint::under_valgrind());
    let avx2 =
        pclmul && bmi && has(basic, &[12, 20, 23, 28]) && has(ebx, &[5]) && has(saved, &[1, 2]);
    let vpclmul = avx2 && has(ecx, &[10]);
    let avx512 = vpclmul
        && adx
        && has(basic, &[29])
        && has(ebx, &[16, 17, 21, 30, 31])
        && has(ecx, &[1, 6, 8, 11, 14])
        && has(saved, &[5, 6, 7]);

    [(pclmul, PCLMUL), (adx, ADX), (avx2, AVX2), (vpclmul, VPCLMUL), (avx512, AVX512)]
        .iter()
        .map(|&(present, bit)| if present { bit } else { 0 })
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_removes_features_and_never_adds_one() {
        let haswell = Cpu(PCLMUL | AVX2);
        assert_eq!(haswell.capped("portable"), Some(Cpu::PORTABLE));
        assert_eq!(haswell.capped("adx"), Some(Cpu(PCLMUL)));
        assert_eq!(haswell.capped(" AVX512 "), Some(haswell));
        assert_eq!(haswell.capped("neon"), None);
        assert_eq!(haswell.name(), "avx2");
        assert_eq!(Cpu::levels().next(), Some(Cpu::PORTABLE));
    }

    #[test]
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    fn detection_agrees_with_the_standard_library() {
        macro_rules! detected {
            ($($name:tt),*) => { $(std::is_x86_feature_detected!($name))&&* };
        }
        let cpu = Cpu(detect());
        assert_eq!(cpu.pclmul().is_some(), detected!("pclmulqdq", "sse4.1"));
        assert_eq!(cpu.adx().is_some(), detected!("adx", "bmi1", "bmi2"));
        assert_eq!(cpu.avx2().is_some(), detected!("avx2", "bmi1", "bmi2", "pclmulqdq"));
        assert_eq!(cpu.vpclmul().is_some(), detected!("avx2", "vpclmulqdq"));
        assert_eq!(
            cpu.avx512().is_some(),
            detected!("avx512ifma", "avx512vbmi2", "avx512vnni", "gfni")
        );
    }
}
