//! `tfwasm verify`, and `inspect` on a package.

use std::fs;
use std::io::Write;

use tfwasm_sandbox::Platform;

use crate::fixtures::{Folder, assert_contains, assert_refused, guest, schema};

const MAC: &str = "terraform-provider-demo_1.2.0_darwin_arm64.zip";

#[track_caller]
fn assert_fails(folder: &Folder, line: &str, text: &str) {
    let run = folder.line(line);
    assert_eq!(run.code, Some(1), "{run}");
    assert_contains(&run.stdout, &["FAILED", text]);
}

#[test]
fn each_changed_byte_and_each_further_file_of_an_installed_provider_is_named() {
    let folder = Folder::with_demo();
    folder
        .line("install demo.wasm --dir plugins --limit fuel=7000000")
        .ok();
    let place = format!(
        "plugins/terraform.local/tfwasm/demo/1.2.0/{}",
        Platform::native()
    );
    let verify = format!("verify {place} demo.wasm --limit fuel=7000000");
    assert_fails(
        &folder,
        "verify plugins demo.wasm",
        "add `--limit fuel=7000000`",
    );
    assert_contains(
        &folder.line(&verify).ok().stdout,
        &["guest demo", "fuel=7000000"],
    );

    let files = folder.files(&place);
    assert!(files.len() >= 6, "{files:?}");
    for name in files {
        let path = folder.path(&format!("{place}/{name}"));
        let whole = fs::read(&path).unwrap();
        let mut changed = whole.clone();
        changed[whole.len() - 2] ^= 1;
        fs::write(&path, changed).unwrap();
        assert_fails(&folder, &verify, &name);
        fs::write(&path, whole).unwrap();
    }
    for name in ["version.dll", "more/file"] {
        folder.write(&format!("{place}/{name}"), "");
    }
    assert_fails(
        &folder,
        &verify,
        "more does not belong\n    version.dll does not belong",
    );
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::with_demo();
    let sparse = fs::File::create(folder.path(MAC)).unwrap();
    sparse.set_len(1 << 36).unwrap();
    let run = folder.line(&format!("verify {MAC} demo.wasm")).failed();
    assert_contains(&run.text(), &["larger than 1 GiB"]);
}

#[test]
fn a_package_of_other_guests_fails() {
    let folder = Folder::with_demo().with_all_runtimes();
    folder.write("other.wasm", guest(&schema("other"), "A"));
    folder.write("changed.wasm", guest(&schema("demo"), "B"));
    folder
        .line("package demo.wasm other.wasm --platform darwin_arm64")
        .ok();
    folder
        .line(&format!("verify dist/{MAC} other.wasm demo.wasm"))
        .ok();
    assert_fails(
        &folder,
        &format!("verify dist/{MAC} demo.wasm"),
        "other.cwasm does not belong",
    );
    assert_fails(
        &folder,
        &format!("verify dist/{MAC} changed.wasm other.wasm"),
        "and the one given has",
    );
    assert_refused(&folder.line("verify runtimes"), 1, "holds no provider");
    assert_fails(&folder, "verify demo.wasm", "is damaged");
}

#[test]
fn a_site_is_checked_against_its_own_guests() {
    let folder = Folder::with_demo().with_all_runtimes();
    let publish = "publish demo.wasm --out site --platform darwin_arm64 --platform windows_amd64";
    folder.line(publish).ok();
    folder.write("demo.wasm", guest(&schema("demo"), "B"));
    folder.line(&format!("{publish} --version 2.0.0")).ok();
    assert_eq!(
        folder
            .line("verify site")
            .ok()
            .stdout
            .matches("ok site/")
            .count(),
        4
    );

    let zip = folder.path(&format!("site/terraform.local/tfwasm/demo/{MAC}"));
    let whole = fs::read(&zip).unwrap();
    let mut dated = whole.clone();
    dated[10] ^= 1;
    fs::write(&zip, dated).unwrap();
    assert_fails(&folder, "verify site", "the zip differs");

    fs::write(&zip, whole).unwrap();
    let file = fs::File::options()
        .read(true)
        .write(true)
        .open(&zip)
        .unwrap();
    let mut archive = zip::ZipWriter::new_append(file).unwrap();
    archive
        .start_file("run.sh", zip::write::SimpleFileOptions::default())
        .unwrap();
    archive.write_all(b"touch ran").unwrap();
    archive.finish().unwrap();
    assert_fails(&folder, "verify site", "run.sh does not belong");
}

#[test]
fn inspect_reads_a_package() {
    let folder = Folder::with_demo().with_all_runtimes();
    folder
        .line("package demo.wasm --platform darwin_arm64 --limit depth=9")
        .ok();
    let said = folder.line(&format!("inspect dist/{MAC}")).ok().stdout;
    assert_contains(
        &said,
        &[
            "Provider:  demo 1.2.0",
            "for darwin_arm64",
            "demo_value",
            "depth=9",
        ],
    );
}
