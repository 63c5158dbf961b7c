//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempfile::{Builder, NamedTempFile, TempPath};

use crate::chunks::catch_interrupts;

/// What becomes of an open file when it is finished. If it never is, the path stays as it was.
pub enum Destination {
    /// It is a pipe or a device, which is written directly.
    Direct,
    /// It has no name until then, so nothing is left however the process ends.
    Linked(PathBuf),
    /// Where the system has no such files, it has a hidden name until then.
    Renamed(TempPath, PathBuf),
}

impl Destination {
    pub fn open(path: &Path) -> Result<(File, Self)> {
        ensure!(!path.is_dir(), "it is a directory");
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok((File::create(path)?, Self::Direct));
        }
        // Through a link, it is the target that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        fs::metadata(folder(&path))?;
        let (file, destination) = match nameless::create(folder(&path)) {
            Some(file) => (file, Self::Linked(path)),
            None => {
                let (file, hidden) = hidden(&path, |at| File::create_new(at))?.into_parts();
                (file, Self::Renamed(hidden, path))
            }
        };
        catch_interrupts(match &destination {
            Self::Renamed(hidden, _) => Some(hidden.to_path_buf()),
            _ => None,
        });
        if let Some(found) = existing {
            file.set_permissions(found.permissions())?;
        }
        Ok((file, destination))
    }

    pub fn finish(self, file: &File) -> io::Result<()> {
        let (hidden, path) = match self {
            Self::Direct => return Ok(()),
            // A link cannot replace a file, but a rename can.
            Self::Linked(path) => {
                (hidden(&path, |at| nameless::link(file, at))?.into_temp_path(), path)
            }
            Self::Renamed(hidden, path) => (hidden, path),
        };
        hidden.persist(path).map_err(|failure| failure.error)
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// Makes a file of a new hidden name beside `path`.
fn hidden<F>(
    path: &Path,
    make: impl FnMut(&Path) -> io::Result<F>,
) -> io::Result<NamedTempFile<F>> {
    Builder::new().prefix(".reparam").make_in(folder(path), make)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::*;

    fn alias(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        alias(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, alias(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
