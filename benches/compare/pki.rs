//! The pki guest beside hashicorp/tls 4.3.0, by each provider's own CPU time.

use std::path::PathBuf;

use crate::probe;
use crate::support::{AGE_KEYS, Cli, Workspace, named_folder, pki_plugins, provider_executable};
use crate::table::{Table, Unit};

const APPLY: &[&str] = &["apply", "-auto-approve"];

const OURS: &str = r#"
    resource "pki_key" "ca" {}
    resource "pki_certificate" "ca" {
      public_key  = pki_key.ca.public_key_pem
      signing_key = pki_key.ca.sealed.private_key_pem
      subject     = { common_name = "CA" }
      ca          = {}
    }
    resource "pki_key" "leaf" { count = COUNT }
    resource "pki_certificate" "leaf" {
      count       = COUNT
      public_key  = pki_key.leaf[count.index].public_key_pem
      issuer      = pki_certificate.ca.chain_pem
      signing_key = pki_key.ca.sealed.private_key_pem
      dns_names   = ["n${count.index}.example"]
    }"#;

const THEIRS: &str = r#"
    resource "tls_private_key" "all" {
      count       = COUNT + 1
      algorithm   = "ECDSA"
      ecdsa_curve = "P256"
    }
    resource "tls_self_signed_cert" "ca" {
      private_key_pem       = tls_private_key.all[COUNT].private_key_pem
      is_ca_certificate     = true
      allowed_uses          = ["cert_signing"]
      validity_period_hours = 87600
      subject { common_name = "CA" }
    }
    resource "tls_cert_request" "leaf" {
      count           = COUNT
      private_key_pem = tls_private_key.all[count.index].private_key_pem
      dns_names       = ["n${count.index}.example"]
    }
    resource "tls_locally_signed_cert" "leaf" {
      count                 = COUNT
      cert_request_pem      = tls_cert_request.leaf[count.index].cert_request_pem
      ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
      ca_private_key_pem    = tls_self_signed_cert.ca.private_key_pem
      allowed_uses          = ["digital_signature", "server_auth", "client_auth"]
      validity_period_hours = 2160
    }"#;

struct Side(Workspace, &'static str, PathBuf);

impl Side {
    fn both(ours: &str, theirs: &str) -> [Self; 2] {
        let key = &AGE_KEYS[0];
        let ours = format!(
            "provider \"pki\" {{\n seal_to = {}\n age_identity = {:?}\n}}\n{ours}",
            key.list(),
            key.identity
        );
        [
            (
                "pki",
                "terraform.local/tfwasm/pki",
                pki_plugins().to_owned(),
                &*ours,
            ),
            (
                "tls",
                "registry.terraform.io/hashicorp/tls",
                named_folder("TFWASM_TLS_PLUGINS"),
                theirs,
            ),
        ]
        .map(|(name, source, plugins, config)| {
            let workspace = Workspace::new(Cli::terraform());
            workspace.require(&[(name, source)]);
            workspace.config(config);
            workspace.init(&[&plugins]);
            Self(
                workspace,
                source,
                provider_executable(&plugins.join(source)),
            )
        })
    }

    fn cpu(&self, arguments: &[&str]) -> f64 {
        probe::measure(self.0.command(arguments), self.1, &self.2)[0]
    }
}

fn note(table: &mut Table, what: &str, times: [f64; 2]) {
    let [ours, theirs] = times.map(|it| Unit::Time.show(it));
    table.note(format!(
        "{what}: {ours} of CPU time, against {theirs} for hashicorp/tls. Ratio: {:.2}.",
        times[0] / times[1]
    ));
}

pub fn leaves(table: &mut Table) {
    let sides = |count: &str| {
        Side::both(
            &OURS.replace("COUNT", count),
            &THEIRS.replace("COUNT", count),
        )
    };
    note(
        table,
        "`apply`, 100 P-256 leaves",
        sides("100").map(|it| it.cpu(APPLY)),
    );
    let planned = sides("500").map(|it| {
        it.0.run(APPLY).ok();
        it.cpu(&["plan", "-detailed-exitcode"])
    });
    note(table, "Empty `plan` over 500 leaves", planned);
}

pub fn rsa_keys(table: &mut Table) {
    for bits in [2048, 4096] {
        let sides = Side::both(
            &format!("resource \"pki_key\" \"a\" {{ algorithm = \"RSA{bits}\" }}"),
            &format!(
                "resource \"tls_private_key\" \"a\" {{\n algorithm = \"RSA\"\n rsa_bits = {bits}\n}}"
            ),
        );
        let [times] = crate::table::medians(31, &sides, |it| {
            it.0.write("terraform.tfstate", "");
            [it.cpu(APPLY)]
        });
        note(
            table,
            &format!("`apply`, one RSA-{bits} key, median of 31"),
            [times[0], times[1]],
        );
    }
}
