//! The cache of compiled code changes nothing but the time.

use std::collections::BTreeMap;
use std::{fs, thread};

use tfwasm_sandbox::{Cache, Compiled, Limits};

use crate::fixtures::Folder;
use crate::support::{Run, test_guest};

/// Packages a guest, with the cache in a folder of that name.
fn package(folder: &Folder, guest: &str, cache: &str, out: &str) -> BTreeMap<String, String> {
    let mut command = folder.command(&["package", "--out", out]);
    Run::of(
        command
            .arg(test_guest(guest))
            .env("XDG_CACHE_HOME", folder.path(cache)),
    )
    .ok();
    folder.snapshot(out)
}

#[test]
fn a_package_is_the_same_whatever_state_the_cache_is_in() {
    let folder = Folder::new();
    // Nobody can write below a file, not even root.
    folder.write("file", "");
    let uncached = package(&folder, "good", "file", "uncached");

    thread::scope(|scope| {
        for out in ["one", "other"] {
            scope.spawn(|| assert_eq!(package(&folder, "good", "cache", out), uncached));
        }
    });
    let entries = folder.snapshot("cache/tfwasm");
    assert!(
        entries.keys().any(|name| name.ends_with(".guest")),
        "{entries:?}"
    );
    assert_eq!(package(&folder, "good", "cache", "warm"), uncached);

    for name in entries.keys() {
        let path = folder.path("cache/tfwasm").join(name);
        let mut contents = fs::read(&path).unwrap();
        let middle = contents.len() / 2;
        contents[middle] ^= 1;
        fs::write(path, contents).unwrap();
    }
    assert_eq!(package(&folder, "good", "cache", "damaged"), uncached);

    // Most of its functions are those of `good`, as after an edit.
    let edited = package(&folder, "bad", "cache", "edited");
    assert_eq!(edited, package(&folder, "bad", "file", "edited uncached"));
}

#[test]
fn the_cache_keeps_to_its_size_and_drops_the_oldest() {
    let folder = Folder::new();
    let fill = |guest, max_bytes| {
        let cache = Cache {
            folder: folder.path(""),
            max_bytes,
        };
        let wasm = fs::read(test_guest(guest)).unwrap();
        let compiled = Compiled::cached(&wasm, &Limits::default(), Some(cache)).unwrap();
        let size = |name: &String| fs::metadata(folder.path(name)).unwrap().len();
        (
            compiled.survey.sha256,
            folder.files("").iter().map(size).sum::<u64>(),
        )
    };
    let (old, size) = fill("good", u64::MAX);
    let (new, total) = fill("bad", size * 11 / 10);
    assert!(total <= size * 11 / 10);
    let holds = |hash: &str| folder.files("").iter().any(|name| name.starts_with(hash));
    assert_eq!((holds(&old), holds(&new)), (false, true));
}
