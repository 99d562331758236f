//! Saving a run so that a stopped one carries on: the rounds done, then every number.

use std::{fs, path::Path};

use anyhow::{Context, ensure};

/// Fills `numbers` from the file, if there is one, and returns the rounds done.
pub fn load<'a>(path: &Path, numbers: impl Iterator<Item = &'a mut f32>) -> anyhow::Result<u32> {
    if !path.exists() {
        return Ok(0);
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (words, numbers) = (bytes.as_chunks().0, Vec::from_iter(numbers));
    ensure!(
        words.len() == 1 + numbers.len(),
        "{} is not a checkpoint of this network",
        path.display()
    );
    for (number, &word) in numbers.into_iter().zip(&words[1..]) {
        *number = f32::from_le_bytes(word);
    }
    Ok(u32::from_le_bytes(words[0]))
}

pub fn save<'a>(
    path: &Path,
    rounds: u32,
    numbers: impl Iterator<Item = &'a f32>,
) -> anyhow::Result<()> {
    let numbers = numbers.flat_map(|number| number.to_le_bytes());
    replace(path, &Vec::from_iter(rounds.to_le_bytes().into_iter().chain(numbers)))
}

/// Renaming is atomic, so a kill leaves the old file or the new one.
pub fn replace(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let partial = path.with_extension("partial");
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}
