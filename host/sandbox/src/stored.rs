//! How guests are stored: an index with their schemas and limits, and their precompiled code. Only
//! the executable beside them reads these, so the format is not public.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::engine::Layout;

pub const INDEX: &str = "guests.json";

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub sha256: String,
    pub limits: Limits,
    pub schema: String,
}

pub(crate) fn code_file(name: &str, layout: Layout) -> String {
    match layout {
        Layout::Wide => format!("{name}.cwasm"),
        Layout::Narrow => format!("{name}.narrow.cwasm"),
    }
}

/// A file of code ends in its CRC-32, since damaged code would run as it is.
#[cfg(feature = "compile")]
pub(crate) fn with_checksum(code: &[u8]) -> Vec<u8> {
    [code, &crc32fast::hash(code).to_le_bytes()].concat()
}

/// The narrow layout is seldom read, and Terraform hashes it on every command.
#[cfg(feature = "compile")]
pub(crate) fn packed(code: &[u8], layout: Layout) -> Vec<u8> {
    match layout {
        Layout::Wide => with_checksum(code),
        Layout::Narrow => with_checksum(&miniz_oxide::deflate::compress_to_vec(code, 5)),
    }
}

pub(crate) fn checked(file: &[u8]) -> Option<&[u8]> {
    let (code, checksum) = file.split_last_chunk()?;
    (!code.is_empty() && crc32fast::hash(code).to_le_bytes() == *checksum).then_some(code)
}

pub(crate) fn unpacked(file: &[u8], layout: Layout) -> Option<Cow<'_, [u8]>> {
    let code = checked(file)?;
    match layout {
        Layout::Wide => Some(Cow::Borrowed(code)),
        Layout::Narrow => miniz_oxide::inflate::decompress_to_vec(code)
            .ok()
            .map(Cow::Owned),
    }
}
