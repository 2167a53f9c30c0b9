//! The memory of a batch.

use std::ops::{Deref, DerefMut};

/// The unused bytes in front. A large allocation starts just past a page's edge, and on a Zen 3
/// the kernel reads a file five times slower to the first 31 bytes past one.
const LEAD: usize = 64;

/// Up to `CAPACITY` bytes, which are wiped on drop. It only ever grows, so that reuse costs nothing.
#[derive(Default)]
pub(crate) struct Buffer<const CAPACITY: usize>(Vec<u8>);

impl<const CAPACITY: usize> Buffer<CAPACITY> {
    /// Adds zeros until there are at least `len` bytes.
    pub(crate) fn grow_to(&mut self, len: usize) {
        if self.len() < len {
            // With all its capacity at once, the buffer never moves and leaves plaintext behind.
            self.0.reserve_exact(LEAD + CAPACITY - self.0.len());
            self.0.resize(LEAD + len, 0);
        }
    }
}

impl<const CAPACITY: usize> Deref for Buffer<CAPACITY> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.get(LEAD..).unwrap_or_default()
    }
}

impl<const CAPACITY: usize> DerefMut for Buffer<CAPACITY> {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.0.get_mut(LEAD..).unwrap_or_default()
    }
}

impl<const CAPACITY: usize> Drop for Buffer<CAPACITY> {
    fn drop(&mut self) {
        gavial_base::wipe(&mut self.0);
    }
}
