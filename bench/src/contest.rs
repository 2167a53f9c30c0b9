//! Timing two sides against each other.

use std::time::{Duration, Instant};

use crate::side::{Side, cycles};

/// The least time of one sample.
const SAMPLE: Duration = Duration::from_millis(8);

/// The samples of each side, however slow it is.
const LEAST_SAMPLES: usize = 3;

/// The calls of each side in a contest from idle.
const COLD_CALLS: usize = 501;

/// Gavial and a peer, doing the same work.
pub struct Contest {
    ours: Box<dyn Side>,
    peer: Box<dyn Side>,
    items: usize,
    least_samples: usize,
    same_result: bool,
    from_idle: bool,
    /// The parameter set, in a row that has several.
    pub label: String,
}

impl Contest {
    /// Two sides that must give the same result.
    pub fn new(ours: impl Side + 'static, peer: impl Side + 'static) -> Self {
        Self {
            ours: Box::new(ours),
            peer: Box::new(peer),
            items: 1,
            least_samples: LEAST_SAMPLES,
            same_result: true,
            from_idle: false,
            label: String::new(),
        }
    }

    /// For sides whose results rightly differ: they are randomised, or of different schemes.
    pub fn with_different_results(self) -> Self {
        Self { same_result: false, ..self }
    }

    /// For a batch: each call of either side handles `items` items, and times are per item.
    pub fn per_item(self, items: usize) -> Self {
        Self { items, ..self }
    }

    /// Times single calls, each after a pause, as a client makes them.
    pub fn cold(self) -> Self {
        Self { from_idle: true, ..self }
    }

    /// For slow work whose time varies much.
    pub fn at_least(self, least_samples: usize) -> Self {
        Self { least_samples, ..self }
    }

    /// Names the parameter set.
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// The median nanoseconds of our side and of the peer's.
    pub fn run(&mut self) -> [f64; 2] {
        self.check();
        if self.from_idle {
            let turn = |_| [self.ours.time_from_idle(), self.peer.time_from_idle()];
            let turns = Vec::from_iter((0..COLD_CALLS).map(turn));
            return [0, 1]
                .map(|i| median(turns.iter().map(|turn| turn[i].as_nanos() as f64).collect()));
        }
        let times = medians_of(self.least_samples, [&mut *self.ours, &mut *self.peer]);
        times.map(|time| time / self.items as f64)
    }

    /// [`Self::run`] in cycles.
    pub fn run_in_cycles(&mut self) -> [f64; 2] {
        self.check();
        median_cycles([&mut *self.ours, &mut *self.peer]).map(|count| count / self.items as f64)
    }

    fn check(&mut self) {
        if self.same_result {
            let ours = self.ours.result().expect("a result to compare");
            assert!(Some(ours) == self.peer.result(), "the two sides give different results");
        }
    }
}

/// The median nanoseconds per call of each side, over short samples taken in turn: 41 of them, or
/// for slow work as many as fit three seconds, but three at least.
pub fn medians<const N: usize>(sides: [&mut dyn Side; N]) -> [f64; N] {
    medians_of(LEAST_SAMPLES, sides)
}

/// [`medians`] with another least number of samples.
fn medians_of<const N: usize>(least: usize, sides: [&mut dyn Side; N]) -> [f64; N] {
    let times = sample(least, sides.into());
    std::array::from_fn(|i| times[i])
}

/// [`medians`] in cycles. The clock takes its turn among the sides, since its pace changes.
pub fn median_cycles<const N: usize>(sides: [&mut dyn Side; N]) -> [f64; N] {
    const COUNT: f64 = 1e9;
    let mut clock = cycles(COUNT);
    let mut all: Vec<&mut dyn Side> = sides.into_iter().map(|side| side as _).collect();
    all.push(&mut clock);
    let times = sample(LEAST_SAMPLES, all);
    std::array::from_fn(|i| times[i] / times[N] * COUNT)
}

fn sample(least: usize, sides: Vec<&mut dyn Side>) -> Vec<f64> {
    // This warms each side up as well.
    let calibrate = |side: &mut dyn Side| {
        (0..).map(|doublings| 1 << doublings).find(|&calls| side.time(calls) >= SAMPLE).unwrap_or(1)
    };
    let mut runs: Vec<_> =
        sides.into_iter().map(|side| (calibrate(side), side, Vec::new())).collect();
    let start = Instant::now();
    for round in 0..41 {
        if round >= least && start.elapsed().as_secs() >= 3 {
            break;
        }
        for (calls, side, times) in &mut runs {
            times.push(side.time(*calls).as_nanos() as f64 / *calls as f64);
        }
    }
    runs.into_iter().map(|(.., times)| median(times)).collect()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
