//! The interface, on either side of the lengths at which it changes its method.

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use gavial_aead::{TAG_LEN, open, seal};
use gavial_testkit::Rng;

#[test]
fn messages_seal_as_the_standard_says_and_damage_shows() {
    let mut rng = Rng::new("cipher");
    for length in (0..100).chain(2000..2100).chain(4050..4150).chain([65_540]) {
        let (key, nonce, plain) = (rng.bytes(), rng.bytes(), rng.vec(length));
        let mut message = [&plain[..], &[0; TAG_LEN]].concat();
        seal(&key, nonce, &mut message);
        let expected = ChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), &plain[..]);
        assert_eq!(message, expected.unwrap());

        let mut damaged = message.clone();
        damaged[rng.below(message.len())] ^= 1 << rng.below(8);
        assert!(!open(&key, nonce, &mut damaged));
        assert!(!open(&key, nonce, &mut message.clone()[..length]));
        assert!(open(&key, nonce, &mut message) && message[..length] == plain);
    }
}
