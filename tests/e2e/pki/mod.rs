//! The pki guest under real Terraform and OpenTofu, judged by outside programs.

mod guide;
mod judges;
mod mistakes;
mod moves;

use crate::guide::page::Shell;
use crate::support::{AGE_KEYS, Cli, named_folder, pki_plugins};

const SOURCE: &str = "terraform.local/tfwasm/pki";

/// Its provider seals to `key.txt`, and opens with the variable `identity`.
fn shell(cli: &Cli, config: &str) -> Shell {
    let (shell, key) = (Shell::new(cli, None), &AGE_KEYS[0]);
    let provider = format!(
        "variable \"identity\" {{ ephemeral = true }}\nprovider \"pki\" {{\n seal_to = {}\n age_identity = var.identity\n}}",
        key.list()
    );
    shell.0.write("provider.tf", provider);
    shell.0.write("key.txt", key.identity);
    shell.0.var("identity", key.identity);
    shell.0.require(&[
        ("pki", SOURCE),
        ("tls", "registry.terraform.io/hashicorp/tls"),
    ]);
    shell.0.config(config);
    shell
        .0
        .init(&[pki_plugins(), &named_folder("TFWASM_TLS_PLUGINS")]);
    shell
}

/// A key and its certificate, both of that name. With no issuer, it is self-signed.
fn pair(name: &str, issuer: Option<&str>, algorithm: &str, terms: &str) -> String {
    let (signer, terms) = (issuer.unwrap_or(name), terms.replace("; ", "\n"));
    let issuer = issuer.map_or("null".to_owned(), |it| {
        format!("pki_certificate.{it}.chain_pem")
    });
    format!(
        r#"resource "pki_key" "{name}" {{ algorithm = "{algorithm}" }}
           resource "pki_certificate" "{name}" {{
             public_key  = pki_key.{name}.public_key_pem
             issuer      = {issuer}
             signing_key = pki_key.{signer}.sealed.private_key_pem
             subject     = {{ common_name = "{name}" }}
             {terms}
           }}
        "#
    )
}

/// Puts `renew_at` in the past, as time would.
fn make_due(shell: &Shell, address: &str) {
    let mut state = shell.0.state().json;
    let (type_name, rest) = address.split_once('.').unwrap();
    for resource in state["resources"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|it| it["type"] == type_name && it["name"] == rest)
    {
        for instance in resource["instances"].as_array_mut().unwrap() {
            instance["attributes"]["renew_at"] = "2020-01-01T00:00:00Z".into();
        }
    }
    shell.0.write("terraform.tfstate", state.to_string());
}
