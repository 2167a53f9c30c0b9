//! How long a search will take.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gavial_base::cpu::Cpu;

use super::kernel::Scanner;
use super::search::Search;
use super::space::Space;
use crate::arithmetic::challenges;
use crate::auditor::Auditor;
use crate::count::Counter;
use crate::error::Error;
use crate::parallel::{Outcome, first};

/// What a search is expected to cost. Candidates are independent, so this is also what remains at
/// any later moment; one search in twenty takes three times as long.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean number of curves that show the pattern and must be judged.
    pub curves: f64,
    /// The mean time until the search finds a curve or runs out, from short timings on this
    /// machine. For a part, all the others run beside it on machines like this one.
    pub seconds: f64,
    /// The chance that it finds one before it runs out of candidates.
    pub chance: f64,
}

/// The mean time of a unit when all `scanners` are busy, over one tick of a search.
fn unit_seconds(space: &Space, scanners: &mut [&dyn Scanner]) -> Result<f64, Error> {
    let hash = |scanner: &mut &dyn Scanner, unit| {
        black_box(space.candidates(unit, *scanner)?);
        Ok(None::<()>)
    };
    let started = Instant::now();
    let (Outcome::NoneBelow(units) | Outcome::Hit(units, ())) =
        first(scanners, 0..space.units(), hash, |_| ControlFlow::Break(()))?;
    Ok(started.elapsed().as_secs_f64() / units.max(1) as f64)
}

/// The mean time of `work`, over `limit` calls or as many as start within `budget`.
fn mean_seconds(
    budget: Duration,
    limit: u64,
    mut work: impl FnMut() -> Result<(), Error>,
) -> Result<f64, Error> {
    let (started, mut calls) = (Instant::now(), 0);
    while calls == 0 || calls < limit && started.elapsed() < budget {
        work()?;
        calls += 1;
    }
    Ok(started.elapsed().as_secs_f64() / calls as f64)
}

impl Search {
    /// Estimates the search, after judging sample curves for a second or two.
    pub fn estimate(&self, auditor: &Auditor) -> Result<Estimate, Error> {
        let (space, p) = (self.space()?, self.field.p());
        let (cpu, cores) = (Cpu::get(), auditor.threads.min(Auditor::new().threads));
        let unit_seconds = unit_seconds(&space, &mut auditor.scanner_per_thread(&cpu, cores))?;
        let (mut counter, mut samples) = (Counter::default(), challenges(&[p], p));
        let mut judge = || {
            let coefficients = [p - 3_u8, samples.next().expect("there is no end to them")];
            self.criteria.judge(&mut counter, &self.field, &coefficients).map(drop)
        };
        // The first call starts `gp`. Most curves are dismissed at once and a few take long, so the
        // mean needs many samples.
        judge()?;
        let curve_seconds = mean_seconds(Duration::from_millis(1500), 500, judge)?;

        let success = self.success_per_unit(&space);
        let chance = -(-success * space.units().saturating_sub(self.next) as f64).exp_m1();
        let units = chance / success;
        let mut curves = units * space.density();
        if let Space::Procedures { counters, .. } = space {
            // Each curve that passes has its predecessors judged, half of the counters on average.
            curves *= 1.0 + self.criteria.chance(&self.field) * counters as f64 / 2.0;
        }
        let seconds = units * unit_seconds + curves * curve_seconds / cores as f64;
        Ok(Estimate { curves, seconds: seconds / self.part.count as f64, chance })
    }
}
