//! Sorting more records than memory holds.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, binary_heap::PeekMut},
    fs::File,
    io::{self, BufReader, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use super::record::Record;

/// This many files of one size are merged into one, so that few are ever open.
const FAN_IN: usize = 32;
pub(super) const IO_BUFFER: usize = 1 << 16;

/// Sorted records in temporary files, which vanish with the process.
pub(super) struct Runs {
    folder: PathBuf,
    /// Each with the number of merges behind it, most first.
    files: Vec<(u32, File)>,
}

pub(super) fn sort(records: &mut Vec<Record>) {
    records.sort_unstable();
    records.dedup_by(|next, kept| kept.absorb(*next));
}

impl Runs {
    pub(super) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), files: Vec::new() }
    }

    pub(super) fn add(&mut self, sorted: &[Record]) -> io::Result<()> {
        let file = self.write(|output| {
            sorted.iter().try_for_each(|record| output.write_all(&record.0.to_be_bytes()))
        })?;
        self.files.push((0, file));
        while let Some(start) = self.files.len().checked_sub(FAN_IN)
            && let level = self.files[start].0
            && self.files[start..].iter().all(|&(other, _)| other == level)
        {
            let group = self.files.split_off(start);
            let file = self.write(|output| {
                merge(group, Vec::new(), |record| output.write_all(&record.0.to_be_bytes()))
            })?;
            self.files.push((level + 1, file));
        }
        Ok(())
    }

    /// Gives every record in order, those of the sorted lists in memory too.
    pub(super) fn finish(
        self,
        lists: Vec<Vec<Record>>,
        each: impl FnMut(Record) -> io::Result<()>,
    ) -> io::Result<()> {
        merge(self.files, lists, each)
    }

    fn write(&self, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<File> {
        let mut output = BufWriter::with_capacity(IO_BUFFER, tempfile::tempfile_in(&self.folder)?);
        fill(&mut output)?;
        let mut file = output.into_inner()?;
        file.rewind().map(|()| file)
    }
}

enum Source {
    File(BufReader<File>),
    List(std::vec::IntoIter<Record>),
}

impl Source {
    fn next(&mut self) -> io::Result<Option<Record>> {
        let mut bytes = [0; 16];
        match self {
            Self::List(list) => Ok(list.next()),
            Self::File(file) => match file.read_exact(&mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
                read => read.map(|()| Some(Record(u128::from_be_bytes(bytes)))),
            },
        }
    }
}

fn merge(
    files: Vec<(u32, File)>,
    lists: Vec<Vec<Record>>,
    mut each: impl FnMut(Record) -> io::Result<()>,
) -> io::Result<()> {
    let files =
        files.into_iter().map(|(_, file)| Source::File(BufReader::with_capacity(IO_BUFFER, file)));
    let mut sources: Vec<_> =
        files.chain(lists.into_iter().map(|list| Source::List(list.into_iter()))).collect();
    let mut heads = BinaryHeap::new();
    for (index, source) in sources.iter_mut().enumerate() {
        heads.extend(source.next()?.map(|record| Reverse((record, index))));
    }
    let mut pending = None::<Record>;
    while let Some(mut head) = heads.peek_mut() {
        let Reverse((record, index)) = *head;
        match sources[index].next()? {
            Some(next) => *head = Reverse((next, index)),
            None => drop(PeekMut::pop(head)),
        }
        if !pending.as_mut().is_some_and(|pending| pending.absorb(record)) {
            pending.replace(record).map_or(Ok(()), &mut each)?;
        }
    }
    pending.map_or(Ok(()), each)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_survive_two_levels_of_merging() {
        let folder = tempfile::tempdir().unwrap();
        let (mut runs, mut rng, mut expected) =
            (Runs::new(folder.path()), fastrand::Rng::with_seed(1), [0; 50]);
        for _ in 0..FAN_IN * FAN_IN + 40 {
            let mut records: Vec<_> = (0..5)
                .map(|_| rng.usize(..50))
                .inspect(|&key| expected[key] += 1)
                .map(|key| Record((key as u128) << 64 | 1))
                .collect();
            sort(&mut records);
            runs.add(&records).unwrap();
        }
        assert_eq!(runs.files.len(), 10);
        let mut merged = Vec::new();
        runs.finish(Vec::new(), |record| {
            merged.write_all(&[(record.0 as u32 == expected[record.position() as usize]).into()])
        })
        .unwrap();
        assert_eq!(merged, [1; 50]);
    }
}
