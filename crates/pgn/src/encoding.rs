//! The text encodings that chess programs write.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Converts UTF-16 input to UTF-8 and drops a byte-order mark. Other bytes pass unchanged.
///
/// [`Reader`](crate::Reader) does this itself; call it to look at a file before choosing a parser.
pub fn from_utf16_if_needed<R: Read>(mut input: R) -> io::Result<impl Read> {
    let mut head = Vec::new();
    input.by_ref().take(4).read_to_end(&mut head)?;
    let unmarked = match head[..] {
        [1..=0x7f, 0, 1..=0x7f, 0] => Some(UTF_16LE),
        [0, 1..=0x7f, 0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(io::Cursor::new(head).chain(input)))
}

/// Decided for each piece of text, because databases joined from several files mix encodings.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
}
