//! How `package` and `install` find and check runtimes, and packages for other platforms.

use std::fs::File;
use std::io::Read;

use tfwasm_runtime::RELEASE;
use tfwasm_sandbox::Platform;
use zip::ZipArchive;

use crate::fixtures::{Folder, assert_contains, assert_refused, stamp};

#[test]
fn each_platform_gets_its_runtime_and_code_for_its_processor() {
    let folder = Folder::with_demo().with_all_runtimes();
    folder
        .run(&["package", "demo.wasm", "--platform", "all"])
        .ok();
    // The numbers are ELF's for x86-64 and AArch64.
    for (platform, suffix, machine, target) in [
        ("linux_amd64", "", 62, "x86_64-unknown-linux-musl"),
        ("linux_arm64", "", 183, "aarch64-unknown-linux-musl"),
        ("darwin_arm64", "", 183, "aarch64-apple-darwin"),
        ("darwin_amd64", "", 62, "x86_64-apple-darwin"),
        ("windows_amd64", ".exe", 62, "x86_64-pc-windows-gnu"),
        ("windows_arm64", ".exe", 183, "aarch64-pc-windows-gnullvm"),
    ] {
        let path = folder.path(&format!(
            "dist/terraform-provider-demo_1.2.0_{platform}.zip"
        ));
        let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
        let name = format!("terraform-provider-demo_v1.2.0{suffix}");
        assert_eq!(zip.name_for_index(0), Some(name.as_str()));
        let [executable, code] = [&name, "demo.cwasm"].map(|name| {
            let mut contents = Vec::new();
            zip.by_name(name)
                .unwrap()
                .read_to_end(&mut contents)
                .unwrap();
            contents
        });
        let runtime = folder.path(&format!("runtimes/tfwasm-runtime-{platform}"));
        assert!(executable == std::fs::read(runtime).unwrap(), "{platform}");
        assert_eq!(code[18], machine, "{platform}");
        assert!(
            String::from_utf8_lossy(&code).contains(target),
            "{platform}"
        );
    }
    assert_eq!(
        folder
            .read("dist/terraform-provider-demo_1.2.0_SHA256SUMS")
            .lines()
            .count(),
        7
    );
}

#[test]
fn platforms_can_be_named_one_by_one() {
    let folder = Folder::with_demo().with_all_runtimes();
    let flags = ["windows_amd64", "darwin_arm64", "windows_amd64"].map(|name| ["--platform", name]);
    let run = folder
        .run(&[&["package", "demo.wasm"], flags.as_flattened()].concat())
        .ok();
    assert_eq!(run.stdout.matches(".zip").count(), 2, "{run}");
    assert_contains(&run.stdout, &["windows_amd64.zip", "darwin_arm64.zip"]);
    assert_refused(
        &folder.run(&["package", "--platform", "linux_x64"]),
        2,
        "darwin_amd64",
    );
}

#[test]
fn a_bad_runtime_is_refused_before_anything_is_written() {
    let last = Platform::all().last().unwrap();
    let name = format!("runtimes/tfwasm-runtime-{last}");
    let remove = |folder: &Folder, name: &str| std::fs::remove_file(folder.path(name)).unwrap();
    type Spoil<'a> = &'a dyn Fn(&Folder);
    let spoilers: [(&str, Spoil); 6] = [
        ("is missing", &|folder| remove(folder, &name)),
        ("has no .sha256", &|folder| {
            remove(folder, &format!("{name}.sha256"))
        }),
        ("is damaged", &|folder| {
            folder.write(&name, stamp(RELEASE, last.target) + "!")
        }),
        ("is not a tfwasm runtime", &|folder| {
            folder.put_runtime(last, "another program")
        }),
        ("is from another release, \"0.1.0+1\"", &|folder| {
            folder.put_runtime(last, stamp("0.1.0+1", last.target))
        }),
        ("is for another platform", &|folder| {
            folder.put_runtime(last, stamp(RELEASE, "aarch64-apple-darwin"))
        }),
    ];
    for (problem, spoil) in spoilers {
        let folder = Folder::with_demo().with_all_runtimes();
        spoil(&folder);
        for command in ["package", "publish"] {
            let run = folder.run(&[command, "demo.wasm", "--platform", "all", "--out", "out"]);
            assert_refused(&run, 1, problem);
            assert_contains(&run.stderr, &[&format!("scripts/runtimes {last}")]);
            assert!(!folder.path("out").exists());
        }
    }
}

#[test]
fn a_bad_runtime_for_this_machine_is_not_passed_over() {
    let folder = Folder::with_demo().with_all_runtimes();
    folder.write(
        &format!("runtimes/tfwasm-runtime-{}", Platform::native()),
        "cut",
    );
    let run = folder.run(&["install", "demo.wasm", "--dir", "plugins"]);
    assert_refused(&run, 1, "is damaged");
    assert!(!folder.path("plugins").exists());
}
