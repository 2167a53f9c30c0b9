//! The body's chunks, and the batches in which they are sealed and opened.
//!
//! A chunk is a four-byte count, a block of that many bytes, zeros, and a tag. All chunks have one
//! length but the last, which takes the rest of the file. A block is data, which in a signed file
//! has the signer and a signature before it.

use std::ops::Range;

use gavial_aead::{self as aead, TAG_LEN};
use gavial_base::{Secret, taint};

use crate::Signer;
use crate::buffer::Buffer;
use crate::signature::{self, Signatures};

const COUNT_LEN: usize = 4;
/// The bit of the count that marks a signed file.
const SIGNED: u32 = 1 << 31;
/// The longest block.
const BLOCK_LEN: usize = 1 << 16;
/// What a chunk adds to its block, and so the length of the shortest one.
pub(crate) const OVERHEAD: usize = COUNT_LEN + TAG_LEN;
/// The length of every chunk but the last.
pub(crate) const CHUNK_LEN: usize = BLOCK_LEN + OVERHEAD;

/// The chunks in a batch: enough to be worth a hand-over, and few enough to stay in the cache.
pub(crate) const BATCH_CHUNKS: usize = 4;
/// The length of a full batch. One that ends the file can be up to 19 bytes longer.
pub(crate) const BATCH_LEN: usize = BATCH_CHUNKS * CHUNK_LEN;

/// Where a chunk has its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Unsigned,
    Signed,
}

impl Layout {
    /// The bytes of a block before its data.
    const fn prefix_len(self) -> usize {
        match self {
            Self::Unsigned => 0,
            Self::Signed => signature::PREFIX_LEN,
        }
    }

    /// The data in a full chunk.
    pub(crate) const fn data_len(self) -> usize {
        BLOCK_LEN - self.prefix_len()
    }

    /// The chunk that holds the data at `position`, and how much of its data comes before.
    pub(crate) fn split(self, position: u64) -> (u64, usize) {
        let chunk = position / self.data_len() as u64;
        (chunk, (position - chunk * self.data_len() as u64) as usize)
    }

    /// The place in a batch for the rest of the chunk that follows `filled` bytes of data.
    pub(crate) fn room_after(self, filled: usize) -> Range<usize> {
        let (chunk, before) = self.split(filled as u64);
        let start = chunk as usize * CHUNK_LEN + COUNT_LEN;
        start + self.prefix_len() + before..start + BLOCK_LEN
    }

    /// The length of the shortest body for `data_len` bytes of data.
    pub(crate) fn shortest_len(self, data_len: u64) -> u64 {
        let (full, rest) = self.split(data_len);
        // Signed data ends in a block that is not full.
        let chunks = full + u64::from(rest > 0 || full == 0 || self == Self::Signed);
        data_len.saturating_add(chunks * (OVERHEAD + self.prefix_len()) as u64)
    }
}

/// What the work on a body needs.
pub(crate) struct BodyKeys {
    pub(crate) cipher: Secret<32>,
    pub(crate) signatures: Signatures,
}

/// A chunk that has passed every check that it can pass alone.
#[derive(Clone)]
pub(crate) struct Chunk {
    pub(crate) layout: Layout,
    /// `None` in an unsigned file, and in the padding of a signed one.
    pub(crate) signer: Option<Signer>,
    /// The place of its data in the batch.
    pub(crate) data: Range<usize>,
}

/// Why a chunk has not.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Tag,
    Framing,
    Signature,
}

/// Consecutive chunks in one buffer, which is wiped on drop.
#[derive(Default)]
pub(crate) struct Batch {
    /// The batch is its first `len` bytes.
    buffer: Buffer<{ BATCH_LEN + OVERHEAD }>,
    pub(crate) len: usize,
    /// The number of the first chunk in the file.
    pub(crate) first_chunk: u64,
    /// Whether the last chunk is the file's last.
    pub(crate) ends_file: bool,
    /// The places of the blocks with a signature, which are those of the first chunks.
    signed_blocks: Vec<Range<usize>>,
    /// After [`Batch::open`], the chunks up to the first that failed.
    pub(crate) opened: Vec<Result<Chunk, Fault>>,
}

impl Batch {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// Part of the buffer, for writing. What it holds is left over from earlier use.
    pub(crate) fn room(&mut self, range: Range<usize>) -> &mut [u8] {
        self.buffer.grow_to(range.end);
        &mut self.buffer[range]
    }

    pub(crate) fn chunks(&self) -> usize {
        (1..=BATCH_CHUNKS)
            .take_while(|count| (count - 1) * CHUNK_LEN + OVERHEAD <= self.len)
            .count()
    }

