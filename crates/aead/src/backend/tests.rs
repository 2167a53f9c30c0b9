//! The back ends against two other implementations, and Poly1305 against big integers.

extern crate std;

use std::boxed::Box;
use std::vec::Vec;

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
use gavial_base::cpu::{Avx2, Avx512, Cpu, Token};
use gavial_testkit::Rng;
use num_bigint::BigUint;
use ring::aead::{Aad, Nonce};

use super::avx512::PASS;
use super::{avx2, avx512};
use crate::TAG_LEN;

type Seal = Box<dyn Fn(&[u8; 32], &[u8; 12], &mut [u8]) -> [u8; TAG_LEN]>;
type Open = Box<dyn Fn(&[u8; 32], &[u8; 12], &mut [u8], &[u8; TAG_LEN]) -> bool>;
type Mac = Box<dyn Fn(&[u8; 32], [&[u8]; 2]) -> [u8; TAG_LEN]>;

struct Backend {
    seal: Seal,
    open: Open,
    /// Whether a refused text is wiped. If not, it is left as it was.
    wipes: bool,
    /// Poly1305 of a message in two pieces.
    mac: Mac,
}

/// The back ends of this processor.
fn backends() -> Vec<Backend> {
    let narrow = token::<Avx2>().map(|token| Backend {
        seal: Box::new(move |key, nonce, text| avx2::seal(token, key, nonce, text)),
        open: Box::new(move |key, nonce, text, tag| avx2::open(token, key, nonce, text, tag)),
        wipes: true,
        mac: Box::new(|key, pieces| {
            let mut poly = avx2::poly1305::Poly1305::new(key);
            pieces.into_iter().for_each(|piece| poly.absorb_padded(piece));
            poly.finish()
        }),
    });
    let wide = token::<Avx512>().map(|token| Backend {
        seal: Box::new(move |key, nonce, text| avx512::seal(token, key, nonce, text)),
        open: Box::new(move |key, nonce, text, tag| avx512::open(token, key, nonce, text, tag)),
        wipes: false,
        mac: Box::new(move |key, pieces| {
            let mut poly = avx512::poly1305::Poly1305::new(key);
            pieces.into_iter().for_each(|piece| poly.absorb_padded(token, piece));
            poly.finish()
        }),
    });
    narrow.into_iter().chain(wide).collect()
}

fn token<T: Token>() -> Option<T> {
    Cpu::levels().find_map(Cpu::token).or_else(|| {
        std::eprintln!("not tested: this processor lacks {}", T::NAME);
        None
    })
}

#[test]
fn two_others_agree_at_every_length_and_alignment() {
    backends().iter().for_each(compare);
}

fn compare(Backend { seal, open, wipes, .. }: &Backend) {
    let mut rng = Rng::new("aead");
    let every_length = (0..4 * PASS + 70).map(|length| (length, length / 3 % 64));
    let every_alignment = (0..64).flat_map(|offset| [(2 * PASS + 1, offset), (65_540, offset)]);
    for (length, offset) in every_length.chain(every_alignment) {
        let (key, nonce, plain) =
            (rng.edge_bytes(), rng.edge_bytes(), rng.vec(offset + length + 64));
        let (mut ours, mut first, mut second) = (plain.clone(), plain.clone(), plain.clone());
        let text = offset..offset + length;
        let tag = seal(&key, &nonce, &mut ours[text.clone()]);

        let (cipher, once) = (crate::cipher(&key), Nonce::assume_unique_for_key(nonce));
        let theirs =
            cipher.seal_in_place_separate_tag(once, Aad::empty(), &mut first[text.clone()]);
        assert!(theirs.unwrap().as_ref() == tag && first == ours, "{length}");
        let (cipher, buffer) = (ChaCha20Poly1305::new(&key.into()), &mut second[text.clone()]);
        let theirs = cipher.encrypt_inout_detached(&nonce.into(), &[], buffer.into());
        assert!(theirs.unwrap() == tag && second == ours, "{length}");

        let mut wrong = tag;
        wrong[length % TAG_LEN] ^= 1 << (length / TAG_LEN % 8);
        if *wipes {
            first[text.clone()].fill(0);
        }
        assert!(!open(&key, &nonce, &mut second[text.clone()], &wrong) && second == first);
        assert!(open(&key, &nonce, &mut ours[text], &tag) && ours == plain);
    }
}

fn modulus() -> BigUint {
    (BigUint::from(1_u8) << 130) - 5_u8
}

fn model(key: &[u8; 32], message: &[u8]) -> BigUint {
    let r =
        BigUint::from_bytes_le(&key[..16]) & BigUint::from(0x0ffffffc0ffffffc0ffffffc0fffffff_u128);
    let block = |bytes| BigUint::from_bytes_le(bytes) + (BigUint::from(1_u8) << 128);
    message.chunks(16).fold(BigUint::ZERO, |sum, bytes| (sum + block(bytes)) * &r % modulus())
}

fn check(backends: &[Backend], key: &[u8; 32], message: &[u8], cut: usize) {
    let expected =
        (model(key, message) + BigUint::from_bytes_le(&key[16..])) & BigUint::from(u128::MAX);
    for Backend { mac, .. } in backends {
        assert_eq!(BigUint::from_bytes_le(&mac(key, message.split_at(cut).into())), expected);
    }
}

#[test]
fn poly1305_carries_at_the_edges_of_its_limbs() {
    let (backends, mut rng) = (backends(), Rng::new("poly1305"));
    for round in 0..4000 {
        let key = if round % 3 == 0 { [0xff; 32] } else { rng.edge_bytes() };
        let message = if round % 5 == 0 { [0xff; 1600] } else { rng.edge_bytes() };
        let blocks = rng.below(101);
        check(&backends, &key, &message[..16 * blocks], 16 * rng.below(blocks + 1));
    }
}

/// With r = 1 the tag is the sum of the blocks, so a message can aim at any value.
#[test]
fn poly1305_reduces_sums_on_either_side_of_the_modulus() {
    let backends = backends();
    let mut key = [0; 32];
    key[0] = 1;
    for (blocks, target) in
        (1..80).flat_map(|blocks| (0..24_u8).map(move |target| (blocks, target)))
    {
        let mut message = [0xff; 16].repeat(blocks);
        // Each block adds 2¹²⁸ at least, so a few zero blocks bring the aim within reach.
        let last = loop {
            let missing = (modulus() * 2_u8 + target - 12_u8 - model(&key, &message)) % modulus();
            if missing.bits() == 129 {
                break u128::try_from(missing - (BigUint::from(1_u8) << 128)).unwrap();
            }
            message.extend([0; 16]);
        };
        message.extend(last.to_le_bytes());
        check(&backends, &key, &message, 0);
    }
}

/// The largest block times a small r ends just below or above a multiple of 2¹²⁸, and of 2¹³⁰.
#[test]
fn poly1305_finishes_sums_that_have_just_carried() {
    let (backends, mut key) = (backends(), [0; 32]);
    for r in 1..=8 {
        key[0] = r;
        check(&backends, &key, &[0xff; 16], 0);
    }
}
