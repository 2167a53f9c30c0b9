//! Rows for Elligator Squared on GLS254.

use gavial_curves::gls254::{self, HiddenKeyPair, HiddenPoint, Point, Scalar};
use gavial_curves::internal::{Gls254Operation as Operation, gls254_chain};
use gavial_harness::{Work, inputs};

use super::groups::against;
use super::{Report, Row};
use crate::contest::median_cycles;

fn points() -> Vec<Point> {
    inputs("points").iter().map(|k| Point::mul_base(&Scalar::reduce(k))).collect()
}

pub const ROWS: &[Row] = &[
    Row {
        name: "gls254-hide",
        work: "a compressed point to 64 uniform bytes, in constant time",
        peer: "secp256k1 ElligatorSwift",
        contests: || {
            let (points, seeds) = (Point::to_bytes_batch(&points()), inputs("keys"));
            let contest = against("ellswift-encode", move |i, out| {
                let hidden =
                    Point::from_bytes(&points[i]).and_then(|point| point.hide_with_seed(&seeds[i]));
                out.extend(hidden.expect("a point").as_bytes());
            });
            vec![contest.with_different_results()]
        },
    },
    Row {
        name: "gls254-shared",
        work: "one shared secret",
        peer: "crrl",
        contests: || {
            let (peers, keys) = (Point::to_bytes_batch(&points()), inputs("keys"));
            vec![against("gls254-shared", move |i, out| {
                let shared = Point::from_bytes(&peers[i])
                    .and_then(|peer| gls254::agree(&Scalar::reduce(&keys[i]), &peer));
                out.extend(shared.expect("a point").as_bytes());
            })]
        },
    },
    Row {
        name: "gls254-hidden-exchange",
        work: "one side: hidden key pair, decode, shared secret",
        peer: "secp256k1 ElligatorSwift",
        contests: || {
            let (seeds, peers) = (inputs("keys"), inputs("messages"));
            let contest = against("ellswift-exchange", move |i, out| {
                let pair = HiddenKeyPair::from_seed(&seeds[i]);
                out.extend(pair.representative().as_bytes());
                out.extend(
                    pair.agree(&HiddenPoint::from(peers[i])).expect("a random point").as_bytes(),
                );
            });
            vec![contest.with_different_results()]
        },
    },
];

pub const REPORTS: &[Report] = &[Report { name: "gls254-table-2", text: table_2 }];

/// Table 2 of "Binary Elligator Squared", with the paper's Haswell column: its
/// constant-time figures, except in the last two rows, where it has none.
fn table_2() -> String {
    const CHAIN: usize = 200;
    let cycles = |mut work: Work| median_cycles([&mut work])[0];
    let field = |operation| {
        let starts = inputs("points");
        cycles(Work::new(move |i, out| out.extend(gls254_chain(operation, CHAIN, &starts[i]))))
            / CHAIN as f64
    };
    let hide = |make: fn(&Point, &Scalar) -> Point| {
        let (points, seeds) = (points(), inputs("keys"));
        let scalars: Vec<_> = seeds.iter().map(Scalar::reduce).collect();
        cycles(Work::new(move |i, out| {
            out.extend(
                Point::hide_with_seed(&make(&points[i], &scalars[i]), &seeds[i])
                    .expect("a point")
                    .as_bytes(),
            )
        }))
    };
    let rows = [
        ("field squaring", field(Operation::Square), 15),
        ("sparse multiplication", field(Operation::SparseProduct), 44),
        ("multiplication", field(Operation::Product), 48),
        ("inversion", field(Operation::Inverse), 1610),
        ("quadratic solver", field(Operation::Solve), 1245),
        ("point addition", field(Operation::Sum), 2137),
        ("Elligator Squared", hide(|point, _| *point), 51750),
        ("fixed-base multiple, encoded", hide(|_, k| Point::mul_base(k)), 80180),
        ("variable-base multiple, encoded", hide(|point, k| point * k), 83680),
    ];
    let lines = rows.map(|(name, ours, paper)| format!("\n| {name} | {ours:.0} | {paper} |"));
    format!(
        "| cycles of latency | Gavial | the paper, on Haswell |\n|---|--:|--:|{}",
        lines.concat()
    )
}
