//! Keeps parallel work to the cores that a worker has.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static ONE_THREAD: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).build().ok());

/// While every core has a worker, more threads would only wait for each other, and try what turns out not to be needed.
pub(crate) fn within<T: Send>(cores: usize, work: impl FnOnce() -> T + Send) -> T {
    if cores == 1
        && let Some(pool) = &*ONE_THREAD
    {
        return pool.install(work);
    }
    work()
}
