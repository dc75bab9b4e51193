//! Each route by which a provider reaches a colleague, with the lines that `publish` prints, to an apply.

use std::fs;
use std::process::Command;

use tfwasm_sandbox::Platform;

use crate::fixtures::{Folder, assert_contains, guest, schema};
use crate::servers::{Keyring, Server};
use crate::support::{Cli, Run, Workspace, each_cli};

each_cli!(a_web_server_is_a_network_mirror);
each_cli!([terraform, tofu]
    a_lock_file_from_one_route_suits_the_others,
    a_signed_site_is_a_registry,
);
each_cli!([tofu] the_layout_goes_through_an_oci_registry);

const SOURCE: &str = "example.com/team/demo";

/// The paragraph of `publish`'s output that holds `word`.
#[track_caller]
fn paragraph(published: &Run, word: &str) -> String {
    let mut paragraphs = published.stdout.split("\n\n");
    let found = paragraphs.find(|paragraph| paragraph.contains(word));
    format!("{}\n", found.expect(word))
}

/// The arguments of the printed command that begins so.
fn printed_command(published: &Run, start: &str) -> Vec<String> {
    let mut lines = published.stdout.lines();
    let line = lines.find(|line| line.starts_with(start)).unwrap();
    shlex::split(line).unwrap().split_off(1)
}

/// A colleague's folder, with the printed block and this CLI configuration.
fn colleague(cli: &Cli, published: &Run, settings: &str) -> Workspace {
    let workspace = Workspace::new(cli);
    workspace.write("providers.tf", paragraph(published, "required_providers"));
    workspace.config(r#"resource "demo_value" "a" {}"#);
    workspace.write(".terraformrc", settings);
    workspace
}

fn lock_all_platforms(workspace: &Workspace, published: &Run) -> String {
    Run::of(
        workspace
            .command(&[])
            .args(printed_command(published, "terraform providers")),
    )
    .ok();
    let lock = workspace.read(".terraform.lock.hcl");
    assert_eq!(lock.matches("h1:").count(), 6, "{lock}");
    lock
}

#[track_caller]
fn assert_applies(workspace: &Workspace, init_options: &[&str], result: &str) {
    workspace.run(&[&["init"], init_options].concat()).ok();
    assert_eq!(workspace.apply().text("demo_value.a", "result"), result);
}

/// Puts another valid provider in the place of this machine's zip.
fn swap_zip(folder: &Folder, source: &str) {
    folder.write("other.wasm", guest(&schema("demo"), "tampered"));
    folder.line("package other.wasm").ok();
    let zip = format!("terraform-provider-demo_1.2.0_{}.zip", Platform::native());
    let [from, to] = [format!("dist/{zip}"), format!("site/{source}/{zip}")];
    fs::copy(folder.path(&from), folder.path(&to)).unwrap();
}

fn a_lock_file_from_one_route_suits_the_others(cli: &Cli) {
    let folder = Folder::with_demo().with_all_runtimes();
    let options = format!("demo.wasm --source {SOURCE} --version 2.0.0 --limit memory=1GiB");
    let site = "a site's $HOME";
    let mut publish = folder.command(&["publish", "--out", site]);
    let published = Run::of(publish.args(options.split(' '))).ok();
    folder
        .line(&format!("install {options} --dir plugins"))
        .ok();
    folder
        .line(&format!("package {options} --out zips/{SOURCE}"))
        .ok();

    let first = colleague(cli, &published, &paragraph(&published, "filesystem_mirror"));
    let for_all = lock_all_platforms(&first, &published);
    assert_applies(&first, &["-lockfile=readonly"], "A");
    let second = colleague(cli, &published, "");
    second.init(&[&folder.path("plugins")]);

    for (lock, dir) in [
        (&for_all, "plugins"),
        (&for_all, "zips"),
        (&second.read(".terraform.lock.hcl"), site),
    ] {
        let workspace = colleague(cli, &published, "");
        workspace.write(".terraform.lock.hcl", lock);
        let dir = format!("-plugin-dir={}", folder.path(dir).display());
        assert_applies(&workspace, &["-lockfile=readonly", &dir], "A");
    }
}

fn a_web_server_is_a_network_mirror(cli: &Cli) {
    let folder = Folder::with_demo().with_all_runtimes();
    let server = Server::of_site(&folder);
    let publish = format!("publish demo.wasm --source {SOURCE} --out site/providers");
    let first = folder.line(&publish).ok();
    folder.write("demo.wasm", guest(&schema("demo"), "B"));
    let second = folder.line(&format!("{publish} --version 2.0.0")).ok();

    let url = format!("{}/providers", server.host);
    let fresh = |published| {
        let settings = paragraph(published, "network_mirror").replace("SERVER/PATH", &url);
        let workspace = colleague(cli, published, &settings);
        server.be_trusted_in(&workspace);
        workspace
    };
    assert_applies(&fresh(&first), &[], "A");
    assert_applies(&fresh(&second), &[], "B");

    swap_zip(&folder, &format!("providers/{SOURCE}"));
    assert_contains(&fresh(&first).run(&["init"]).failed().text(), &["checksum"]);
}

fn a_signed_site_is_a_registry(cli: &Cli) {
    let folder = Folder::with_demo().with_all_runtimes();
    let (server, keyring) = (Server::of_site(&folder), Keyring::new(&folder));
    let source = format!("{}/team/demo", server.host);
    let publish = format!("publish demo.wasm --source {source} --out site --gpg-key team");
    let published = keyring.line(&folder, &publish).ok();
    let site = folder.snapshot("site");
    assert_contains(
        &keyring.line(&folder, &publish).ok().stderr,
        &["already published"],
    );
    assert_eq!(folder.snapshot("site"), site);

    let fresh = || {
        let workspace = colleague(cli, &published, "");
        server.be_trusted_in(&workspace);
        workspace
    };
    let workspace = fresh();
    lock_all_platforms(&workspace, &published);
    assert_applies(&workspace, &["-lockfile=readonly"], "A");

    let sums = site.keys().find_map(|name| name.strip_suffix(".sig"));
    let sums = folder.path("site").join(sums.unwrap());
    keyring.sign("stranger", &sums);
    assert_contains(&fresh().run(&["init"]).failed().text(), &["sign"]);

    keyring.sign("team", &sums);
    fresh().run(&["init"]).ok();
    swap_zip(&folder, &source);
    assert_contains(&fresh().run(&["init"]).failed().text(), &["checksum"]);
}

fn the_layout_goes_through_an_oci_registry(cli: &Cli) {
    let folder = Folder::with_demo().with_all_runtimes();
    let server = Server::oci_registry(&folder);
    let publish = format!("publish demo.wasm --source {SOURCE} --out site --oci layout");
    let first = folder.line(&publish).ok();
    folder.write("demo.wasm", guest(&schema("demo"), "B"));
    let second = folder.line(&format!("{publish} --version 2.0.0")).ok();

    for (published, result) in [(first, "A"), (second, "B")] {
        let on_server = |text: &String| text.replace("REGISTRY", &server.host);
        let mut oras = Command::new("oras");
        oras.args(printed_command(&published, "oras ").iter().map(on_server));
        oras.args(["--to-plain-http=false", "--to-ca-file", "server.crt"]);
        Run::of(oras.current_dir(folder.path(""))).ok();

        let workspace = colleague(cli, &published, "");
        workspace.write(".tofurc", on_server(&paragraph(&published, "oci_mirror")));
        server.be_trusted_in(&workspace);
        assert_applies(&workspace, &[], result);
    }
}