    /// Where chunk `i` of the batch lies.
    fn chunk(&self, i: usize) -> Range<usize> {
        i * CHUNK_LEN..if i + 1 == self.chunks() { self.len } else { (i + 1) * CHUNK_LEN }
    }

    /// Writes the counts and the zeros around the data, which is in its places.
    ///
    /// `unframed` is its length, and becomes `None` with the first block that is not full.
    pub(crate) fn frame(&mut self, layout: Layout, unframed: &mut Option<usize>) {
        self.signed_blocks.clear();
        for i in 0..self.chunks() {
            let count = unframed.map_or(0, |len| BLOCK_LEN.min(layout.prefix_len() + len));
            *unframed = unframed.and_then(|len| len.checked_sub(layout.data_len()));
            let flag = if layout == Layout::Signed { SIGNED } else { 0 };
            let chunk = self.room(self.chunk(i));
            chunk[..COUNT_LEN].copy_from_slice(&(count as u32 | flag).to_le_bytes());
            chunk[COUNT_LEN + count..].fill(0);
            if flag != 0 && count > 0 {
                let start = i * CHUNK_LEN + COUNT_LEN;
                self.signed_blocks.push(start..start + count);
            }
        }
    }

    /// The layout of the decrypted chunk `i`, and where its block lies.
    fn unframe(&self, i: usize) -> Option<(Layout, Range<usize>)> {
        let chunk = self.chunk(i);
        let (count, rest) = self.buffer[chunk.start..chunk.end - TAG_LEN].split_first_chunk()?;
        // The length of the data, like the data, now goes to the caller.
        let count = taint::decision(u32::from_le_bytes(*count).into()) as u32;
        let layout = if count & SIGNED == 0 { Layout::Unsigned } else { Layout::Signed };
        let count = (count & !SIGNED) as usize;
        let fits = count == 0 || (layout.prefix_len()..=BLOCK_LEN).contains(&count);
        let padding = rest.get(count..).filter(|_| fits)?;
        // Every honest writer's padding is zero.
        let clean = taint::decision(padding.iter().fold(0, |sum, byte| sum | byte).into()) == 0;
        clean.then(|| (layout, chunk.start + COUNT_LEN..chunk.start + COUNT_LEN + count))
    }

    pub(crate) fn seal(&mut self, keys: &BodyKeys) {
        keys.signatures.sign(self.first_chunk, &mut self.buffer, &self.signed_blocks);
        for i in 0..self.chunks() {
            aead::seal(keys.cipher.as_bytes(), self.nonce(i), self.room(self.chunk(i)));
        }
    }

    pub(crate) fn open(&mut self, keys: &BodyKeys) {
        self.opened.clear();
        self.signed_blocks.clear();
        // A body that is too short for a chunk fails as one.
        for i in 0..self.chunks().max(1) {
            let chunk = self.open_chunk(i, &keys.cipher);
            self.opened.push(chunk);
            if self.opened[i].is_err() {
                break;
            }
        }
        let blocks = &self.signed_blocks;
        let signers = keys.signatures.verify(self.first_chunk, &self.buffer, blocks);
        for (chunk, &signer) in self.opened.iter_mut().flatten().zip(&signers) {
            chunk.signer = Some(signer);
        }
        if signers.len() < blocks.len() {
            self.opened.truncate(signers.len());
            self.opened.push(Err(Fault::Signature));
        }
    }

    /// All of [`Batch::open`] for one chunk, but for its signature.
    fn open_chunk(&mut self, i: usize, key: &Secret<32>) -> Result<Chunk, Fault> {
        if i == self.chunks()
            || !aead::open(key.as_bytes(), self.nonce(i), self.room(self.chunk(i)))
        {
            return Err(Fault::Tag);
        }
        let (layout, mut data) = self.unframe(i).ok_or(Fault::Framing)?;
        if layout == Layout::Signed && !data.is_empty() {
            // No signed block may follow a chunk that has none.
            if self.signed_blocks.len() < i {
                return Err(Fault::Signature);
            }
            self.signed_blocks.push(data.clone());
            data.start += layout.prefix_len();
        }
        Ok(Chunk { layout, signer: None, data })
    }

    fn nonce(&self, i: usize) -> [u8; 12] {
        let mut nonce = [0; 12];
        nonce[..8].copy_from_slice(&(self.first_chunk + i as u64).to_le_bytes());
        nonce[11] = u8::from(self.ends_file && i + 1 == self.chunks());
        nonce
    }
}
