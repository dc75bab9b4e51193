//! A provider whose files are damaged, rewritten or scattered, or that crashes, as a user sees it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{
    Cli, Run, TFWASM_RANDOM, Workspace, each_cli, install, provider_executable, random_plugins,
    tfwasm,
};

each_cli!(
    a_damaged_file_is_named_with_the_way_out,
    a_panic_says_where_and_the_way_out,
    a_package_of_links_into_a_store_works,
    an_init_that_shares_the_plugin_cache_leaves_an_apply_running,
);
// OpenTofu shows nothing of a provider that ends before its handshake.
each_cli!([terraform] a_failed_start_says_why);

fn pet(cli: &Cli) -> Workspace {
    let workspace = Workspace::new(cli);
    workspace.require(&[("random", TFWASM_RANDOM)]);
    workspace.config(r#"resource "random_pet" "a" {}"#);
    workspace
}

/// A workspace with its own copy of the provider, and that copy's executable.
fn with_own_copy(cli: &Cli) -> (Workspace, std::path::PathBuf) {
    let workspace = pet(cli);
    let plugins = workspace.path().join("plugins");
    Run::of(
        Command::new("cp")
            .arg("-R")
            .arg(random_plugins())
            .arg(&plugins),
    )
    .ok();
    (workspace, provider_executable(&plugins))
}

/// With a lock file from before the damage, the CLI itself would refuse the provider.
fn plan_anew(workspace: &Workspace) -> Run {
    workspace.write(".terraform.lock.hcl", "");
    workspace.init(&[&workspace.path().join("plugins")]);
    workspace.run(&["plan"])
}

/// As Bazel and Nix lay it out.
fn a_package_of_links_into_a_store_works(cli: &Cli) {
    let (workspace, executable) = with_own_copy(cli);
    let store = tempfile::tempdir().unwrap();
    let files = Vec::from_iter(fs::read_dir(executable.parent().unwrap()).unwrap());
    for (index, file) in files.into_iter().enumerate() {
        let (file, stored) = (file.unwrap().path(), store.path().join(index.to_string()));
        fs::rename(&file, &stored).unwrap();
        std::os::unix::fs::symlink(stored, file).unwrap();
    }
    plan_anew(&workspace).ok();
    assert!(workspace.apply().text("random_pet.a", "id").contains('-'));
}

fn a_damaged_file_is_named_with_the_way_out(cli: &Cli) {
    let (workspace, executable) = with_own_copy(cli);
    for name in ["guests.json", "random.cwasm"] {
        let path = executable.with_file_name(name);
        let whole = fs::read(&path).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() / 2] ^= 0x80;
        for contents in [
            None,
            Some(&[][..]),
            Some(&whole[..whole.len() / 2]),
            Some(&flipped),
        ] {
            contents
                .map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes))
                .unwrap();
            let text = plan_anew(&workspace).failed().text();
            assert!(
                text.contains(name) && text.contains("Install the provider again"),
                "{text}"
            );
            assert!(!text.contains("did not respond"), "{text}");
        }
        fs::write(&path, whole).unwrap();
    }

    fs::write(executable.with_file_name("guests.json"), "").unwrap();
    install(&[], &workspace.path().join("plugins"));
    workspace.init(&[&workspace.path().join("plugins")]);
    workspace.apply();
}

fn replace_with_script(executable: &Path, script: &str) {
    // A shell writes it, since a file that is open here while another test forks cannot be run.
    let write = r#"rm "$0" && printf '#!/usr/bin/env bash\n%s\n' "$1" > "$0""#;
    Run::of(
        Command::new("sh")
            .args(["-c", write])
            .arg(executable)
            .arg(script),
    )
    .ok();
    fs::set_permissions(executable, fs::Permissions::from_mode(0o755)).unwrap();
}

fn a_failed_start_says_why(cli: &Cli) {
    let (workspace, executable) = with_own_copy(cli);
    let real = provider_executable(random_plugins());
    replace_with_script(
        &executable,
        &format!("PLUGIN_CLIENT_CERT=nonsense exec {real:?}"),
    );
    let text = plan_anew(&workspace).failed().text();
    assert!(
        text.contains("PLUGIN_CLIENT_CERT is not a PEM certificate"),
        "{text}"
    );
}

fn a_panic_says_where_and_the_way_out(cli: &Cli) {
    let (workspace, executable) = with_own_copy(cli);
    // The test harness prints lines of its own before the handshake.
    let this = std::env::current_exe().unwrap();
    let test = "damage::a_provider_that_panics";
    replace_with_script(
        &executable,
        &format!("exec {this:?} --exact {test} --nocapture > >(grep --line-buffered -o '1|6|.*')"),
    );
    let text = plan_anew(&workspace).failed().text();
    assert!(
        text.contains("crashed at tests/e2e/damage.rs:")
            && text.contains("Install the provider again"),
        "{text}"
    );
    assert!(!text.contains("Sample-Value-01"), "{text}");
}

/// Started by Terraform, this is the provider of the test above.
#[test]
fn a_provider_that_panics() {
    if tfwasm_server::started_by_terraform() {
        tfwasm_runtime::report_panics();
        let secret = std::hint::black_box("Sample-Value-01");
        return tfwasm_server::serve(move || panic!("cannot slice {secret}")).unwrap();
    }
    let mut provider = Command::new(std::env::current_exe().unwrap());
    provider.args(["--exact", "damage::a_provider_that_panics", "--nocapture"]);
    let run = Run::of(provider.env(tfwasm_server::COOKIE_NAME, tfwasm_server::COOKIE));
    assert!(
        run.code == Some(2) && run.stderr.starts_with("panic: tfwasm "),
        "{run}"
    );
}

fn an_init_that_shares_the_plugin_cache_leaves_an_apply_running(cli: &Cli) {
    let (running, other) = (pet(cli), pet(cli));
    let (mirror, cache) = (running.path().join("mirror"), running.path().join("cache"));
    Run::of(
        tfwasm()
            .args(["package", "--builtin", "--out"])
            .arg(mirror.join(TFWASM_RANDOM)),
    )
    .ok();
    fs::create_dir(&cache).unwrap();
    running.env("TF_PLUGIN_CACHE_DIR", cache.to_str().unwrap());
    running.init(&[&mirror]);

    // Between two calls of the guest, another folder's `init` unzips into the cache. Whether that
    // stops at the busy executable depends on the kernel, so the code is then emptied for certain.
    let code = provider_executable(&cache.join(TFWASM_RANDOM)).with_file_name("random.cwasm");
    let (cli, other) = (cli.path.display(), other.path().display());
    running.config(&format!(
        r#"resource "random_pet" "before" {{}}
        resource "terraform_data" "meanwhile" {{
          depends_on = [random_pet.before]
          provisioner "local-exec" {{
            command = "'{cli}' -chdir='{other}' init -plugin-dir='{}'; test -s '{1}' && : > '{1}'"
          }}
        }}
        resource "random_password" "after" {{
          depends_on = [terraform_data.meanwhile]
          length     = 20
        }}"#,
        mirror.display(),
        code.display()
    ));
    assert_eq!(
        running
            .apply()
            .text("random_password.after", "result")
            .len(),
        20
    );
}
