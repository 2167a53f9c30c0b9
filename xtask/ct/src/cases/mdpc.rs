//! Cases for the QC-MDPC codes of `gavial-codes`.

use std::hint::black_box;

use gavial_codes::bike::{self, Bike51L1, Bike51L3, Bike51L5, Ciphertext, ParameterSet, SecretKey};
use gavial_codes::qcbits;

use super::{Case, Secrets};

/// In a hidden suite the ciphertext is secret too, and then any bytes may arrive.
fn exchange<P: ParameterSet>(secrets: &mut Secrets) {
    let (public, secret) = bike::from_seed::<P>(&secrets.bytes());
    black_box(public.encapsulate_with_seed(&secrets.bytes()));
    let loaded = SecretKey::<P>::from_bytes(secret.as_bytes()).expect("a key");
    let ciphertext = Ciphertext::from_bytes(&secrets.vec(P::CIPHERTEXT_LEN)).expect("the length");
    black_box(loaded.decapsulate(&ciphertext));
}

fn encrypt(set: qcbits::ParameterSet, secrets: &mut Secrets) {
    let (public, secret) = qcbits::from_seed(set, &secrets.bytes());
    let secret = qcbits::SecretKey::from_bytes(set, secret.as_bytes()).expect("a key");
    let mut ciphertext = public.encrypt_with_seed(&secrets.vec(59), &secrets.bytes());
    black_box(secret.decrypt(&ciphertext)).ok();
    ciphertext[16] ^= 1;
    black_box(secret.decrypt(&ciphertext)).ok();
}

pub const CASES: &[Case] = &[
    Case::new("bike level 1", exchange::<Bike51L1>).traced_on(&["vpclmul", "avx512"]),
    Case::new("bike levels 3 and 5", |secrets| {
        exchange::<Bike51L3>(secrets);
        exchange::<Bike51L5>(secrets);
    })
    .traced_on(&[]),
    Case::new("qcbits", |secrets| encrypt(qcbits::ParameterSet::QcBits80, secrets)),
];

pub const SWEEP: &[Case] =
    &[Case::new("qcbits 128", |secrets| encrypt(qcbits::ParameterSet::QcBits128, secrets))];
