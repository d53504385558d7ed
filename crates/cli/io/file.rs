//! Replacing a file in one step. Whatever would stand in the way of that is refused before the work.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::input::is_standard;

/// A path, and each one that its symbolic links lead to. The last need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(Some(path.to_owned()), |path| {
        Some(directory(path).join(path.read_link().ok()?))
    })
    .take(64)
}

/// The file that a path leads to. Replacing that leaves the links in place.
pub fn followed(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

pub fn directory(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Whether a path is an ordinary file that is open as this stream.
pub fn is_stream(path: &Path, stream: fn() -> io::Result<Handle>) -> bool {
    path.is_file()
        && Handle::from_path(path).is_ok_and(|file| stream().is_ok_and(|stream| stream == file))
}

/// Whether two paths name one ordinary file, or will once it is there.
pub fn is_same(a: &Path, b: &Path) -> bool {
    let place = |path: PathBuf| {
        Some(
            directory(&path)
                .canonicalize()
                .ok()?
                .join(path.file_name()?),
        )
    };
    match a.is_file() && b.is_file() {
        true => same_file::is_same_file(a, b).unwrap_or(false),
        false => !a.exists() && place(followed(a)).is_some_and(|a| place(followed(b)) == Some(a)),
    }
}

/// Refuses to write to any of a run's inputs, among which `-` is standard input.
pub fn spare_inputs(path: &Path, inputs: &[&Path]) -> Result<()> {
    let is_it = |input: &&Path| {
        if is_standard(input) {
            is_stream(path, Handle::stdin)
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
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    /// It has no name until the last moment, so a kill leaves nothing behind.
    Unnamed,
    /// Where the system cannot do that, the name depends only on the target: the next run takes it over.
    Named,
    /// It is meant to outlive the run.
    Kept,
}

impl Replacement {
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

    fn open(target: PathBuf, temporary: PathBuf, kept: Option<u64>) -> Result<Self> {
        let old = writable(&target)?;
        let mut this = match kept
            .is_none()
            .then(|| unnamed::create(directory(&target)))
            .flatten()
        {
            Some(file) => Self {
                file,
                target,
                temporary,
                kind: Kind::Unnamed,
            },
            None => {
                ensure!(
                    writable(&temporary)?.is_none() || !temporary.is_symlink(),
                    "it is a symbolic link"
                );
                let file = File::options()
                    .write(true)
                    .create(true)
                    .truncate(false)
                    .open(&temporary)?;
                ensure!(
                    !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)),
                    "another run is writing it"
                );
                Self {
                    file,
                    target,
                    temporary,
                    kind: if kept.is_some() {
                        Kind::Kept
                    } else {
                        Kind::Named
                    },
                }
            }
        };
        this.file.set_len(kept.unwrap_or(0))?;
        this.file.seek(SeekFrom::End(0))?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only some users may give a file away.
                let _ = fchown(&this.file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(&this.file, None, Some(old.gid())));
            }
            this.file.set_permissions(old.permissions())?;
        }
        Ok(this)
    }

    /// Puts it in place; or, if it is empty, leaves the old file alone.
    pub fn commit(mut self) -> io::Result<()> {
        if self.file.stream_position()? == 0 {
            return if self.kind == Kind::Kept {
                fs::remove_file(&self.temporary)
            } else {
                Ok(())
            };
        }
        sync(&self.file)?;
        if self.kind != Kind::Unnamed || unnamed::link(&self.file, &self.target).is_err() {
            if self.kind == Kind::Unnamed {
                self.kind = Kind::Named;
                let _ = fs::remove_file(&self.temporary);
                unnamed::link(&self.file, &self.temporary)?;
            }
            fs::rename(&self.temporary, &self.target)?;
        }
        self.kind = Kind::Kept;
        // Not every system can sync a directory.
        let _ = File::open(directory(&self.target)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if self.kind == Kind::Named {
            let _ = fs::remove_file(&self.temporary);
        }
    }
}

/// Makes a file durable, where its file system can do that. Some network shares cannot.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| {
        if cannot_sync(&error) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn cannot_sync(error: &io::Error) -> bool {
    // `ENOTSUP` on Apple's systems, `ENOTTY` there and on the other Unixes, and Windows's `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    let codes: &[i32] = if cfg!(windows) {
        &[1, 50]
    } else if cfg!(target_vendor = "apple") {
        &[25, 45]
    } else {
        &[25]
    };
    matches!(
        error.kind(),
        ErrorKind::Unsupported | ErrorKind::InvalidInput
    ) || error
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

/// What is known of the file at a path, if there is one, once it is clear that the path may be written.
fn writable(path: &Path) -> Result<Option<fs::Metadata>> {
    let ends_in_name = path.file_name().is_some_and(|name| {
        path.as_os_str()
            .as_encoded_bytes()
            .ends_with(name.as_encoded_bytes())
    });
    match path.metadata() {
        _ if !ends_in_name => bail!("that is the name of a directory"),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(old) if !old.is_file() => bail!("it is not an ordinary file"),
        Ok(old) if old.permissions().readonly() => bail!("it is read-only"),
        old => Ok(Some(File::options().write(true).open(path).and(old)?)),
    }
}

/// Writes a whole file.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let mut new = Replacement::new(path)?;
    new.file
        .write_all(content)
        .and_then(|()| new.commit())
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, PathBuf, io};

    fn name(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub fn create(directory: &Path) -> Option<File> {
        let file = rustix::fs::open(
            directory,
            OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC,
            Mode::from(0o666),
        );
        file.ok().map(File::from).filter(|file| name(file).exists())
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(
            CWD,
            name(file),
            CWD,
            path,
            AtFlags::SYMLINK_FOLLOW,
        )?)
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
