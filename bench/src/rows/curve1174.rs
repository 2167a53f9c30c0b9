//! Rows for Elligator 1 on Curve1174.

use gavial_curves::curve1174::{Point, Representative, decode_to_affine_batch, hazmat};
use gavial_harness::{COUNT, Work, inputs};

use super::groups::against;
use super::{Report, Row};
use crate::contest::Contest;
use crate::side::Peer;

fn representatives() -> Vec<Representative> {
    inputs("points").into_iter().map(Representative::from_bytes).collect()
}

/// Decodes `count` representatives in each call.
fn decode(count: usize) -> impl FnMut(usize, &mut Vec<u8>) {
    let representatives = representatives();
    move |i, out| {
        for (x, y) in decode_to_affine_batch(&representatives[i * count % COUNT..][..count]) {
            out.extend([x, y].as_flattened());
        }
    }
}

fn encode() -> impl FnMut(usize, &mut Vec<u8>) {
    let points = decode_to_affine_batch(&representatives());
    move |i, out| {
        let point = Point::from_affine(&points[i].0, &points[i].1).expect("a point");
        out.extend(hazmat::encode(&point, i as u8).expect("an image of the map").as_bytes());
    }
}

pub const ROWS: &[Row] = &[
    Row {
        name: "curve1174-decode",
        work: "representative to affine point",
        peer: "Monocypher's Elligator 2",
        contests: || vec![against("elligator2-decode", decode(1)).with_different_results()],
    },
    Row {
        name: "curve1174-encode",
        work: "affine point to representative",
        peer: "Monocypher's inverse map",
        contests: || vec![against("elligator2-encode", encode()).with_different_results()],
    },
    Row {
        name: "curve1174-decode-batch",
        work: "1,024 representatives, each",
        peer: "Monocypher's Elligator 2",
        contests: || {
            vec![
                against("elligator2-decode-batch", decode(COUNT))
                    .with_different_results()
                    .per_item(COUNT),
            ]
        },
    },
];

pub const REPORTS: &[Report] = &[Report { name: "curve1174-gmp", text: beside_gmp }];

fn beside_gmp() -> String {
    let mut text =
        String::from("| cycles | Gavial | GMP, in variable time | ratio |\n|---|--:|--:|--:|");
    for (name, ours) in [("map", Work::new(decode(1))), ("inverse", Work::new(encode()))] {
        let [ours, gmp] = Contest::new(ours, Peer::new("gmp", name)).run_in_cycles();
        text += &format!("\n| {name} | {ours:.0} | {gmp:.0} | {:.1} |", gmp / ours);
    }
    text
}
