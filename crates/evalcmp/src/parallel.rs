//! Running fallible tasks at the same time.

use crate::Result;

/// Runs `first_task` on a new thread and `second_task` on this one. If both fail, the first task's error is returned.
///
/// On a thread of a rayon pool, both tasks stay in that pool, so that its panic handler and its lifetime apply to them.
pub(crate) fn try_join<A: Send, B: Send>(
    first_task: impl FnOnce() -> Result<A> + Send,
    second_task: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    if rayon::current_thread_index().is_some() {
        let (first_result, second_result) = rayon::join(first_task, second_task);
        return Ok((first_result?, second_result?));
    }
    std::thread::scope(|scope| {
        let first_thread = scope.spawn(first_task);
        let second_result = second_task();
        let first_result = first_thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((first_result?, second_result?))
    })
}

/// Calls `task` for each of `items` on up to `thread_count` threads, and returns the error of the first item that failed.
#[cfg(feature = "html")]
pub(crate) fn try_for_each<T: Sync>(
    items: &[T],
    thread_count: usize,
    task: &(impl Fn(&T) -> Result<()> + Sync),
) -> Result<()> {
    if thread_count < 2 || items.len() < 2 {
        return items.iter().try_for_each(task);
    }
    let (first_half, second_half) = items.split_at(items.len() / 2);
    try_join(
        || try_for_each(first_half, thread_count / 2, task),
        || try_for_each(second_half, thread_count / 2, task),
    )?;
    Ok(())
}
