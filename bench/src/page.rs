//! Writing figures into the docs.

use gavial_base::cpu::Cpu;

use crate::chart::{self, Bar};
use crate::rows::{ROWS, Report, Row};
use crate::{Figures, duration, side};

/// The rows that the README repeats, with its words for the work and for the peer.
const HEADLINE: [[&str; 3]; 10] = [
    ["channel-handshake", "both sides of the channel's handshake", "rustls, post-quantum TLS 1.3"],
    ["tunnel-throughput", "1 GiB through the tunnel", "shadowsocks-libev"],
    ["hidden-exchange", "one side of a hidden X25519 exchange", "graviola's *ordinary* exchange"],
    ["hidden-keypair", "a hidden key pair", "curve25519-elligator2"],
    ["x25519-shared", "an X25519 shared secret", "graviola"],
    [
        "hybrid-encapsulate",
        "hidden X25519 + ML-KEM-768 encapsulation",
        "the fastest *ordinary* pair in Rust",
    ],
    ["hybrid-decapsulate", "its decapsulation", "the same"],
    ["seal-one-core", "sealing 1 GiB on one core", "age"],
    ["seal", "sealing it on two cores", "age, which uses one"],
    ["open", "opening it on two cores", "age, which uses one"],
];

/// What stands for a figure that has not been measured.
const MISSING: &str = "–";

/// Measures a row, and replaces the figures in its line that this kind of processor gives.
pub fn write_row(row: &Row) {
    let figures = Figures::measure(row);
    replace("rows", |old| {
        let start = format!("| `{}` |", row.name);
        let line = cells(row, &figures, old.lines().find(|line| line.starts_with(&start)));
        println!("{line}");
        let line_of = |other: &Row| {
            let start = format!("| `{}` |", other.name);
            [line.as_str()].into_iter().chain(old.lines()).find(|line| line.starts_with(&start))
        };
        let mut table =
            String::from("| row | work | Gavial | peer | peer's time | ratio | with AVX2 only |\n");
        table += "|---|---|--:|---|--:|--:|--:|";
        table.extend(
            ROWS.iter().copied().flatten().filter_map(line_of).flat_map(|line| ["\n", line]),
        );
        summarise(&table);
        table
    });
}

fn cells(row: &Row, figures: &Figures, old: Option<&str>) -> String {
    let blank =
        [&format!("`{}`", row.name), row.work, MISSING, row.peer, MISSING, MISSING, MISSING];
    let mut cells: Vec<String> = match old {
        Some(line) => line.trim_matches(['|', ' ']).split(" | ").map(String::from).collect(),
        None => blank.map(String::from).into(),
    };
    if Cpu::get().name() == "avx512" {
        let set = if figures.label.is_empty() { "" } else { &format!(" ({})", figures.label) };
        cells[1..6].clone_from_slice(&[
            format!("{}{set}", row.work),
            duration(figures.ours_ns),
            row.peer.into(),
            duration(figures.peer_ns),
            format!("**{:.2}**", figures.ratio()),
        ]);
    } else {
        cells[6] = format!("{:.2}", figures.ratio());
    }
    format!("| {} |", cells.join(" | "))
}

/// Derives the chart and the README's figures from the table.
fn summarise(table: &str) {
    let cells =
        |line| str::split(line, '|').map(|cell| cell.trim_matches([' ', '`', '*'])).collect();
    let rows: Vec<Vec<&str>> = table.lines().skip(2).map(cells).collect();
    let number = |cell: &str| (cell != MISSING).then(|| cell.parse().expect("a ratio"));
    let bars = rows.iter().map(|row| Bar {
        name: row[1],
        ratio: number(row[6]),
        with_avx2: number(row[7]),
    });
    let path = side::root().join("docs/reference/speed.svg");
    std::fs::write(path, chart::draw(&Vec::from_iter(bars))).expect("a writable chart");

    let mut headline =
        String::from("| work | Gavial | peer | speed against the peer | with AVX2 only |\n");
    headline += "|---|--:|---|--:|--:|";
    for [name, work, peer] in HEADLINE {
        if let Some(row) = rows.iter().find(|row| row[1] == name) {
            headline += &format!("\n| {work} | {} | {peer} | {}× | {}× |", row[3], row[6], row[7]);
        }
    }
    replace("headline", |_| headline);
}

pub fn write_report(report: &Report) {
    let text = report.run();
    println!("{text}");
    replace(report.name, |_| text);
}

/// Replaces what stands between `<!-- name -->` and `<!-- end -->`, on the page that has them.
fn replace(name: &str, change: impl FnOnce(&str) -> String) {
    let (start, end) = (format!("<!-- {name} -->\n"), "<!-- end -->");
    let pages = |part| std::fs::read_dir(side::root().join("docs").join(part)).expect("the docs");
    let paths = ["guides", "reference", "internals"].into_iter().flat_map(pages).flatten();
    let (page, path) = (paths.map(|entry| entry.path()).chain([side::root().join("README.md")]))
        .filter_map(|path| Some((std::fs::read_to_string(&path).ok()?, path)))
        .find(|(page, _)| page.contains(&start))
        .unwrap_or_else(|| panic!("no page has {start}"));
    let (before, rest) = page.split_once(&start).expect("a start mark");
    let (old, after) = rest.split_once(end).expect("an end mark");
    let new = change(old);
    std::fs::write(path, format!("{before}{start}{}\n{end}{after}", new.trim_end()))
        .expect("a writable page");
}
