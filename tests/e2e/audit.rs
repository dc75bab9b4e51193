//! `tfwasm audit` on what the real CLIs and providers write.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{
    AGE_KEYS, Cli, HASHICORP_RANDOM, Run, Workspace, each_cli, hashicorp_plugins, tfwasm,
};

each_cli!([terraform, tofu]
    each_secret_and_copy_is_found_in_each_kind_of_file,
    its_way_out_leads_to_a_clean_state,
);

const LEAKY: &str = r##"
    variable "token" {
      sensitive = true
      default   = "t0ken-of-a-vendor"
    }
    variable "owner" {
      sensitive = true
      default   = "payments-team"
    }
    resource "random_password" "db" {
      length           = 20
      min_special      = 6
      override_special = "<&\"/% +"
    }
    resource "random_string" "key" { length = 32 }
    resource "random_string" "short" { length = 8 }
    resource "random_id" "suffix" { byte_length = 8 }
    locals { bare = nonsensitive(random_password.db.result) }
    resource "terraform_data" "copies" {
      triggers_replace = {
        url    = "postgres://app:${urlencode(local.bare)}@db/shop"
        json   = jsonencode({ password = local.bare })
        basic  = "Basic ${base64encode("app:${local.bare}")}"
        nested = base64encode(jsonencode({ auth = base64encode("ab:${local.bare}") }))
        gzip   = base64gzip("#cloud-config\n${local.bare}")
        vendor = "Bearer ${nonsensitive(var.token)}"
        pem    = "x: -----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY-----"
        keyed  = { (local.bare) = 1 }
        marked = var.token
        name   = "${var.owner}-${random_id.suffix.hex}-${random_string.short.result}"
        host   = "db.internal"
      }
    }
    module "legacy" { source = "./legacy" }
    output "password" {
      value     = random_password.db.result
      sensitive = true
    }
    output "bucket" { value = "logs-${random_id.suffix.hex}" }
"##;

/// Of `show -json` with those arguments, or else of the state file.
fn audit(workspace: &Workspace, shown: Option<&[&str]>, options: &[&str]) -> Run {
    let text = match shown {
        Some(arguments) => {
            workspace
                .run(&[&["show", "-json"], arguments].concat())
                .ok()
                .stdout
        }
        None => workspace.read("terraform.tfstate"),
    };
    workspace.write("audited.json", text);
    Run::of(
        tfwasm()
            .args(["audit", "audited.json"])
            .args(options)
            .current_dir(workspace.path()),
    )
}

