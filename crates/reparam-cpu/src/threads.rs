//! The worker threads.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// How long the caller waits for its helpers before it sleeps. Waking takes tens of microseconds,
/// which is as long as a short job.
const PATIENCE: Duration = Duration::from_micros(300);

/// The pool, and the process that owns its threads.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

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
        let began = Instant::now();
        while self.work.try_write().is_err() && began.elapsed() < PATIENCE {
            std::hint::spin_loop();
        }
        *self.work.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `work` on the calling thread and on up to `helpers` of a pool of `size` others.
///
/// A helper that has not started when the caller is done is not waited for: its core may be asleep,
/// or busy with another library's threads. If no pool can be had, the caller does all the work.
pub fn share(size: usize, helpers: usize, work: Work<'_>) {
    struct Withdraw<'a>(&'a Offer);

    impl Drop for Withdraw<'_> {
        fn drop(&mut self) {
            self.0.withdraw();
        }
    }

    let Some(pool) = pool(size) else { return work() };
    // SAFETY: helpers use the reference only under the lock, and it is taken out of the lock before
    // this function returns or unwinds.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let offer = Arc::new(Offer { work: RwLock::new(Some(lent)), panic: Mutex::new(None) });
    {
        let _guard = Withdraw(&offer);
        for _ in 0..helpers {
            let offer = offer.clone();
            pool.spawn(move || offer.help());
        }
        work();
    }
    if let Some(panic) = offer.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
        resume_unwind(panic);
    }
}

fn pool(size: usize) -> Option<Arc<ThreadPool>> {
    // A fork while another thread holds the lock leaves it locked for good, so never wait long.
    let mut slot =
        (0..100).find_map(|_| POOL.try_lock().map_err(|_| std::thread::yield_now()).ok())?;
    let process = std::process::id();
    match slot.take() {
        Some((owner, pool)) if owner == process && pool.current_num_threads() == size => {
            return Some(slot.insert((owner, pool)).1.clone());
        }
        // A forked child has none of its parent's threads, and must not try to stop them.
        Some((owner, pool)) if owner != process => std::mem::forget(pool),
        _ => {}
    }
    let builder =
        ThreadPoolBuilder::new().num_threads(size).thread_name(|k| format!("reparam-{k}"));
    Some(slot.insert((process, Arc::new(builder.build().ok()?))).1.clone())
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
        assert_eq!(finished.swap(0, SeqCst), 2);

        let panics = || {
            both.wait();
            assert!(!is_helper(), "a helper's panic reaches the caller");
        };
        assert!(catch_unwind(AssertUnwindSafe(|| share(1, 1, &panics))).is_err());

        let (pool, (release, hold)) = (pool(1).unwrap(), std::sync::mpsc::channel());
        pool.spawn(move || hold.recv().unwrap());
        share(1, 1, &|| _ = finished.fetch_add(1, SeqCst));
        release.send(()).unwrap();
        pool.install(|| ());
        assert_eq!(finished.load(SeqCst), 1);
    }
}
