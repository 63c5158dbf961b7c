//! Compiled kernels on disk.
//!
//! An entry is named by a hash of all that it was built from. It holds a checksum, then the image.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use siphasher::sip128::SipHasher24;

use crate::Error;

/// `REPARAM_CACHE_DIR`, or else the user's cache folder. An empty setting turns the cache off.
pub fn folder() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("REPARAM_CACHE_DIR") {
        return (!chosen.is_empty()).then(|| chosen.into());
    }
    let set = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA"));
    Some(caches.or_else(|| Some(set("HOME")?.join(".cache")))?.join("reparam"))
}

/// The image built from `recipe`. A missing or damaged entry is built and written.
pub fn get_or_build(
    folder: Option<&Path>,
    recipe: &str,
    build: impl FnOnce() -> Result<Vec<u8>, Error>,
) -> Result<Vec<u8>, Error> {
    let Some(folder) = folder else { return build() };
    let name = SipHasher24::new().hash(recipe.as_bytes());
    let checksum =
        |image: &[u8]| SipHasher24::new_with_key(&name.as_bytes()).hash(image).as_bytes();
    let path = folder.join(format!("{:032x}.kernel", name.as_u128()));
    if let Ok(entry) = fs::read(&path)
        && let Some((stored, image)) = entry.split_first_chunk()
        && *stored == checksum(image)
    {
        return Ok(image.to_vec());
    }
    let image = build()?;
    // A cache that cannot be written costs only time.
    let _ = write(folder, &path, &[&checksum(&image)[..], &image].concat());
    Ok(image)
}

/// Other processes see the whole entry or none of it.
fn write(folder: &Path, path: &Path, entry: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(entry)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get(folder: &Path, recipe: &str, built: &[u8]) -> Vec<u8> {
        get_or_build(Some(folder), recipe, || Ok(built.to_vec())).unwrap()
    }

    #[test]
    fn an_entry_serves_its_own_recipe_only() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(get(folder.path(), "a", b"first"), b"first");
        assert_eq!(get(folder.path(), "a", b"second"), b"first");
        assert_eq!(get(folder.path(), "b", b"third"), b"third");
    }

    #[test]
    fn a_damaged_entry_is_rebuilt() {
        let folder = tempfile::tempdir().unwrap();
        get(folder.path(), "a", b"image");
        let path = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
        let whole = fs::read(&path).unwrap();
        for damaged in [&[][..], &whole[..18], &[&whole[..20], b"?"].concat()] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(get(folder.path(), "a", b"image"), b"image");
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_no_error() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(get(&file.path().join("below"), "a", b"image"), b"image");
    }
}
