//! Every HCL block of the README and the written docs. Each is applied alone, unless it is listed here.

use std::collections::BTreeMap;

use super::page::{Shell, blocks, written_blocks};
use crate::catalog::SECRET;
use crate::support::{
    AGE_KEYS, Cli, HASHICORP_RANDOM, Run, TFWASM_RANDOM, Workspace, each_cli, hashicorp_plugins,
    pki_plugins, random_plugins, tfwasm,
};

each_cli!(
    each_other_block_applies_alone,
    a_live_password_is_sealed,
    one_resource_moves_between_providers,
    the_first_plan_gives_the_secret_check,
    the_mirror_serves_the_stand_in,
    a_test_overrides_a_value,
    the_guests_of_the_guides_pass_their_cases,
);

const GUIDE: &str = "it needs a database: the scenarios of `guide` run it";
const PKI: &str = "it needs the CA, or an old state: the scenarios of `pki` run it";
const BELOW: &str = "it needs steps around it: a scenario below runs it";

/// The sections whose one block cannot be applied alone, and why.
const LISTED: [(&str, &str); 19] = [
    ("secrets.md#Make a sealed password", GUIDE),
    ("secrets.md#The key from a vault or a KMS", GUIDE),
    ("secrets.md#A provider that logs in with the secret", GUIDE),
    ("secrets.md#Hundreds of secrets", GUIDE),
    ("secrets.md#AWS Secrets Manager", GUIDE),
    ("certificates.md#A private CA with an offline root", PKI),
    ("certificates.md#A key for a write-only argument", PKI),
    ("certificates.md#A leaked leaf", PKI),
    ("certificates.md#Roll a CA over", PKI),
    ("certificates.md#A JWKS that overlaps", PKI),
    ("certificates.md#Move from hashicorp/tls", PKI),
    (SEAL, BELOW),
    (MOVE, BELOW),
    (DERIVE, BELOW),
    (MIRROR, BELOW),
    (OVERRIDE, BELOW),
    (TUTORIAL, BELOW),
    (EXPIRES, BELOW),
    (SEALED_GUEST, BELOW),
];
const SEAL: &str = "secrets.md#Seal a live secret";
const MOVE: &str = "migration.md#Move one resource";
const DERIVE: &str = "seeds.md#Secrets";
const MIRROR: &str = "teams.md#Choose a route";
const OVERRIDE: &str = "teams.md#`terraform test`";
const TUTORIAL: &str = "tutorial.md#3. Change it, and test it";
const EXPIRES: &str = "resources.md#One that expires";
const SEALED_GUEST: &str = "resources.md#One that is sealed";

fn hcl(section: &str) -> String {
    blocks(section, "hcl").concat()
}

fn each_other_block_applies_alone(cli: &Cli) {
    let mut listed = BTreeMap::from(LISTED);
    for block in written_blocks() {
        let is_hcl = ["hcl", "terraform", "tf"].contains(&block.language.as_str());
        // An entry is used up, so a second block under its heading is run.
        if !is_hcl || listed.remove(block.section.as_str()).is_some() {
            continue;
        }
        println!("Applying {}. If that cannot work, list it.", block.section);
        let workspace = Workspace::new(cli);
        workspace.write("key.txt", AGE_KEYS[0].identity);
        workspace.write("recipients.txt", AGE_KEYS[0].recipient);
        if !block.text.contains("required_providers") {
            let pki = "terraform.local/tfwasm/pki";
            workspace.require(&[("random", TFWASM_RANDOM), ("pki", pki)]);
        }
        workspace.config(&block.text);
        workspace.init(&[random_plugins(), pki_plugins()]);
        workspace.try_apply(&[]).ok();
        workspace.assert_settled();
    }
    assert!(listed.is_empty(), "these have no HCL: {listed:?}");
}

/// Has applied that configuration with the real hashicorp/random.
fn upstream(workspace: &Workspace, config: &str) {
    workspace.require(&[("random", HASHICORP_RANDOM)]);
    workspace.config(config);
    workspace.init(&[hashicorp_plugins()]);
    workspace.apply();
}

