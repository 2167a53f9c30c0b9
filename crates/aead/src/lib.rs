//! ChaCha20-Poly1305 (RFC 8439) with no associated data, in place, the tag last.
//!
//! This crate is internal, and may change in any release. Its callers wipe the stack.
//!
//! ring does the work, except on long messages with AVX2 or AVX-512, where our own code is faster.
//!
//! ```
//! let (key, nonce) = ([7; 32], [0; 12]); // A real key is random, and never meets a nonce twice.
//! let mut message = [&b"the plans"[..], &[0; gavial_aead::TAG_LEN]].concat();
//! gavial_aead::seal(&key, nonce, &mut message);
//! assert!(gavial_aead::open(&key, nonce, &mut message));
//! assert!(message.starts_with(b"the plans"));
//! ```

#![no_std]

#[cfg(target_arch = "x86_64")]
mod backend;

use gavial_base::cpu::Cpu;
use gavial_base::{dispatch, taint};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};

/// The bytes of a tag.
pub const TAG_LEN: usize = 16;

/// Encrypts all of `message` but its last [`TAG_LEN`] bytes, and puts the tag there.
///
/// # Panics
///
/// If there is no room for the tag, or the message is longer than the cipher allows: 256 GiB.
pub fn seal(key: &[u8; 32], nonce: [u8; 12], message: &mut [u8]) {
    let (text, tag) = message.split_last_chunk_mut::<TAG_LEN>().expect("room for the tag");
    dispatch!(cpu_for(text), token: T {
        Avx512 => *tag = backend::avx512::seal(token, key, &nonce, text),
        Avx2 => *tag = backend::avx2::seal(token, key, &nonce, text),
        Portable => {
            let nonce = Nonce::assume_unique_for_key(nonce);
            let made = cipher(key).seal_in_place_separate_tag(nonce, Aad::empty(), text);
            tag.copy_from_slice(made.expect("a message below the limit").as_ref());
        },
    });
    // This is ciphertext.
    taint::public(message);
}

/// The inverse of [`seal`]. If it returns `false`, the bytes of `message` mean nothing, and hold no
/// plaintext.
#[must_use]
pub fn open(key: &[u8; 32], nonce: [u8; 12], message: &mut [u8]) -> bool {
    dispatch!(cpu_for(message), token: T {
        Avx512 => message
            .split_last_chunk_mut()
            .is_some_and(|(text, tag)| backend::avx512::open(token, key, &nonce, text, tag)),
        Avx2 => message
            .split_last_chunk_mut()
            .is_some_and(|(text, tag)| backend::avx2::open(token, key, &nonce, text, tag)),
        Portable => {
            let nonce = Nonce::assume_unique_for_key(nonce);
            cipher(key).open_in_place(nonce, Aad::empty(), message).is_ok()
        },
    })
}

/// ring takes short messages, and refuses what is too long for the block counter.
fn cpu_for(bytes: &[u8]) -> Cpu {
    let shortest = dispatch!(Cpu::get(), token: T {
        Avx512 => backend::avx512::SHORTEST,
        Avx2 => backend::avx2::SHORTEST,
        Portable => usize::MAX,
    });
    if (shortest..=u32::MAX as usize).contains(&bytes.len()) { Cpu::get() } else { Cpu::PORTABLE }
}

/// ring does not wipe its keys, so none is kept. Making one is only a copy.
fn cipher(key: &[u8; 32]) -> LessSafeKey {
    LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, key).expect("a 32-byte key"))
}
