//! The settings that every long computation shares.

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use gavial_base::cpu::Cpu;

use crate::vanity::kernel::Scanner;

/// More threads than this only cost memory, since each may start a `gp`.
const MAX_THREADS: usize = 1024;

/// What a long computation is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Counting one curve's points. There is no measure of how far that is.
    Counting,
    /// Factoring. The unit is a millisecond of the budget.
    Factoring,
    /// Looking for a vanity curve. The unit is a candidate, and the total is only the mean number.
    Searching,
    /// Rejecting the candidates that come before a curve.
    ProvingFirst,
}

/// How far a long computation is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is going on.
    pub task: Task,
    /// The units of work that are done.
    pub done: u64,
    /// The units of work in all.
    pub total: u64,
}

/// Runs audits, derivations and searches.
///
/// ```
/// use gavial_audit::{Auditor, Curve, Verdict};
///
/// let report = Auditor::new().threads(1).audit(&Curve::named("Curve25519")?)?;
/// assert_eq!(report.twist.verdict, Verdict::Pass);
/// # Ok::<(), gavial_audit::Error>(())
/// ```
pub struct Auditor {
    pub(crate) threads: usize,
    pub(crate) budget: Duration,
    /// The devices that hash seeds in place of the processor.
    pub(crate) scanners: Vec<Box<dyn Scanner>>,
    observer: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Auditor {
    /// How long one audit factors, unless told otherwise.
    pub const DEFAULT_BUDGET: Duration = Duration::from_secs(3);

    /// An auditor that uses all cores and the default budget.
    pub fn new() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            threads,
            budget: Self::DEFAULT_BUDGET,
            scanners: Vec::new(),
            observer: Box::new(|_| ()),
        }
    }

    /// Sets the number of threads, from 1 to 1,024. No search's result depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// Sets how long one audit may factor. Hints and trial division are used even with no time.
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Calls `observer` several times a second during a long computation.
    pub fn on_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// What each of `threads` threads of a search hashes with. A card gets two at least, so that it
    /// has work while one of them judges a curve.
    pub(crate) fn scanner_per_thread<'a>(
        &'a self,
        cpu: &'a Cpu,
        threads: usize,
    ) -> Vec<&'a dyn Scanner> {
        let mut cards = self.scanners.iter().map(Box::as_ref).cycle();
        (0..threads.max(2 * self.scanners.len())).map(|_| cards.next().unwrap_or(cpu)).collect()
    }

    pub(crate) fn announce(&self, task: Task, done: u64, total: u64) {
        (self.observer)(Progress { task, done, total });
    }
}

impl Default for Auditor {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Auditor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { threads, budget, .. } = self;
        f.debug_struct("Auditor").field("threads", threads).field("budget", budget).finish()
    }
}