fn a_live_password_is_sealed(cli: &Cli) {
    let (shell, start) = (Shell::new(cli, None), "secrets.md#Make a sealed password");
    upstream(
        &shell.0,
        r#"resource "random_password" "db" { length = 32 }"#,
    );
    let old = shell.0.state();
    shell.0.require(&[("random", TFWASM_RANDOM)]);
    shell.run(&format!(
        "terraform state replace-provider -auto-approve {HASHICORP_RANDOM} {TFWASM_RANDOM}"
    ));
    shell.run(&blocks(start, "sh")[0]);
    let first = hcl(start);
    let (provider, _) = first.split_once("\nresource ").unwrap();
    shell.0.config(&format!("{provider}{}", hcl(SEAL)));
    shell.0.init(&[random_plugins()]);
    shell.run("terraform apply; tfwasm audit terraform.tfstate");
    let opened = shell.run(&blocks("emergencies.md#Someone needs the password", "sh")[1]);
    assert_eq!(opened, old.text("random_password.db", "result"));
}

fn one_resource_moves_between_providers(cli: &Cli) {
    let workspace = Workspace::new(cli);
    upstream(
        &workspace,
        r#"resource "random_string" "database" { length = 24 }"#,
    );
    let old = workspace.state();
    workspace.write("providers.tf", "");
    workspace.config(&hcl(MOVE).replace("hashicorp/random", HASHICORP_RANDOM));
    workspace.init(&[hashicorp_plugins(), random_plugins()]);
    assert_eq!(
        workspace.apply().text("random_password.database", "result"),
        old.text("random_string.database", "result")
    );
}

fn the_first_plan_gives_the_secret_check(cli: &Cli) {
    let (workspace, check) = (cli.workspace(&hcl(DERIVE)), crate::secret_check::CHECKS[0]);
    workspace.var("root_secret", SECRET);
    assert!(workspace.try_plan(&[]).failed().text().contains(check));
    workspace.config(&hcl(DERIVE).replace('?', check));
    workspace.try_apply(&[]).ok();
}

fn the_mirror_serves_the_stand_in(cli: &Cli) {
    let workspace = Workspace::new(cli);
    let site = workspace.path().join("site");
    let platform = tfwasm_sandbox::Platform::native().to_string();
    let mut publish = tfwasm();
    publish.args(["publish", "--builtin", "--as", "hashicorp/random"]);
    Run::of(publish.args(["--platform", &platform, "--out"]).arg(&site)).ok();
    workspace.write(
        ".terraformrc",
        hcl(MIRROR).replace("/srv/site", site.to_str().unwrap()),
    );
    workspace.config(r#"resource "random_pet" "only_in_tfwasm" { seed = "a" }"#);
    workspace.run(&["init"]).ok();
    workspace.apply();
}

fn a_test_overrides_a_value(cli: &Cli) {
    let workspace = cli.workspace(r#"resource "random_pet" "server" {}"#);
    let mut test = hcl(OVERRIDE);
    if cli.is_tofu {
        test = test.replace("override_during", "#");
    }
    test += r#"run "plan" {
                 command = plan
                 assert {
                   condition     = random_pet.server.id == "calm-swan"
                   error_message = "not overridden"
                 }
               }"#;
    workspace.write("main.tftest.hcl", test);
    assert!(workspace.run(&["test"]).ok().stdout.contains("1 passed"));
}

/// One guest holds all the Python of the docs, since each build compiles an interpreter.
fn the_guests_of_the_guides_pass_their_cases(cli: &Cli) {
    let shell = Shell::new(cli, None);
    shell.run("tfwasm new demo --lang python");
    let more = written_blocks().filter(|it| it.language == "python" && it.section != TUTORIAL);
    let more = String::from_iter(more.map(|it| it.text.as_str()));
    // The guide asks for this edit in words.
    let more = more.replace(r#""demo_token","#, r#""demo_token", seal=True,"#);
    shell
        .0
        .write("demo/main.py", blocks(TUTORIAL, "python").concat() + &more);
    let cases = [TUTORIAL, EXPIRES, SEALED_GUEST].map(hcl).concat();
    shell
        .0
        .write("demo/cases.hcl", shell.0.read("demo/cases.hcl") + &cases);
    shell.0.write(
        "demo/example/zone.tf",
        r#"resource "demo_zone" "readme" {}"#,
    );
    let applied =
        shell.run("cd demo; tfwasm run -- terraform -chdir=example apply; tfwasm test --runs 0");
    assert!(applied.contains("m0ydkf091j8o"), "{applied}");
}
