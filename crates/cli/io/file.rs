//! Replacing a file in one step, so that a run that fails or is killed leaves the old content whole.
//!
//! Whatever would stand in the way of the replacement is refused before the work.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::input::is_standard;

/// A chain of symbolic links is followed this far, since it may be a cycle.
const MOST_LINKS: usize = 64;

/// A path, and each one that its symbolic links lead to. The last need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| {
        let target = link.read_link().ok()?;
        Some(directory(link).join(target))
    };
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// The file that a path leads to. Replacing that leaves the links in place.
pub fn followed(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// The directory that a file is in, which is `.` for a bare name.
pub fn directory(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Whether a path is an ordinary file that is open as this stream.
pub fn is_open_as(path: &Path, stream: fn() -> io::Result<Handle>) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(file) = Handle::from_path(path) else {
        return false;
    };
    stream().is_ok_and(|stream| stream == file)
}

/// Whether two paths name one ordinary file, or will once it is there.
pub fn is_same(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    if a.exists() {
        return false;
    }
    let place = resolved(a);
    place.is_some() && place == resolved(b)
}

/// The absolute path of a file, with no links in it. Only its directory need exist.
fn resolved(path: &Path) -> Option<PathBuf> {
    let file = followed(path);
    let directory = directory(&file).canonicalize().ok()?;
    Some(directory.join(file.file_name()?))
}

/// Refuses to write to any of a run's inputs, among which `-` is standard input.
pub fn spare_inputs(path: &Path, inputs: &[&Path]) -> Result<()> {
    let is_it = |input: &&Path| {
        if is_standard(input) {
            is_open_as(path, Handle::stdin)
        } else {
            is_same(path, input)
        }
    };
    ensure!(
        !inputs.iter().any(is_it),
        "{} is an input of this run, so it cannot be written",
        path.display()
    );
    Ok(())
}

/// The next content of a file, which stays out of sight until it is committed.
pub struct Replacement {
    pub file: File,
    target: PathBuf,
    temporary: PathBuf,
    kind: TemporaryKind,
}

/// How the new file exists until it is committed.
#[derive(Clone, Copy, PartialEq)]
enum TemporaryKind {
    /// It has no name until the last moment, so a kill leaves nothing behind.
    Unnamed,
    /// Where the system cannot do that, the name depends only on the target: the next run takes it over.
    Named,
    /// It is meant to outlive the run.
    Kept,
}

impl Replacement {
    /// Begins an empty replacement for the file at `path`.
    pub fn new(path: &Path) -> Result<Self> {
        let target = followed(path);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(target.file_name());
        let temporary = directory(&target).join(format!(".dlx-{hash:016x}.tmp"));
        Self::open(target, temporary, None)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Carries on with the first `length` bytes of `partial`, which is left there unless it is committed.
    pub fn resume(path: &Path, partial: &Path, length: u64) -> Result<Self> {
        writable(path).with_context(|| format!("cannot write {}", path.display()))?;
        Self::open(followed(path), partial.to_owned(), Some(length))
            .with_context(|| format!("cannot write {}", partial.display()))
    }

    /// With a `kept_length`, the file at `temporary` is cut to that length and outlives the run.
    fn open(target: PathBuf, temporary: PathBuf, kept_length: Option<u64>) -> Result<Self> {
        let old = writable(&target)?;
        let (file, kind) = if kept_length.is_some() {
            (open_locked(&temporary)?, TemporaryKind::Kept)
        } else if let Some(file) = unnamed::create(directory(&target)) {
            (file, TemporaryKind::Unnamed)
        } else {
            (open_locked(&temporary)?, TemporaryKind::Named)
        };

        // From here on, a failure drops the replacement, which cleans up after itself.
        let mut new = Self {
            file,
            target,
            temporary,
            kind,
        };
        new.file.set_len(kept_length.unwrap_or(0))?;
        new.file.seek(SeekFrom::End(0))?;
        if let Some(old) = old {
            #[cfg(unix)]
            copy_owner(&old, &new.file);
            new.file.set_permissions(old.permissions())?;
        }
        Ok(new)
    }

    /// Puts it in place; or, if it is empty, leaves the old file alone.
    pub fn commit(mut self) -> io::Result<()> {
        let is_empty = self.file.stream_position()? == 0;
        if is_empty {
            if self.kind == TemporaryKind::Kept {
                fs::remove_file(&self.temporary)?;
            }
            return Ok(());
        }

        sync(&self.file)?;
        self.move_to_target()?;
        // There is no temporary file left for `drop` to remove.
        self.kind = TemporaryKind::Kept;

        // Not every system can sync a directory.
        if let Ok(directory) = File::open(directory(&self.target)) {
            let _ = directory.sync_all();
        }
        Ok(())
    }

    fn move_to_target(&mut self) -> io::Result<()> {
        if self.kind == TemporaryKind::Unnamed {
            let linked = unnamed::link(&self.file, &self.target);
            if linked.is_ok() {
                return Ok(());
            }
            // A link cannot replace a file. So the new one gets its temporary name after all, and is then renamed.
            self.kind = TemporaryKind::Named;
            let _ = fs::remove_file(&self.temporary);
            unnamed::link(&self.file, &self.temporary)?;
        }
        fs::rename(&self.temporary, &self.target)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if self.kind == TemporaryKind::Named {
            let _ = fs::remove_file(&self.temporary);
        }
    }
}

/// Opens a temporary file as it is, or makes it. The lock keeps a second run out of it.
fn open_locked(path: &Path) -> Result<File> {
    let exists = writable(path)?.is_some();
    ensure!(!(exists && path.is_symlink()), "it is a symbolic link");

    let file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        bail!("another run is writing it");
    }
    Ok(file)
}

/// Gives a new file the owner and the group of the old one, as far as that is allowed.
#[cfg(unix)]
fn copy_owner(old: &fs::Metadata, new: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let given = fchown(new, Some(old.uid()), Some(old.gid()));
    // Only some users may give a file away. The others may still be able to set its group.
    if given.is_err() {
        let _ = fchown(new, None, Some(old.gid()));
    }
}

/// Makes a file durable, where its file system can do that. Some network shares cannot.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if cannot_sync(&error) => Ok(()),
        result => result,
    }
}

