//! The line that holds a passphrase. The fuzzer includes this file, so it must stand alone.

use std::io::{self, Read};

use gavial_kem::internal::to_utf8;
use gavial_seal::Passphrase;
use zeroize::Zeroizing;

pub const MAX_LEN: usize = 64 << 10;

/// Every byte of the line counts, except for its end and a byte-order mark.
pub fn first_line(source: &mut dyn Read) -> io::Result<Passphrase> {
    let text = to_utf8(&read_line(source)?);
    let line = text.strip_suffix(b"\r").unwrap_or(&text);
    let line = str::from_utf8(line).map_err(|_| refusal("is not valid UTF-8"))?;
    if line.contains('\0') {
        return Err(refusal("holds a zero byte; is it UTF-16 without a byte-order mark?"));
    }
    Passphrase::new(line).map_err(io::Error::other)
}

/// Reads up to a line feed, byte by byte so as to take no more from a pipe.
fn read_line(source: &mut dyn Read) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut line = Zeroizing::new(Vec::with_capacity(MAX_LEN + 2));
    loop {
        let line_feed: &[u8] = match line[..] {
            [0xff, 0xfe, ..] => b"\n\0",
            [0xfe, 0xff, ..] => b"\0\n",
            _ => b"\n",
        };
        if line.len().is_multiple_of(line_feed.len()) && line.ends_with(line_feed) {
            let len = line.len() - line_feed.len();
            line.truncate(len);
            return Ok(line);
        }
        if line.len() > MAX_LEN {
            return Err(refusal(&format!("is longer than {} KiB", MAX_LEN >> 10)));
        }
        let mut byte = [0];
        match source.read_exact(&mut byte) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(line),
            result => result?,
        }
        line.extend(byte);
    }
}

fn refusal(cause: &str) -> io::Error {
    io::Error::other(format!("the passphrase {cause}"))
}