/// Each as `ADDRESS.ATTRIBUTE KIND WHEN`.
fn findings(workspace: &Workspace, shown: Option<&[&str]>) -> BTreeSet<String> {
    let run = audit(workspace, shown, &["--json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let line = |it: &Value| {
        let [address, attribute, kind, when] =
            ["address", "attribute", "kind", "when"].map(|key| it[key].as_str().unwrap());
        format!("{address}.{attribute} {kind} {when}")
    };
    let found = BTreeSet::from_iter(
        report[0]["findings"]
            .as_array()
            .expect(&run.stderr)
            .iter()
            .map(line),
    );
    assert_eq!(run.code, Some((!found.is_empty()).into()));
    found
}

fn lines(text: &str, when: &str) -> BTreeSet<String> {
    text.split(',')
        .map(|it| format!("{} {when}", it.trim()))
        .collect()
}

fn each_secret_and_copy_is_found_in_each_kind_of_file(cli: &Cli) {
    let workspace = Workspace::new(cli);
    workspace.require(&[("random", HASHICORP_RANDOM)]);
    workspace.config(LEAKY);
    workspace.write(
        "legacy/main.tf",
        "resource \"random_bytes\" \"a\" { length = 16 }",
    );
    workspace.write("legacy/providers.tf", workspace.read("providers.tf"));
    workspace.init(&[hashicorp_plugins()]);
    let sources = "random_password.db.result secret, random_password.db.bcrypt_hash secret, random_string.key.result likely,
        module.legacy.random_bytes.a.hex secret, module.legacy.random_bytes.a.base64 secret";
    let copy = |text: &str| {
        Vec::from_iter(
            text.split(", ")
                .map(|it| format!("terraform_data.copies.triggers_replace.{it}")),
        )
        .join(",")
    };

    let plan = workspace.plan();
    let found = findings(&workspace, Some(&[plan.file.to_str().unwrap()]));
    let planned = format!(
        "{sources}, output.password. sensitive, {}",
        copy("marked sensitive, vendor sensitive, pem private_key")
    );
    let saved = lines("var.token. sensitive, var.owner. sensitive", "stored");
    assert!(
        found.is_superset(&(&lines(&planned, "planned") | &saved)),
        "{found:#?}"
    );

    let state = workspace.apply_plan(&plan);
    let copies = copy(
        r#"url secret, json secret, basic secret, nested secret, gzip secret, vendor sensitive, pem private_key, marked sensitive, keyed["(secret)"] secret"#,
    );
    let stored = lines(
        &format!("{sources}, output.password. secret, {copies}"),
        "stored",
    );
    for shown in [None, Some(&[][..])] {
        assert_eq!(findings(&workspace, shown), stored);
        let run = audit(&workspace, shown, &[]);
        for part in [
            "The source of module.legacy must change",
            "to   = random_sealed_bytes.a",
            "copied from random_password.db.result",
        ] {
            assert!(run.stdout.contains(part), "{run}");
        }
        let password = state.text("random_password.db", "result");
        let mut pieces = (0..12).map(|at| &password[at..at + 8]).chain(["t0ken"]);
        assert!(!pieces.any(|it| run.stdout.contains(it)), "{run}");
    }

    let allow = [
        "random_password.db",
        "random_string.key.result",
        "module.legacy",
        "output.password",
        "terraform_data.cop",
    ];
    let allow = allow.map(|it| format!("--allow={it}"));
    let mut options = Vec::from_iter(allow.iter().map(String::as_str));
    let run = audit(&workspace, None, &options).failed();
    assert!(
        run.stderr
            .contains("terraform_data.cop` matches no finding"),
        "{run}"
    );
    options.push("--allow=terraform_data.copies");
    audit(&workspace, None, &options).ok();
}

fn its_way_out_leads_to_a_clean_state(cli: &Cli) {
    let provider = format!(
        "provider \"random\" {{ seal_to = {} }}\n",
        AGE_KEYS[0].list()
    );
    let resources = |password: &str, string: &str| {
        format!(
            "{provider}resource \"{password}\" \"a\" {{ length = 20 }}\nresource \"{string}\" \"b\" {{ length = 20 }}\n"
        )
    };
    let workspace = cli.workspace(&resources("random_password", "random_string"));
    let before = workspace.apply();
    let advice = audit(&workspace, None, &[]).failed().stdout;
    let moved = String::from_iter(
        advice
            .split("moved {")
            .skip(1)
            .map(|it| format!("moved {{{}}}\n", it.split('}').next().unwrap())),
    );
    let output =
        "output \"file\" {\n value = random_sealed_password.a.sealed.result\n sensitive = true\n}";
    workspace
        .config(&(resources("random_sealed_password", "random_sealed_password") + &moved + output));

    let waiting =
        "random_sealed_password.a.sealed unsealed, random_sealed_password.b.sealed unsealed";
    let plan = workspace.plan();
    assert_eq!(
        findings(&workspace, Some(&[plan.file.to_str().unwrap()])),
        lines(waiting, "leaving")
    );
    audit(
        &workspace,
        Some(&[plan.file.to_str().unwrap()]),
        &["--allow-leaving"],
    )
    .ok();
    workspace.apply_with(&["-refresh-only"]);
    audit(&workspace, None, &["--allow-leaving"]).failed();
    for shown in [None, Some(&[][..])] {
        assert_eq!(findings(&workspace, shown), lines(waiting, "stored"));
    }

    let after = workspace.apply();
    let file = after.get("random_sealed_password.b")["sealed"]["result"]
        .as_str()
        .unwrap();
    assert_eq!(
        AGE_KEYS[0].open(file).stdout,
        before.text("random_string.b", "result")
    );
    let rotation = workspace.plan_with(&["-replace=random_sealed_password.a"]);
    for shown in [
        None,
        Some(&[][..]),
        Some(&[rotation.file.to_str().unwrap()][..]),
    ] {
        let listed = format!(
            "{} can open\n    random_sealed_password.a\n",
            AGE_KEYS[0].recipient
        );
        let run = audit(&workspace, shown, &[]).ok();
        assert!(run.stdout.starts_with(&listed), "{run}");
    }
}
