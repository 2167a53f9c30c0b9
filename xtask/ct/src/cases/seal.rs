//! Cases for `gavial-seal`.
//!
//! ring branches on whether a tag is right. That is public, but it is decided where no mark can
//! reach it. So `public.supp` passes over that one comparison, and opening is not traced.
//! Passphrases are left out: Argon2id and bcrypt read secret addresses by design.

use std::hint::black_box;
use std::io::{Cursor, Read, Seek, SeekFrom};

use base64ct::{Base64, Encoding};
use gavial_base::taint;
use gavial_curves::ed25519::SigningKey;
use gavial_kem::{SecretKey, Suite};
use gavial_seal::{Identity, Opener, Sealer};

use super::{Case, Secrets};

/// Keys, and a file of two chunks that is sealed to all of them.
fn seal(suite: Suite, secrets: &mut Secrets) -> (Vec<SecretKey>, Vec<u8>) {
    let keys = SecretKey::from_seed_batch(suite, &[(); 3].map(|()| secrets.bytes()));
    let recipients: Vec<_> = keys.iter().map(|key| key.public_key().clone()).collect();
    let sealer = Sealer::new(&recipients).expect("keys of one suite").threads(1);
    let sealed = sealer.seal_with_seed(&secrets.vec(66_000), &secrets.bytes());
    (keys, sealed.expect("honest keys"))
}

/// An SSH key, and a file that one of Gavial's keys has signed and sealed to it.
fn sign(data_len: usize, armor: bool, secrets: &mut Secrets) -> (Identity, Vec<u8>) {
    let reader = Identity::from(&SigningKey::from_seed(&secrets.bytes()));
    let sender = Identity::from(SecretKey::from_seed(Suite::X25519, &secrets.bytes()));
    let sealer = Sealer::with_recipients(&[reader.recipient().expect("a key")]).expect("a key");
    let sealer = sealer.sign(&sender).expect("a key that signs").armor(armor).threads(1);
    let sealed = sealer.seal_with_seed(&secrets.vec(data_len), &secrets.bytes());
    (reader, sealed.expect("honest keys"))
}

/// The file that `ssh-keygen` writes for a key without a passphrase.
fn openssh_file(key: &SigningKey) -> Vec<u8> {
    let string = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let public = [string(b"ssh-ed25519"), string(key.verifying_key().as_bytes())].concat();
    let pair = string(&[&key.seed()[..], key.verifying_key().as_bytes()].concat());
    let private = [&[7; 8], &public[..], &pair, &string(b""), &[1, 2, 3, 4, 5]].concat();
    let start = [&b"openssh-key-v1\0"[..], &string(b"none"), &string(b"none"), &string(b"")];
    let bytes = [start.concat(), vec![0, 0, 0, 1], string(&public), string(&private)].concat();
    let mut digits = vec![0; Base64::encoded_len(&bytes)];
    Base64::encode(&bytes, &mut digits).expect("room for the digits");
    let lines = Vec::from_iter(digits.chunks(70)).join(&b'\n');
    let [begin, end] =
        ["BEGIN", "END"].map(|word| format!("\n-----{word} OPENSSH PRIVATE KEY-----\n"));
    [begin.into_bytes(), lines, end.into_bytes()].concat()
}

pub const CASES: &[Case] = &[
    Case::new("seal", |secrets| drop(black_box(seal(Suite::X25519, secrets)))),
    Case::new("seal cipher in lanes", |secrets| {
        let (key, mut message) = (secrets.bytes(), secrets.vec(4200));
        gavial_aead::seal(&key, [0; 12], &mut message);
        black_box(gavial_aead::open(&key, [0; 12], &mut message));
        black_box(gavial_aead::open(&key, [0; 12], &mut secrets.vec(4200)));
    })
    .traced_on(&["vpclmul", "avx512"]),
    Case::new("seal and open", |secrets| {
        let (keys, mut sealed) = seal(Suite::X25519MlKem768, secrets);
        let opener = |key| Opener::new(key).expect("a key").threads(1);
        for key in keys.chunks(1) {
            black_box(opener(key).open(&sealed)).expect("the file to open");
        }
        *sealed.last_mut().expect("a file") ^= 1;
        black_box(opener(&keys).open(&sealed)).expect_err("the damage to show");
    })
    .traced_on(&[]),
    Case::new("seal signed", |secrets| drop(black_box(sign(200, false, secrets)))),
    // Valgrind has no SHA extensions.
    Case::new("seal two hashes at once", |secrets| {
        black_box(gavial_seal::internal::sha256_pair(&secrets.vec(190), &secrets.vec(190)));
    })
    .only_traced(),
    Case::new("seal signed and open", |secrets| {
        // Nine blocks reach the table of the signer's key.
        for (data_len, armor) in [(200, true), (530_000, false)] {
            let (key, sealed) = sign(data_len, armor, secrets);
            let opener = Opener::with_identities([key]).expect("a key").threads(1);
            black_box(opener.open(&sealed)).expect("the file to open");
            let mut reader = opener.reader(Cursor::new(sealed)).expect("the file to open");
            assert_eq!(reader.seek(SeekFrom::End(-9)).is_err(), armor);
            reader.read_exact(black_box(&mut [0; 9])).expect("nine bytes");
        }
    })
    .traced_on(&[]),
    Case::new("seal age key and wrapped key", |secrets| {
        let mut age = include_bytes!("../../../../crates/seal/tests/keys/age.key").to_vec();
        let end = age.len() - 1;
        taint::secret(&mut age[end - 58..end]);
        let text = SecretKey::from_seed(Suite::X25519, &secrets.bytes()).to_text().expect("text");
        let (start, rest) = text.as_bytes().split_at(40);
        let file = [&age, start, b"\r\n  ", rest].concat();
        for key in Identity::from_file(&file).expect("two keys") {
            black_box(key.recipient()).expect("an unprotected key");
        }
    })
    .traced_on(&[]),
    // base64ct branches on whether all its digits were valid, where no mark can reach.
    Case::new("seal ssh key", |secrets| {
        let file = openssh_file(&SigningKey::from_seed(&secrets.bytes()));
        black_box(Identity::from_file(&file)).expect("our own key");
    })
    .only_traced(),
];
