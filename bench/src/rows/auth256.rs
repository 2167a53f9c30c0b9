//! Rows for `gavial-auth256`.

use gavial_auth256::Key;
use gavial_auth256::one_time::{HashKey, Pad};
use gavial_base::cpu::Cpu;
use gavial_harness::{Rng, Work, inputs};

use super::{Report, Row};
use crate::contest::{Contest, median_cycles};
use crate::side::Peer;

pub const ROWS: &[Row] = &[Row {
    name: "auth256",
    work: "a tag for 1 MiB, b = 256, key already expanded",
    peer: "polyval",
    contests: || {
        let len = 1 << 20;
        vec![Contest::new(keyed::<256>(len), peer("polyval", len)).with_different_results()]
    },
}];

pub const REPORTS: &[Report] = &[Report { name: SIZES, text: sizes }];

const SIZES: &str = "auth256-sizes";

/// The same four messages as the peers'.
fn messages(len: usize) -> [Vec<u8>; 4] {
    let mut rng = Rng::new("messages");
    [(); 4].map(|()| rng.vec(len))
}

fn peer(hash: &str, len: usize) -> Peer {
    Peer::new("auth256", &format!("{hash} {len}"))
}

fn keyed<const B: usize>(len: usize) -> Work {
    let (key, messages) = (Key::<B>::from_bytes(&inputs("keys")[0]), messages(len));
    Work::new(move |i, out| out.extend(key.tag(&messages[i % 4]).as_bytes()))
}

fn one_time(b: usize, len: usize) -> Work {
    let key = HashKey::generate(b, len).expect("a key");
    let (pads, messages) = (inputs("pads"), messages(len));
    Work::new(move |i, out| {
        let tag = key.tag(Pad::from_bytes(&pads[i]), &messages[i % 4]);
        out.extend(tag.expect("a key that is long enough").as_bytes());
    })
}

/// Cycles per byte by message size, with and without AVX-512.
fn sizes() -> String {
    let backend = Cpu::get().name();
    let mut text = format!(
        "| cycles per byte, `{backend}` | pads, b = 1 | pads, b = 256 | `PacketKey` | `FileKey` \
         | polyval | poly1305 |\n|---|--:|--:|--:|--:|--:|--:|\n"
    );
    for (name, len) in [
        ("64 bytes", 64),
        ("1,500 bytes", 1500),
        ("64 KiB", 64 << 10),
        ("1 MiB", 1 << 20),
        ("16 MiB", 16 << 20),
    ] {
        let counts = median_cycles([
            &mut one_time(1, len),
            &mut one_time(256, len),
            &mut keyed::<1>(len),
            &mut keyed::<256>(len),
            &mut peer("polyval", len),
            &mut peer("poly1305", len),
        ]);
        let cells = counts.map(|count| format!("{:.2}", count / len as f64));
        text += &format!("| {name} | {} |\n", cells.join(" | "));
    }
    text + &super::without_avx512(SIZES)
}
