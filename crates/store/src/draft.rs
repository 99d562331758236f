//! A file that takes its name only once it is whole.

use std::{
    fs::{self, File},
    io, mem,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

const PREFIX: &str = ".tabiya-draft-";
const FILE: &str = "draft";
const LOCK: &str = "lock";

/// The folders of this process's drafts.
static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that is deleted unless it is given its name.
///
/// It lies in a hidden folder with a lock. If its process is killed, the next draft beside it clears it away.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    /// Closed before its folder is removed, as Windows requires.
    _lock: File,
    folder: TempDir,
}

impl Draft {
    /// Makes an empty draft in the folder of `target`.
    pub fn beside(target: &Path) -> io::Result<Self> {
        let target = std::path::absolute(target)?;
        let parent = target.parent().unwrap_or(&target);
        clear_abandoned(parent);
        let mut live = live();
        // The error's own text would name a folder that was never made.
        let folder =
            tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent).map_err(|it| it.kind())?;
        let lock = File::create_new(folder.path().join(LOCK))?;
        // Where files cannot be locked, no draft is ever taken for abandoned.
        crate::error::log_failure("lock a draft", lock.lock());
        let path = folder.path().join(FILE);
        File::create_new(&path)?;
        live.push(folder.path().into());
        Ok(Self { path, _lock: lock, folder })
    }

    /// The file to fill.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Syncs the file to the disk, and puts it in the place of `target`.
    pub fn keep_as(self, target: &Path) -> io::Result<()> {
        // Some file systems report a full disk only now.
        File::options().write(true).open(&self.path)?.sync_all()?;
        fs::rename(&self.path, target)?;
        // The new name is on the disk once its folder is. Windows cannot be asked for that.
        if let Some(Ok(parent)) = self.folder.path().parent().map(File::open) {
            crate::error::log_failure("flush a folder", parent.sync_all());
        }
        Ok(())
    }

    /// Deletes every draft of this process, which must then exit: any thread that makes or drops one waits for ever.
    pub fn discard_all() {
        let live = live();
        for folder in live.iter() {
            // SQLite may add a journal while the folder is being emptied.
            let removed = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
            crate::error::log_failure("remove a draft", removed);
        }
        mem::forget(live);
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut live = live();
        // The folder goes before it leaves the list, or a signal in between would leave it behind.
        let _ = fs::remove_dir_all(self.folder.path());
        live.retain(|folder| folder != self.folder.path());
    }
}

fn clear_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let folder = entry.path();
        // The file is made only once the lock is held.
        let is_abandoned = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && folder.join(FILE).exists()
            && File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        if is_abandoned && let Err(error) = fs::remove_dir_all(&folder) {
            tracing::warn!(%error, ?folder, "an abandoned draft cannot be removed");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_draft_clears_away_the_abandoned_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let (target, dead) = (folder.path().join("out"), folder.path().join(format!("{PREFIX}x")));
        let first = Draft::beside(&target).unwrap();
        fs::create_dir(&dead).unwrap();
        for name in [FILE, LOCK] {
            fs::write(dead.join(name), "half").unwrap();
        }
        drop(Draft::beside(&target).unwrap());
        assert!(!dead.exists());
        fs::write(first.path(), "whole").unwrap();
        first.keep_as(&target).unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "whole");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
