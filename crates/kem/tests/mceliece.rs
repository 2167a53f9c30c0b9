//! The hidden McEliece suites, against their definition.

mod hybrid;

use gavial_codes::mceliece::{self, ParameterSet};
use gavial_kem::internal::kdf;
use gavial_kem::{PublicKey, SecretKey, Standing, Suite};
use gavial_testkit::Rng;

const SUITES: [(Suite, ParameterSet, usize); 2] = [
    (Suite::X25519McEliece460896, ParameterSet::McEliece460896, 188),
    (Suite::X25519McEliece6688128, ParameterSet::McEliece6688128, 240),
];

#[test]
fn keys_and_ciphertexts_are_built_from_their_parts_as_the_format_says() {
    let seed = [1; 32];
    for (suite, set, length) in SUITES {
        let (inner, _) =
            mceliece::from_seed(set, kdf(&["keygen/inner/", suite.name()], &[&seed]).as_bytes());
        hybrid::check_format(suite, seed, inner.as_bytes(), |random| {
            inner.encapsulate_with_random(&mut |bytes| random.fill(bytes))
        });
        assert_eq!((suite.ciphertext_len(), suite.standing()), (length, Standing::Specialist));
    }
}

#[test]
fn the_frozen_exchanges_never_change() {
    let digests = SUITES.map(|(suite, ..)| hybrid::frozen_digest(suite));
    assert_eq!(
        digests,
        [
            "bc04c3981aeba11f1a3b362d19a9628b1f7e9007a22b4f15a053cfeb0f451b0b",
            "4b66c12f7ad1fcba2949736a430231a37172f7e768011d7c1a7c50d0207c0333"
        ]
    );
}

#[test]
fn any_bytes_are_a_key_or_a_ciphertext_and_every_byte_counts() {
    let mut rng = Rng::new("hidden mceliece");
    for (suite, _, length) in SUITES {
        let stranger = PublicKey::from_bytes(suite, &rng.vec(suite.public_key_len())).unwrap();
        let key = SecretKey::from_seed(suite, &rng.bytes());
        let (ciphertext, secret) = stranger.encapsulate().unwrap();
        assert_ne!(key.decapsulate(&ciphertext).unwrap(), secret);

        let (ciphertext, secret) = key.public_key().encapsulate().unwrap();
        for i in 0..length {
            let mut altered = ciphertext.clone();
            altered[i] ^= 1 << rng.below(8);
            assert_ne!(key.decapsulate(&altered).unwrap(), secret, "{suite}, byte {i}");
        }
    }
}

/// The runs under one key are a full batch with a remainder, a short batch, and a lone job.
#[test]
fn batches_agree_with_single_calls() {
    let mut rng = Rng::new("hidden mceliece batches");
    for (suite, _, length) in SUITES {
        let keys = [(); 2].map(|()| SecretKey::from_seed(suite, &rng.bytes()));
        let runs = [(&keys[0], 260), (&keys[1], 130), (&keys[0], 1)];
        let owners = Vec::from_iter(runs.into_iter().flat_map(|(key, count)| vec![key; count]));
        let ciphertexts = Vec::from_iter(owners.iter().map(|key| match rng.below(5) {
            0 => rng.vec(length),
            _ => key.public_key().encapsulate_with_seed(&rng.bytes()).unwrap().0,
        }));
        let jobs = Vec::from_iter(owners.into_iter().zip(ciphertexts.iter().map(Vec::as_slice)));
        let singles = Vec::from_iter(jobs.iter().map(|(key, wire)| key.decapsulate(wire)));
        assert_eq!(SecretKey::decapsulate_batch(&jobs), singles, "{suite}");
    }
}

/// The mask would hide a bias from any test on the wire, so this looks under it.
#[test]
fn no_bit_of_an_unmasked_ciphertext_is_biased() {
    const SAMPLES: usize = 4096;
    let mut rng = Rng::new("unmasked mceliece");
    for (_, set, _) in SUITES {
        let (key, _) = mceliece::from_seed(set, &rng.bytes());
        let mut ones = vec![0_usize; 8 * set.ciphertext_len()];
        for _ in 0..SAMPLES {
            let (bytes, _) = key.encapsulate_with_seed(&rng.bytes());
            (0..ones.len()).for_each(|i| ones[i] += usize::from(bytes[i / 8] >> (i % 8) & 1));
        }
        // Five standard deviations.
        assert!(ones.iter().all(|count| count.abs_diff(SAMPLES / 2) < 160), "{set}");
    }
}
