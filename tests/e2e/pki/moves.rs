//! From states of the real hashicorp/tls.

use super::*;
use crate::guide::page::blocks;
use crate::support::each_cli;

each_cli!([terraform, tofu] keys_and_certificates_stay_as_they_are);

const OLD: &str = r#"
    resource "tls_private_key" "ca" { algorithm = "RSA" }
    resource "tls_self_signed_cert" "ca" {
      private_key_pem       = tls_private_key.ca.private_key_pem
      is_ca_certificate     = true
      allowed_uses          = ["cert_signing"]
      validity_period_hours = 8760
      subject { common_name = "Old CA" }
    }
    resource "tls_private_key" "leaf" { algorithm = "ED25519" }
    resource "tls_cert_request" "leaf" {
      private_key_pem = tls_private_key.leaf.private_key_pem
      dns_names       = ["b.example", "a.example"]
      ip_addresses    = ["10.0.0.7"]
      subject { common_name = "leaf" }
    }
    resource "tls_locally_signed_cert" "leaf" {
      cert_request_pem      = tls_cert_request.leaf.cert_request_pem
      ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
      ca_private_key_pem    = tls_private_key.ca.private_key_pem
      allowed_uses          = ["server_auth", "key_encipherment"]
      validity_period_hours = 720
      early_renewal_hours   = 48
    }
"#;
const SMALL: &str = r#"resource "tls_private_key" "small" { algorithm = "ECDSA" }"#;

fn keys_and_certificates_stay_as_they_are(cli: &Cli) {
    let shell = shell(cli, &format!("{OLD}{SMALL}"));
    let (workspace, old) = (&shell.0, shell.0.apply());
    let advice = shell
        .try_run("tfwasm audit terraform.tfstate", "")
        .failed()
        .stdout;
    let moved = |name: &str| {
        let all = advice
            .split("moved {")
            .skip(1)
            .map(|it| format!("moved {{{}}}\n", it.split('}').next().unwrap()));
        String::from_iter(all.filter(|it| it.contains(name)))
    };
    let names = r#"dns_names = ["a.example", "b.example"]
                   ip_addresses = ["10.0.0.7"]"#;
    let new = blocks("certificates.md#Move from hashicorp/tls", "hcl").concat()
        + &pair(
            "leaf",
            Some("ca"),
            "ED25519",
            &format!(
                r#"{names}; uses = ["server_auth", "key_encipherment"]; validity = "30d"; renew_before = "2d""#
            ),
        )
        + &format!(
            r#"resource "pki_request" "leaf" {{
                 public_key  = pki_key.leaf.public_key_pem
                 signing_key = pki_key.leaf.sealed.private_key_pem
                 subject     = {{ common_name = "leaf" }}
                 {names}
               }}
            "#
        )
        + &moved(".leaf");
    workspace.var("identity", "");
    workspace.config(&format!(
        "{new}{}resource \"pki_key\" \"small\" {{}}",
        moved(".small")
    ));
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("", &["P-224", "make a new pki_key"]);
    workspace.config(&new.replace(r#"algorithm = "RSA2048""#, ""));
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("pki_key.ca", &[r#"set `algorithm = "RSA2048"`"#]);

    workspace.config(&new);
    let state = workspace.apply_plan(&workspace.plan());
    for name in ["ca", "leaf"] {
        let (key, was) = (
            state.get(&format!("pki_key.{name}")),
            old.get(&format!("tls_private_key.{name}")),
        );
        for form in ["private_key_pem", "private_key_openssh"] {
            assert_eq!(
                AGE_KEYS[0]
                    .open(key["sealed"][form].as_str().unwrap())
                    .stdout,
                was[form]
            );
        }
        for form in ["pem", "openssh", "fingerprint_md5", "fingerprint_sha256"]
            .map(|it| format!("public_key_{it}"))
        {
            assert_eq!(key[&form], was[&form]);
        }
    }
    for (new, was, name) in [
        ("pki_certificate.ca", "tls_self_signed_cert.ca", "cert_pem"),
        (
            "pki_certificate.leaf",
            "tls_locally_signed_cert.leaf",
            "cert_pem",
        ),
        (
            "pki_request.leaf",
            "tls_cert_request.leaf",
            "cert_request_pem",
        ),
    ] {
        assert_eq!(state.text(new, name), old.text(was, name));
    }
    workspace.assert_settled();
    shell.run("tfwasm audit terraform.tfstate");

    // Whoever trusts the old root accepts what the renewed one signs.
    workspace.var("identity", AGE_KEYS[0].identity);
    make_due(&shell, "pki_certificate.ca");
    let renewed = workspace.apply();
    assert_ne!(
        renewed.get("pki_certificate.leaf"),
        state.get("pki_certificate.leaf")
    );
    workspace.write("ca.pem", old.text("tls_self_signed_cert.ca", "cert_pem"));
    workspace.write("leaf.pem", renewed.text("pki_certificate.leaf", "cert_pem"));
    shell.run("openssl verify -x509_strict -purpose sslserver -CAfile ca.pem leaf.pem");
}
