//! The cipher on x86-64's vectors.

pub(crate) mod avx2;
pub(crate) mod avx512;
mod chacha20;
#[cfg(test)]
mod tests;

/// The bits that Poly1305 keeps of the first half of its key.
const CLAMP: u128 = 0x0fff_fffc_0fff_fffc_0fff_fffc_0fff_ffff;

/// Poly1305's last block: the lengths of the associated data, which is empty, and of the text.
fn lengths(text_len: usize) -> [u8; 16] {
    ((text_len as u128) << 64).to_le_bytes()
}

/// Up to sixteen bytes, and zeros up to a block of Poly1305.
fn padded(bytes: &[u8]) -> [u8; 16] {
    let mut block = [0; 16];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

#[inline(never)]
fn xor(bytes: &mut [u8], stream: &[u8]) {
    bytes.iter_mut().zip(stream).for_each(|(byte, mask)| *byte ^= mask);
}
