//! Gavial beside the fastest other libraries. `docs/reference/speed.md` describes the method.

mod affinity;
mod chart;
mod contest;
mod page;
mod rows;
mod side;

use std::process::ExitCode;

use gavial_base::cpu::Cpu;
use rows::{REPORTS, ROWS, Row};

const USAGE: &str = "\
usage: gavial-bench [--json | --write | --build] [ROW...]

  --json    one JSON object for each row
  --write   put the figures into the docs, the README and its chart
  --build   build the peers and prepare the rows, but time nothing";

/// A row's figures, for its parameter set with the lowest ratio.
struct Figures {
    ours_ns: f64,
    peer_ns: f64,
    label: String,
}

impl Figures {
    fn measure(row: &Row) -> Self {
        affinity::release();
        let all = (row.contests)().into_iter().map(|mut contest| {
            let [ours_ns, peer_ns] = contest.run();
            Self { ours_ns, peer_ns, label: contest.label }
        });
        all.min_by(|a, b| a.ratio().total_cmp(&b.ratio())).expect("a contest in every row")
    }

    fn ratio(&self) -> f64 {
        self.peer_ns / self.ours_ns
    }
}

/// A time to three digits, in a unit that suits it.
fn duration(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|unit| ns >= unit.0).unwrap_or((1.0, "ns"));
    let decimals = usize::from(ns < 100.0 * scale) + usize::from(ns < 10.0 * scale);
    format!("{:.decimals$} {unit}", ns / scale)
}

fn main() -> ExitCode {
    let (flags, names): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let (rows, reports) = (ROWS.iter().copied().flatten(), REPORTS.iter().copied().flatten());
    let known: Vec<&str> =
        rows.clone().map(|row| row.name).chain(reports.clone().map(|report| report.name)).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("there is no row named {name}; the rows are {}", known.join(", "));
        return ExitCode::from(2);
    }
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    let (rows, reports) =
        (rows.filter(|row| wanted(row.name)), reports.filter(|report| wanted(report.name)));
    let backend = Cpu::get().name();

    match flags.join(" ").as_str() {
        "" => {
            println!("back end {backend}, {:.2} GHz", side::clock() / 1e9);
            for row in rows {
                let figures = Figures::measure(row);
                let (ours, peer) = (duration(figures.ours_ns), duration(figures.peer_ns));
                let (ratio, label) = (figures.ratio(), figures.label);
                println!(
                    "{:<28} {ours:>9} {peer:>9} {ratio:>6.2}×  {} {label}",
                    row.name, row.peer
                );
            }
            reports.for_each(|report| println!("\n{}\n\n{}", report.name, report.run()));
        }
        "--json" => {
            for row in rows {
                let Figures { ours_ns, peer_ns, .. } = Figures::measure(row);
                println!(
                    r#"{{"row":{:?},"ours_ns":{ours_ns:.1},"peer":{:?},"peer_ns":{peer_ns:.1},"backend":{backend:?}}}"#,
                    row.name, row.peer,
                );
            }
        }
        "--write" if !["avx2", "vpclmul", "avx512"].contains(&backend) => {
            eprintln!("the docs' tables need AVX2 or AVX-512, and the back end is {backend}");
            return ExitCode::FAILURE;
        }
        "--write" => {
            rows.for_each(page::write_row);
            reports.for_each(page::write_report);
        }
        "--build" => rows.for_each(|row| drop((row.contests)())),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
