//! The guests in `examples/guests`.

use std::fs;
use std::process::Command;
use std::thread::sleep;

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::each_language;
use crate::project::Project;
use crate::support::{AGE_KEYS, Action, Cli, Run, Workspace, repository};

each_language!([rust, go, c, other; python, js] an_example_passes_its_cases_and_applies);

fn an_example_passes_its_cases_and_applies(language: &str) {
    let mut tried = 0;
    for entry in fs::read_dir(repository().join("examples/guests")).unwrap() {
        let source = entry.unwrap().path();
        if !source.is_dir() {
            continue;
        }
        let example = tfwasm_author::Project::open(&source).unwrap();
        if example.language().as_str() != language {
            continue;
        }
        let project = Project::empty(example.name());
        project.copy_from(&source);
        project.run("build").ok();
        project.assert_tests_pass();
        // Longer lives, as `tests/testkit/lifecycles.rs` plays for the random guest.
        Run::of(
            project
                .command("test")
                .args(["--seed", "20", "--steps", "8", "--runs", "6"]),
        )
        .ok();

        let plugins = project.install(&[]);
        for cli in [Cli::terraform(), Cli::tofu()] {
            let workspace = project.example(cli, &plugins);
            workspace.var("recipient", AGE_KEYS[0].recipient);
            workspace.var("age_identity", AGE_KEYS[0].identity);
            let outputs = &workspace.apply().json["outputs"];
            assert!(
                !outputs.as_object().unwrap().is_empty(),
                "{source:?} shows nothing"
            );
            workspace.assert_settled();
            match example.name() {
                "certificate" => a_certificate_is_renewed_and_its_key_stays(&workspace),
                "subnet" => an_unknown_size_hides_only_its_own_subnet(&workspace),
                "cloudname" => assert!(outputs.to_string().contains("acme-"), "{outputs}"),
                _ => {}
            }
        }
        tried += 1;
    }
    assert!(tried > 0, "there is no example in {language}");
}

fn a_certificate_is_renewed_and_its_key_stays(workspace: &Workspace) {
    const ALGORITHMS: [&str; 3] = ["RSA", "ECDSA", "ED25519"];
    let config = format!(
        r#"
        resource "certificate_key" "a" {{
          for_each  = toset({ALGORITHMS:?})
          algorithm = each.key
        }}
        resource "certificate_self_signed" "a" {{
          for_each        = certificate_key.a
          private_key_pem = each.value.private_key_pem
          dns_names       = ["*.example.com"]
          validity        = "1h"
          renew_before    = "59m57s"
        }}
        resource "terraform_data" "server" {{
          lifecycle {{ replace_triggered_by = [certificate_self_signed.a["RSA"]] }}
        }}"#
    );
    workspace.write("soon.tf", config);
    let before = workspace.apply();
    let addresses = ALGORITHMS
        .map(|name| ["key", "self_signed"].map(|kind| format!("certificate_{kind}.a[{name:?}]")));
    for [_, certificate] in &addresses {
        let due = OffsetDateTime::parse(before.text(certificate, "renew_at"), &Rfc3339).unwrap();
        sleep(
            (due - OffsetDateTime::now_utc())
                .try_into()
                .unwrap_or_default(),
        );
    }

    let plan = workspace.plan();
    assert_eq!(plan.change("terraform_data.server").action, Action::Replace);
    assert_eq!(
        plan.change("certificate_self_signed.web").action,
        Action::NoOp
    );
    let after = workspace.apply_plan(&plan);
    let openssl = |line: &str| {
        let mut command = Command::new("openssl");
        Run::of(command.args(line.split(' ')).current_dir(workspace.path()))
            .ok()
            .stdout
    };
    let assert_pair = |key: &str, certificate: &str| {
        workspace.write("key.pem", key);
        workspace.write("cert.pem", after.text(certificate, "cert_pem"));
        openssl(
            "verify -check_ss_sig -purpose sslserver -verify_hostname www.example.com -CAfile cert.pem cert.pem",
        );
        assert_eq!(
            openssl("pkey -in key.pem -pubout"),
            openssl("x509 -in cert.pem -noout -pubkey")
        );
    };
    let sealed = AGE_KEYS[0].open(after.output("sealed_key").as_str().unwrap());
    assert_pair(&sealed.ok().stdout, "certificate_self_signed.web");
    assert!(
        !after
            .get("certificate_sealed_key.web")
            .to_string()
            .contains("PRIVATE KEY")
    );
    for [key, certificate] in &addresses {
        assert_eq!(after.get(key), before.get(key));
        assert_ne!(
            after.text(certificate, "cert_pem"),
            before.text(certificate, "cert_pem")
        );
        assert_pair(after.text(key, "private_key_pem"), certificate);
    }
}

fn an_unknown_size_hides_only_its_own_subnet(workspace: &Workspace) {
    const POOL: &str = "subnet_pool.office";
    let before = workspace.state();
    let edited = workspace
        .read("main.tf")
        .replace("{ desks", "{ added = terraform_data.late.output, desks");
    workspace.config(&(edited + r#"resource "terraform_data" "late" { input = 20 }"#));
    let plan = workspace.plan();
    assert_eq!(plan.change(POOL).after["cidrs"], before.get(POOL)["cidrs"]);
    assert_eq!(
        plan.change(POOL).after_unknown["cidrs"],
        serde_json::json!({ "added": true })
    );
    assert_eq!(
        workspace.apply_plan(&plan).get(POOL)["cidrs"]["added"],
        "10.1.16.0/20"
    );
}
