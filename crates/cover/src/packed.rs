//! Files that are packed with gzip.

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;

/// The bytes of the file with this name, which are unpacked as they are read if it ends in `.gz`.
pub fn unpacked<'a>(name: &Path, bytes: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    let is_packed = name
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    if is_packed {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    }
}
