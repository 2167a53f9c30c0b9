//! Rows for `gavial-mq`.

use std::process::Command;
use std::time::{Duration, Instant};

use gavial_mq::{Element, Error, Field, Method, Solver, System};

use super::Row;
use crate::contest::Contest;
use crate::side::{Side, cargo, cycles, root};

/// A field, and n. There are 2n equations.
type Shape = (Field, usize);

/// The system of the rows on two threads and two ranks.
const SHARED: Shape = (Field::Gf31, 18);

/// The samples of those rows. On a shared host, either core may be slowed for a second or more.
const SAMPLES: usize = 11;

pub const ROWS: &[Row] = &[
    Row {
        name: "mq-gf16",
        work: "solve GF(16), n = 16, m = 32, one thread",
        peer: "M4GB (recorded)",
        contests: || contest(threads((Field::Gf16, 16), 1), cycles(3.27e9)),
    },
    Row {
        name: "mq-gf16-n20",
        work: "solve GF(16), n = 20, m = 40, one thread",
        peer: "the thesis's XL (recorded)",
        contests: || contest(threads((Field::Gf16, 20), 1), cycles(117e9)),
    },
    Row {
        name: "mq-gf2-n36",
        work: "search all of GF(2)^36, m = 72, no solution, one thread",
        peer: "libfes-lite (recorded)",
        contests: || contest(whole_space(), cycles(4.5e9)),
    },
    Row {
        name: "mq-gf31-n18",
        work: "solve GF(31), n = 18, m = 36, one thread",
        peer: "M4GB (recorded)",
        contests: || contest(threads((Field::Gf31, 18), 1), cycles(14.7e9)),
    },
    Row {
        name: "mq-two-threads",
        work: "the same on two threads",
        peer: "Gavial on one thread",
        contests: || against_one_thread(threads(SHARED, 2)),
    },
    Row {
        name: "mq-two-ranks",
        work: "the same on two MPI ranks, after their start",
        peer: "Gavial on one thread",
        contests: || against_one_thread(two_ranks(SHARED)),
    },
];

/// Each side compares every answer with the planted one, so there is no result left to compare.
fn contest(ours: impl Side + 'static, peer: impl Side + 'static) -> Vec<Contest> {
    vec![Contest::new(ours, peer).with_different_results()]
}

fn against_one_thread(ours: impl Side + 'static) -> Vec<Contest> {
    vec![Contest::new(ours, threads(SHARED, 1)).with_different_results().at_least(SAMPLES)]
}

struct Planted {
    seed: u64,
    system: System,
    solution: Vec<Element>,
}

/// A side that times `solve` on a new system in each call. Every side gets the same systems.
fn each_system((field, n): Shape, solve: impl Fn(&Planted) -> Duration) -> impl Side {
    let mut seeds = 1..;
    move |calls| {
        let planted = |seed| {
            let (system, solution) =
                System::generate(field, n, 2 * n, seed).expect("a valid shape");
            Planted { seed, system, solution }
        };
        seeds.by_ref().take(calls).map(|seed| solve(&planted(seed))).sum()
    }
}

/// From the text of a system to its answer.
fn solve_text(planted: &Planted, threads: usize) -> Duration {
    let text = planted.system.to_challenge(planted.seed);
    let start = Instant::now();
    let solution = text.parse().and_then(|system| Solver::new().threads(threads).solve(&system));
    let time = start.elapsed();
    assert_eq!(solution.expect("a solution"), planted.solution);
    time
}

fn threads(shape: Shape, count: usize) -> impl Side {
    each_system(shape, move |planted| solve_text(planted, count))
}

/// A planted system with one constant changed has no solution, so the search visits every point.
fn whole_space() -> impl Side {
    each_system((Field::Gf2, 36), |planted| {
        let mut coefficients: Vec<Element> =
            planted.system.polynomials().flatten().copied().collect();
        *coefficients.last_mut().expect("a constant") ^= 1;
        let text = System::new(Field::Gf2, 36, coefficients).expect("a system").to_challenge(0);
        let solver = Solver::new().threads(1).method(Method::Exhaustive);
        let start = Instant::now();
        let result = text.parse().and_then(|system| solver.solve(&system));
        let time = start.elapsed();
        assert!(matches!(result, Err(Error::NoSolution { gave_up: false, .. })));
        time
    })
}

/// The crate's example, which reports the time of the solver alone.
fn two_ranks((field, n): Shape) -> impl Side {
    let build = "build --quiet --release --package gavial-mq --features mpi --example cluster";
    let target = root().join("target");
    let built = cargo().args(build.split(' ')).env("CARGO_TARGET_DIR", &target).status();
    assert!(built.is_ok_and(|status| status.success()), "this row needs MPICH and libclang");
    each_system((field, n), move |planted| {
        let mut command = Command::new("mpiexec");
        command.args("-launcher fork -iface lo -hosts 127.0.0.1 -n 2".split(' '));
        command.env("UCX_TLS", "self,sm").arg(target.join("release/examples/cluster"));
        command.args(format!("{field} {n} {} {} columns", 2 * n, planted.seed).split(' '));
        let output = String::from_utf8(command.output().expect("mpiexec").stdout).expect("text");
        let (seconds, answer) = output.trim().split_once(' ').expect("a time and an answer");
        assert_eq!(answer, planted.system.format_answer(&planted.solution));
        Duration::from_secs_f64(seconds.parse().expect("seconds"))
    })
}
