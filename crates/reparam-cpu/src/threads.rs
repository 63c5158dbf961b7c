//! The helper threads.
//!
//! They are not a general pool's, since those yield while they wait. A thread that has yielded
//! loses its core to any that spins, as those of PyTorch and MKL do after each call, and misses a
//! short job.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// How long a caller waits for a lock before it sleeps or gives up. Waking takes about as long,
/// which is a large part of a short job.
const PATIENCE: Duration = Duration::from_micros(50);

/// The helpers' queues, and the process that owns their threads.
static HELPERS: Mutex<(u32, VecDeque<Sender<Arc<Offer>>>)> = Mutex::new((0, VecDeque::new()));

type Work<'a> = &'a (dyn Fn() + Sync);

/// Work that helpers may join for as long as it is on offer. Each holds a read lock meanwhile.
struct Offer {
    work: RwLock<Option<Work<'static>>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Offer {
    fn help(&self) {
        let Ok(lock) = self.work.try_read() else { return };
        if let Some(work) = *lock
            && let Err(panic) = catch_unwind(AssertUnwindSafe(work))
        {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
    }

    /// Returns once no thread is at the work, or ever can be.
    fn withdraw(&self) {
        spin_for(|| self.work.try_write().ok().map(drop));
        *self.work.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// What `attempt` gives within [`PATIENCE`], if anything.
fn spin_for<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        let result = attempt();
        if result.is_some() || began.elapsed() > PATIENCE {
            return result;
        }
        std::hint::spin_loop();
    }
}

/// Runs `work` on the calling thread and on up to `helpers` of a pool of `size` others.
///
/// A helper that has not started when the caller is done is not waited for: its core may be asleep,
/// or busy with another library's threads. If none can be had, the caller does all the work.
pub fn share(size: usize, helpers: usize, work: Work<'_>) {
    struct Withdraw<'a>(&'a Offer);

    impl Drop for Withdraw<'_> {
        fn drop(&mut self) {
            self.0.withdraw();
        }
    }

    // SAFETY: helpers use the reference only under the lock, and it is taken out of the lock before
    // this function returns or unwinds.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let offer = Arc::new(Offer { work: RwLock::new(Some(lent)), panic: Mutex::new(None) });
    {
        let _guard = Withdraw(&offer);
        invite(size, helpers, &offer);
        work();
    }
    if let Some(panic) = offer.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
        resume_unwind(panic);
    }
}

/// Sends the offer to the helpers that were asked longest ago, and starts any that are missing.
fn invite(size: usize, count: usize, offer: &Arc<Offer>) {
    // A fork while another thread holds the lock leaves it locked for good, so never wait long.
    let Some(mut helpers) = spin_for(|| HELPERS.try_lock().ok()) else { return };
    let (owner, queues) = &mut *helpers;
    if std::mem::replace(owner, std::process::id()) != *owner {
        // A forked child has none of its parent's threads, and must not try to stop them.
        std::mem::forget(std::mem::take(queues));
    }
    queues.truncate(size);
    while queues.len() < count {
        let (queue, offers) = channel::<Arc<Offer>>();
        let thread = std::thread::Builder::new().name(format!("reparam-{}", queues.len()));
        // A helper never spins between jobs: it may be on the core that the caller needs.
        if thread.spawn(move || offers.iter().for_each(|offer| offer.help())).is_err() {
            break;
        }
        queues.push_front(queue);
    }
    let count = count.min(queues.len());
    queues.iter().take(count).for_each(|queue| _ = queue.send(offer.clone()));
    queues.rotate_left(count);
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    /// One test, since all would share the pool.
    #[test]
    fn helpers_are_waited_for_only_once_they_have_started() {
        let is_helper = || std::thread::current().name().is_some_and(|n| n.starts_with("reparam-"));
        let (both, finished) = (Barrier::new(2), AtomicUsize::new(0));
        share(1, 1, &|| {
            both.wait();
            if is_helper() {
                std::thread::sleep(20 * PATIENCE);
            }
            finished.fetch_add(1, SeqCst);
        });
        assert_eq!(finished.load(SeqCst), 2);

        let panics = || {
            both.wait();
            assert!(!is_helper(), "a helper's panic reaches the caller");
        };
        assert!(catch_unwind(AssertUnwindSafe(|| share(1, 1, &panics))).is_err());

        // The one helper stays with the first job, while a second comes and goes.
        let (all, calls) = (Barrier::new(3), AtomicUsize::new(0));
        std::thread::scope(|scope| {
            scope.spawn(|| share(1, 1, &|| _ = [all.wait(), all.wait()]));
            all.wait();
            share(1, 1, &|| _ = calls.fetch_add(1, SeqCst));
            all.wait();
        });
        share(1, 1, &|| _ = both.wait());
        assert_eq!(calls.load(SeqCst), 1);
    }
}
