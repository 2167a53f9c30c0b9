//! Cases for the Goppa codes of `gavial-codes`.
//!
//! Any bytes serve as a McEliece secret key. The `vpclmul` level runs the AVX2 code, which Valgrind
//! sees, so the long cases are traced on AVX-512 alone.

use std::hint::black_box;

use gavial_codes::mceliece::{self, KeyRing, ParameterSet, PreparedKey, PublicKey, SecretKey};
use gavial_codes::{cfs, mcbits};

use super::{Case, Secrets};

const SMALL: ParameterSet = ParameterSet::McEliece348864f;
/// The other field, and a t that is no power of two.
const LARGE: ParameterSet = ParameterSet::McEliece6960119f;

fn key(set: ParameterSet, secrets: &mut Secrets) -> PreparedKey {
    SecretKey::from_bytes(set, &secrets.vec(set.secret_key_len())).expect("the length").prepare()
}

fn encrypt(set: mcbits::ParameterSet, secrets: &mut Secrets) {
    let (public, secret) = mcbits::from_seed(set, &secrets.bytes());
    let mut ciphertext = public.encrypt_with_seed(&secrets.vec(59), &secrets.bytes());
    black_box(secret.decrypt(&ciphertext)).ok();
    ciphertext[16] ^= 1;
    black_box(secret.decrypt_batch(&[&ciphertext[..]; 2]));
}

fn sign(set: cfs::ParameterSet, secrets: &mut Secrets) {
    let (_, secret) = cfs::from_seed(set, &secrets.bytes());
    black_box(secret.sign_with_seed(b"a message", &secrets.bytes()));
}

pub const CASES: &[Case] = &[
    Case::new("mceliece key generation", |secrets| {
        black_box(mceliece::from_seed(SMALL, &secrets.bytes()));
    })
    .traced_on(&["avx512"]),
    Case::new("mceliece public key of a secret key", |secrets| {
        black_box(mceliece::from_seed(SMALL, &secrets.bytes()).1.public_key());
    })
    .traced_on(&[]),
    Case::new("mceliece encapsulation", |secrets| {
        for set in [SMALL, LARGE] {
            let key = PublicKey::from_bytes(set, &vec![1; set.public_key_len()]).expect("a key");
            black_box(key.encapsulate_with_seed(&secrets.bytes()));
        }
    }),
    Case::new("mceliece decapsulation", |secrets| {
        // In a hidden suite the ciphertext is secret too, where the set has no padding to check.
        black_box(key(SMALL, secrets).decapsulate(&secrets.bytes::<96>())).ok();
        black_box(key(LARGE, secrets).decapsulate(&[1; 194])).ok();
    }),
    Case::new("mceliece batch", |secrets| {
        black_box(key(SMALL, secrets).decapsulate_batch(&[[1; 96]; 128]));
    })
    .traced_on(&["avx512"]),
    Case::new("mceliece key ring", |secrets| {
        let ring = KeyRing::new(&[&key(SMALL, secrets), &key(SMALL, secrets)]).expect("two keys");
        black_box(ring.decapsulate_batch(&[&[1; 96], &[2; 96]])).ok();
    })
    .traced_on(&["avx512"]),
    Case::new("mcbits", |secrets| encrypt(mcbits::ParameterSet::ALL[0], secrets))
        .traced_on(&["avx512"]),
    Case::new("cfs", |secrets| sign(cfs::ParameterSet::M12T6, secrets)).traced_on(&["avx512"]),
];

pub const SWEEP: &[Case] = &[
    Case::new("mceliece sets", |secrets| {
        for &set in ParameterSet::ALL {
            let (public, secret) = mceliece::from_seed(set, &secrets.bytes());
            let (ciphertext, _) = black_box(public.encapsulate_with_seed(&secrets.bytes()));
            let key = secret.prepare();
            black_box(key.decapsulate(&ciphertext)).ok();
            black_box(key.decapsulate_batch(&[&ciphertext[..]; 128]));
        }
    })
    .tainted_once(),
    Case::new("mcbits sets", |secrets| {
        mcbits::ParameterSet::ALL.iter().for_each(|&set| encrypt(set, secrets));
    })
    .tainted_once(),
    Case::new("cfs at full size", |secrets| sign(cfs::ParameterSet::M20T8, secrets)).tainted_once(),
];
