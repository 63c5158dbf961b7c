//! Works through a long array in chunks, with a progress bar, until done or interrupted.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Enough elements to keep many threads busy, in a few megabytes.
const CHUNK: usize = 1 << 18;
/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The user or the system asked the process to end.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Turns Ctrl-C into an error of [`in_chunks`]. A second one removes the `unfinished` file and ends
/// the process at once, even if it is waiting for a disk.
pub fn catch_interrupts(unfinished: Option<PathBuf>) {
    // Where one of the signals is ignored, as under `nohup`, the handler is refused.
    let _ = ctrlc::try_set_handler(move || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            let _ = unfinished.as_ref().map(std::fs::remove_file);
            std::process::exit(130);
        }
    });
}

/// Calls `work` with the start and length of each chunk of whole rows; once, with length 0, if there is none.
pub fn in_chunks(
    len: usize,
    row: usize,
    show_progress: bool,
    mut work: impl FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    let (began, mut bar) = (Instant::now(), None);
    let chunk = CHUNK.next_multiple_of(row);
    for start in (0..len.max(1)).step_by(chunk) {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(Interrupted.into());
        }
        if show_progress && began.elapsed() > PATIENCE {
            bar.get_or_insert_with(|| progress_bar(len)).set_position(start as u64);
        }
        work(start, chunk.min(len - start))?;
    }
    Ok(())
}

/// It draws only if standard error is a terminal.
fn progress_bar(len: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(len as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
