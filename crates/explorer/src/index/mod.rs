//! An explorer in a file.

mod builder;
mod record;
mod runs;

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
    sync::{Mutex, PoisonError},
};

use tabiya_board::Board;

pub use self::builder::IndexBuilder;
use self::record::Record;
use crate::{Explorer, ExplorerError, Filter, Results, Statistics, async_trait};

const MAGIC: [u8; 8] = *b"TabiyaIx";
const FORMAT: u64 = 1;

/// A file that [`IndexBuilder`] wrote. A look-up reads only the few blocks that it needs.
pub struct Index {
    name: String,
    file: Mutex<File>,
    games: u64,
    records: u64,
}

impl Index {
    /// Checks that the file is a whole index in a known format.
    pub fn open(path: &Path) -> io::Result<Self> {
        let refuse = |cause| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        // The header and the footer are each the size of a record.
        let blocks = length / Record::BYTES;
        let halves = |Record(bits)| ((bits >> 64) as u64, bits as u64);
        match (blocks > 1).then(|| read_block(&mut file, 0)).transpose()?.map(halves) {
            Some((magic, FORMAT)) if magic.to_be_bytes() == MAGIC => {}
            Some((magic, _)) if magic.to_be_bytes() == MAGIC => {
                return refuse("a later release wrote this index");
            }
            _ => return refuse("it is not an explorer index"),
        }
        let (games, records) = halves(read_block(&mut file, blocks - 1)?);
        if records != blocks - 2 || length % Record::BYTES != 0 {
            return refuse("the index is cut short; build it again");
        }
        Ok(Self { name: path.display().to_string(), file: Mutex::new(file), games, records })
    }

    /// The games that went into it.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// What [`Explorer::look_up`] gives, without a runtime.
    pub fn statistics(&self, board: &Board, filter: &Filter) -> io::Result<Statistics> {
        let position = board.key().digest();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut low, mut high) = (1, self.records + 1);
        while low < high {
            let middle = low.midpoint(high);
            if read_block(&mut file, middle)?.position() < position {
                low = middle + 1
            } else {
                high = middle
            }
        }
        file.seek(SeekFrom::Start(low * Record::BYTES))?;
        let (mut input, mut total, mut moves) =
            (BufReader::new(&*file), Results::default(), Vec::new());
        for _ in low..=self.records {
            let record = read_record(&mut input)?;
            if record.position() != position {
                break;
            }
            let Some(results) = record.results(filter) else { continue };
            if record.arrivals() > 0 {
                total += results;
            }
            moves.extend(record.mv().map(|mv| (mv, results)));
        }
        let mut statistics = Statistics::new(total, moves);
        statistics.moves.retain(|found| board.legalize(found.mv).is_ok());
        Ok(statistics)
    }
}

fn read_block(file: &mut File, index: u64) -> io::Result<Record> {
    file.seek(SeekFrom::Start(index * Record::BYTES))?;
    read_record(file)
}

fn read_record(input: &mut impl Read) -> io::Result<Record> {
    let mut bytes = [0; 16];
    input.read_exact(&mut bytes).map(|()| Record(u128::from_be_bytes(bytes)))
}

#[async_trait]
impl Explorer for Index {
    fn name(&self) -> &str {
        &self.name
    }

    async fn look_up(&self, board: &Board, filter: &Filter) -> Result<Statistics, ExplorerError> {
        self.statistics(board, filter)
            .map_err(|error| ExplorerError::new(format!("cannot read {}: {error}", self.name)))
    }
}
