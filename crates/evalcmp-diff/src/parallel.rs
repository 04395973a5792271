//! Running two steps of a large comparison at the same time. No result depends on the number of threads.

use evalcmp_model::{Paired, Run, RunSide};

/// For fewer cases, starting the thread pool costs more than it saves.
const MIN_PARALLEL_CASE_COUNT: usize = 2000;

/// Calls both steps, in parallel if they process many cases.
pub(crate) fn join_steps<A: Send, B: Send>(
    case_count: usize,
    first_step: impl FnOnce() -> A + Send,
    second_step: impl FnOnce() -> B + Send,
) -> (A, B) {
    if case_count < MIN_PARALLEL_CASE_COUNT {
        return (first_step(), second_step());
    }
    rayon::join(first_step, second_step)
}

/// Calls `scan` for each side of `runs`. A pass over a large run is bound by memory latency, so both run at once.
pub(crate) fn scan_runs<T: Send>(
    runs: Paired<&Run>,
    scan: impl Fn(RunSide) -> T + Sync,
) -> Paired<T> {
    let case_count = runs.current.cases().len();
    let (baseline, current) = join_steps(
        case_count,
        || scan(RunSide::Baseline),
        || scan(RunSide::Current),
    );
    Paired::new(baseline, current)
}

/// Calls `produce` until it returns false, and `consume` with the buffer that each call filled.
/// While one buffer is consumed the other is filled, in parallel if there are many cases.
pub(crate) fn run_pipeline<T: Default + Send>(
    case_count: usize,
    mut produce: impl FnMut(&mut T) -> bool + Send,
    mut consume: impl FnMut(&mut T) + Send,
) {
    let mut run_stages = || {
        let mut filled = T::default();
        let mut next = T::default();
        let mut has_data = produce(&mut filled);
        while has_data {
            ((), has_data) = join_steps(case_count, || consume(&mut filled), || produce(&mut next));
            std::mem::swap(&mut filled, &mut next);
        }
    };
    if case_count < MIN_PARALLEL_CASE_COUNT {
        return run_stages();
    }
    // Within the pool, a join wakes at most one thread and blocks none.
    rayon::scope(|_| run_stages());
}
