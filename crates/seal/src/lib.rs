//! Encrypted files that cannot be told from random bytes.
//!
//! A sealed file has no magic number, no version and no length field. It opens with the secret key
//! of any one of up to 1,024 recipients, or with a passphrase.
//!
//! ```
//! use gavial_kem::{SecretKey, Suite};
//!
//! let key = SecretKey::generate(Suite::default())?;
//! let sealed = gavial_seal::seal(&[key.public_key().clone()], b"the plans")?;
//! assert_eq!(gavial_seal::open(&[key], &sealed)?, b"the plans");
//! # Ok::<(), gavial_seal::Error>(())
//! ```
//!
//! [`Sealer`] and [`Opener`] add passphrases, [`Padding`], and streams of any length:
//!
//! ```
//! use std::io::{Read, Write};
//! use gavial_seal::{Opener, Padding, Sealer};
//! # let key = gavial_kem::SecretKey::generate(Default::default())?;
//!
//! let sealer = Sealer::new(&[key.public_key().clone()])?.padding(Padding::Exact(4096));
//! let mut writer = sealer.writer(Vec::new())?;
//! writer.write_all(b"the plans")?;
//! let sealed = writer.finish()?;
//! assert_eq!(sealed.len(), 4096);
//!
//! let mut text = String::new();
//! Opener::new(&[key])?.reader(&sealed[..])?.read_to_string(&mut text)?;
//! assert_eq!(text, "the plans");
//! # Ok::<(), gavial_seal::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | write text, for a mail or a chat | [`Sealer::armor`]; opening needs no option |
//! | use SSH keys, age keys, or keys under a passphrase | [`Recipient`], [`Identity`] |
//! | prove who sealed a file | [`Sealer::sign`], [`Opener::senders`] |
//! | read a part of a file | `Seek` on a [`Reader`] |
//! | change who can open a file | [`Resealer`] |
//!
//! Only a signed file proves who sealed it, and a file's length shows roughly how much it holds.

mod armor;
mod backend;
mod body;
mod buffer;
mod error;
mod header;
mod keyring;
mod keys;
mod opener;
mod padding;
mod passphrase;
mod pipeline;
mod reader;
mod rekey;
mod rules;
mod sealer;
mod search;
mod shuffle;
mod signature;
mod source;
mod writer;

use gavial_kem::{PublicKey, SecretKey};

pub use armor::TextFault;
pub use error::Error;
pub use keys::{Identity, KeyError, Recipient, Signer};
pub use opener::Opener;
pub use padding::Padding;
pub use passphrase::Passphrase;
pub use reader::Reader;
pub use rekey::Resealer;
pub use sealer::Sealer;
pub use writer::Writer;

/// What only Gavial's own front ends may use. It can change in any release.
#[doc(hidden)]
pub mod internal {
    /// For the constant-time check.
    pub use crate::backend::sha256_pair;
    pub use crate::keys::file::{Key, KeyParser};
    pub use crate::keys::holds_secret_key;
}

/// The most recipients that a file can have.
pub const MAX_RECIPIENTS: usize = 1024;

/// Seals `data` so that each of the recipients can open it, with the default padding.
///
/// # Errors
///
/// Those of [`Sealer::new`] and [`Sealer::seal`].
pub fn seal(recipients: &[PublicKey], data: &[u8]) -> Result<Vec<u8>, Error> {
    Sealer::new(recipients)?.seal(data)
}

/// Opens a file that was sealed to any of the keys.
///
/// # Errors
///
/// Those of [`Opener::new`] and [`Opener::open`].
pub fn open(keys: &[SecretKey], sealed: &[u8]) -> Result<Vec<u8>, Error> {
    Opener::new(keys)?.open(sealed)
}
