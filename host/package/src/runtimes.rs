//! Finds the executable that serves guests on a platform, and checks it without running it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tfwasm_sandbox::Platform;
use tfwasm_sandbox::folder::beside_executable;
use tfwasm_value::quoted;

use crate::{Error, Result, files};

pub struct Runtimes {
    pub folder: PathBuf,
    release: &'static str,
}

pub struct Runtime {
    pub platform: Platform,
    /// It is `tfwasm` itself, which serves as a runtime does.
    pub is_copy: bool,
    pub(crate) executable: Vec<u8>,
}

impl Runtimes {
    /// Takes the caller's own release, since its precompiled code suits no other's runtimes.
    pub fn locate(release: &'static str) -> Result<Self> {
        let folder = match env::var_os("TFWASM_RUNTIMES").filter(|named| !named.is_empty()) {
            Some(named) => named.into(),
            None => beside_executable("runtimes").ok_or_else(|| {
                Error::io("find", Path::new("tfwasm"))(ErrorKind::NotFound.into())
            })?,
        };
        Ok(Self { folder, release })
    }

    pub fn get(&self, platform: Platform) -> Result<Runtime> {
        let name = format!("tfwasm-runtime-{platform}");
        let path = self.folder.join(&name);
        let refuse = |problem: &str| Error::Runtime {
            platform,
            path: path.clone(),
            problem: problem.to_owned(),
            release: self.release,
        };
        let Some(executable) = files::read(&path)? else {
            if platform != Platform::native() {
                return Err(refuse("is missing"));
            }
            let own = env::current_exe().map_err(Error::io("find", Path::new("tfwasm")))?;
            let executable = fs::read(&own).map_err(Error::io("read", &own))?;
            return Ok(Runtime {
                platform,
                is_copy: true,
                executable,
            });
        };
        let checksum = files::read(&self.folder.join(format!("{name}.sha256")))?;
        let checksum = checksum.ok_or_else(|| refuse("has no .sha256 file beside it"))?;
        if !checksum.starts_with(files::sha256(&executable).as_bytes()) {
            return Err(refuse("is damaged: it does not match its .sha256 file"));
        }
        match stamp(&executable) {
            None => Err(refuse("is not a tfwasm runtime")),
            Some((release, _)) if release != self.release => Err(refuse(&format!(
                "is from another release, {}",
                quoted(release)
            ))),
            Some((_, target)) if machine(target) != machine(platform.target) => Err(refuse(
                &format!("is for another platform, {}", quoted(target)),
            )),
            Some(_) => Ok(Runtime {
                platform,
                is_copy: false,
                executable,
            }),
        }
    }
}

/// The release and the target, from the text `<tfwasm-runtime RELEASE TARGET>` in the file.
pub(crate) fn stamp(executable: &[u8]) -> Option<(&str, &str)> {
    const START: &[u8] = b"<tfwasm-runtime ";
    let rest = &executable[memchr::memmem::find(executable, START)? + START.len()..];
    str::from_utf8(&rest[..memchr::memchr(b'>', rest)?])
        .ok()?
        .split_once(' ')
}

/// A target without its last word. Precompiled code does not depend on the C library.
pub(crate) fn machine(target: &str) -> &str {
    target
        .rsplit_once('-')
        .map_or(target, |(machine, _)| machine)
}
