//! Opening a file however it is packed or encoded.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read},
    path::Path,
};

use crate::Error;

pub(crate) type Input = Box<dyn Read + Send>;

/// Opens a file, or standard input for `-`. Gzip, Zstandard and UTF-16 are told by content and undone.
pub fn open_input(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    let open = || -> io::Result<Input> {
        let raw: Input = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let (head, raw) = peek(raw, 6)?;
        let unsupported =
            |format| Err(io::Error::other(format!("it is a {format} archive; unpack it first")));
        let plain: Input = match head[..] {
            [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(raw)),
            // The second is a skippable frame, with which the Lichess database files begin.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Box::new(zstd::Decoder::with_buffer(BufReader::new(raw))?)
            }
            [b'P', b'K', 3, 4, ..] => return unsupported("zip"),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => return unsupported("bzip2"),
            [0xfd, b'7', b'z', b'X', b'Z', 0] => return unsupported("xz"),
            [b'7', b'z', 0xbc, 0xaf, ..] => return unsupported("7z"),
            _ => raw,
        };
        Ok(Box::new(tabiya_pgn::from_utf16_if_needed(plain)?))
    };
    open().map_err(|cause| Error::Read { path: path.into(), cause })
}

/// Reads a text file of up to 1 MiB, in UTF-8, UTF-16 or Windows-1252.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read_up_to(path, 1)
}

pub(crate) fn read_up_to(path: &Path, mebibytes: u64) -> Result<String, Error> {
    let (mut bytes, limit) = (Vec::new(), mebibytes << 20);
    let cause = match open_input(path)?.take(limit + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= limit => return Ok(decode(bytes)),
        Ok(_) => io::Error::other(format!("it is past the limit of {mebibytes} MiB")),
        Err(cause) => cause,
    };
    Err(Error::Read { path: path.into(), cause })
}

pub(crate) fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        encoding_rs::WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into()
    })
}

/// The first bytes of an input, and the input with them put back.
pub(crate) fn peek(mut input: Input, count: u64) -> io::Result<(Vec<u8>, Input)> {
    let mut head = Vec::new();
    input.by_ref().take(count).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(input))))
}
