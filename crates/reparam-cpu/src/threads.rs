//! The worker threads.

use std::sync::{Arc, Mutex};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// The pool, and the process that owns its threads.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// Runs `work` on the calling thread and on up to `helpers` of a pool of `size` others.
///
/// If no pool can be had, the caller does all the work.
pub fn share(size: usize, helpers: usize, work: &(dyn Fn() + Sync)) {
    let Some(pool) = pool(size) else { return work() };
    pool.in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| work());
        }
        work();
    });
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