/// Whether an error only says that the file system does not support syncing.
fn cannot_sync(error: &io::Error) -> bool {
    const WINDOWS_INVALID_FUNCTION: i32 = 1;
    const WINDOWS_NOT_SUPPORTED: i32 = 50;
    const ENOTTY: i32 = 25;
    const APPLE_ENOTSUP: i32 = 45;

    if matches!(
        error.kind(),
        ErrorKind::Unsupported | ErrorKind::InvalidInput
    ) {
        return true;
    }
    let codes: &[i32] = if cfg!(windows) {
        &[WINDOWS_INVALID_FUNCTION, WINDOWS_NOT_SUPPORTED]
    } else if cfg!(target_vendor = "apple") {
        &[ENOTTY, APPLE_ENOTSUP]
    } else {
        &[ENOTTY]
    };
    error
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

/// Refuses a path that may not be written. Otherwise it gives what is known of the file there, if there is one.
fn writable(path: &Path) -> Result<Option<fs::Metadata>> {
    // `file_name` overlooks a `/` or a `/.` at the end.
    let bytes = path.as_os_str().as_encoded_bytes();
    let ends_in_name = path
        .file_name()
        .is_some_and(|name| bytes.ends_with(name.as_encoded_bytes()));
    ensure!(ends_in_name, "that is the name of a directory");

    let old = path.metadata();
    match &old {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(old) if !old.is_file() => bail!("it is not an ordinary file"),
        Ok(old) if old.permissions().readonly() => bail!("it is read-only"),
        _ => {}
    }
    // Only opening it shows whether this user may write it.
    File::options().write(true).open(path)?;
    Ok(Some(old?))
}

/// Writes a whole file.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let mut new = Replacement::new(path)?;
    new.file.write_all(content).with_context(cannot_write)?;
    new.commit().with_context(cannot_write)
}

/// Files that have no name until they are linked into a directory: Linux's `O_TMPFILE`.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, PathBuf, io};

    fn name(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub fn create(directory: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let descriptor = rustix::fs::open(directory, flags, Mode::from(0o666)).ok()?;
        let file = File::from(descriptor);
        // Without `/proc`, it could never be linked.
        name(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        rustix::fs::linkat(CWD, name(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?;
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{ErrorKind, File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_support_excuses_a_failed_sync() {
        let device = File::options().write(true).open("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && sync(&device).is_ok());
        // EINVAL, ENOTTY, ENOSYS and ENOTSUP; then EIO, ENOSPC and EDQUOT.
        let excused = [22, 25, 38, 95, 5, 28, 122]
            .map(|code| cannot_sync(&io::Error::from_raw_os_error(code)));
        assert_eq!(excused, [true, true, true, true, false, false, false]);
    }
}
