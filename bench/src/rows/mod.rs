//! The rows of the benchmark, a file for each crate.

mod audit;
mod auth256;
mod channel;
mod curve1174;
mod curves;
mod detect;
mod gls254;
mod goppa;
mod groups;
mod kem;
mod mdpc;
mod mq;
mod ot;
mod protocols;
mod seal;
mod transport;
mod tunnel;

use std::process::Command;

use gavial_base::cpu::Cpu;

use crate::contest::Contest;

/// The work of a row that repeats the one before it from idle.
const COLD: &str = "the same, one call after 3 ms of sleep";

/// One comparison with a peer.
pub struct Row {
    pub name: &'static str,
    /// What is timed.
    pub work: &'static str,
    pub peer: &'static str,
    /// A contest for each parameter set. The row reports the one with the lowest ratio.
    pub contests: fn() -> Vec<Contest>,
}

/// A table of further figures, such as a paper's, in Markdown.
pub struct Report {
    pub name: &'static str,
    pub text: fn() -> String,
}

impl Report {
    pub fn run(&self) -> String {
        crate::affinity::release();
        (self.text)()
    }
}

pub const ROWS: &[&[Row]] = &[
    curves::ROWS, //
    kem::ROWS,
    seal::ROWS,
    channel::ROWS,
    tunnel::ROWS,
    transport::ROWS,
    groups::ROWS,
    gls254::ROWS,
    curve1174::ROWS,
    ot::ROWS,
    protocols::ROWS,
    auth256::ROWS,
    goppa::ROWS,
    mdpc::ROWS,
    audit::ROWS,
    mq::ROWS,
];

pub const REPORTS: &[&[Report]] = &[
    kem::REPORTS, //
    seal::REPORTS,
    tunnel::REPORTS,
    groups::REPORTS,
    gls254::REPORTS,
    curve1174::REPORTS,
    ot::REPORTS,
    protocols::REPORTS,
    auth256::REPORTS,
    goppa::REPORTS,
    mdpc::REPORTS,
    detect::REPORTS,
    audit::REPORTS,
];

/// The table of `report` once more, held to AVX2, or nothing if this run has no AVX-512 anyway.
fn without_avx512(report: &str) -> String {
    if Cpu::get().name() != "avx512" {
        return String::new();
    }
    // A process chooses its back end once, so this takes another.
    let mut command = Command::new(std::env::current_exe().expect("our own path"));
    let output = command.arg(report).env("GAVIAL_BACKEND", "vpclmul").output();
    let text = String::from_utf8(output.expect("a second run").stdout).expect("text");
    format!("\n{}", &text[text.find('|').expect("a table from the second run")..])
}
