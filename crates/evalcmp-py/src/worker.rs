//! Runs a task on other threads, while the calling thread releases the GIL and handles signals.

use std::any::Any;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use pyo3::prelude::*;

use crate::error::{InternalError, convert_error};

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The threads that read the two runs of a comparison, in addition to one decoding thread for each core.
const READER_THREAD_COUNT: usize = 2;
/// The stack size of a main thread on Linux.
const STACK_BYTES: usize = 8 << 20;

type Callback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Message {
    Callback(Callback),
    Finished,
}

/// The executor of one call from Python.
pub(crate) struct Worker {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
}

/// Lets a task run Python code. Only the calling thread does so, and only until the call returns.
pub(crate) struct CallerHandle(Sender<Message>);

impl Worker {
    pub(crate) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver }
    }

    pub(crate) fn create_handle(&self) -> CallerHandle {
        CallerHandle(self.sender.clone())
    }

    /// Returns the result of `task`. A panic becomes an `InternalError`.
    ///
    /// If a signal handler or a callback raises an exception, it is returned at once. The task then runs to its end in
    /// the background, and its result is discarded.
    pub(crate) fn run_task<T: Send + 'static>(
        self,
        py: Python<'_>,
        task: impl FnOnce() -> Result<T, evalcmp::Error> + Send + 'static,
    ) -> PyResult<T> {
        let Self {
            sender,
            mut receiver,
        } = self;
        let (result_sender, result_receiver) = mpsc::channel();
        build_thread_pool()?.spawn(move || {
            _ = result_sender.send(catch_unwind(AssertUnwindSafe(task)));
            _ = sender.send(Message::Finished);
        });
        loop {
            // A receiver is not `Sync`, so the closure needs a unique reference.
            let receiver = &mut receiver;
            let message = py.detach(move || receiver.recv_timeout(SIGNAL_POLL_INTERVAL));
            py.check_signals()?;
            match message {
                Ok(Message::Callback(callback)) => callback(py)?,
                Ok(Message::Finished) => break,
                Err(_) => {}
            }
        }
        match result_receiver
            .recv()
            .expect("the result precedes `Finished`")
        {
            Ok(result) => result.map_err(convert_error),
            Err(payload) => Err(convert_panic(&*payload)),
        }
    }
}

impl CallerHandle {
    /// Runs `callback` on the calling thread. `None` means that the call has already ended with an exception.
    pub(crate) fn run_callback<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        let message = Message::Callback(Box::new(move |py| {
            _ = sender.send(callback(py)?);
            Ok(())
        }));
        self.0.send(message).ok()?;
        receiver.recv().ok()
    }
}

/// Each call has its own pool, because the threads of a global pool would not exist in a forked process.
fn build_thread_pool() -> PyResult<rayon::ThreadPool> {
    let core_count = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new()
        .num_threads(core_count + READER_THREAD_COUNT)
        .stack_size(STACK_BYTES)
        // By default, a panic in a spawned job aborts the process. The task that awaits the job panics in turn.
        .panic_handler(drop)
        .build()
        .map_err(|error| InternalError::new_err(format!("cannot start a thread: {error}")))
}

fn convert_panic(payload: &(dyn Any + Send)) -> PyErr {
    let formatted_message = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted_message.or(payload.downcast_ref::<&str>().copied());
    InternalError::new_err(format!(
        "evalcmp panicked, which is a bug: {}",
        message.unwrap_or("no message")
    ))
}
