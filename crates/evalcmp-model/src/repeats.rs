//! Growing the attempts of a check and the trials of a case.

use smallvec::SmallVec;

/// The most common number of repeats. Doubling it fits 5 and 10 repeats well too.
const FIRST_HEAP_CAPACITY: usize = 3;

/// Reserves capacity for one more item of `list`.
pub(crate) fn reserve_repeat<T>(list: &mut SmallVec<T, 1>) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len().max(FIRST_HEAP_CAPACITY - 1));
    }
}
