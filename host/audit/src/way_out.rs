//! How to get a secret out of the state.

use crate::holder::{Holder, Mode, without_keys};
use crate::secrets::Found;
use crate::{Kind, When};

pub(crate) const LEAVING: &str =
    "Apply this plan, and then delete it. To let it pass, add --allow-leaving.";

pub(crate) fn of(holder: &Holder, found: &Found<'_>) -> String {
    let (type_name, argument) = (holder.type_name.as_str(), found.argument.as_str());
    let advice = match holder.mode {
        _ if holder.is_arriving() => "Apply, with the `moved` block in place and with no -target or -refresh-only. Old states and plans keep the value, so then rotate it.".to_owned(),
        Mode::Output => "Remove the output, or give it the sealed file, which a recipient opens with `age -d`. Give the rest of a URL an output of its own.".to_owned(),
        Mode::Variable => "Declare the variable with `ephemeral = true`, so that no plan saves it, and pass it only to write-only arguments and provider blocks.".to_owned(),
        Mode::Other => "Take it out of the configuration, and pass it in an ephemeral variable.".to_owned(),
        Mode::Data => format!("A data source stores all that it reads. Use an ephemeral resource, such as `ephemeral \"{type_name}\"` if the provider has it."),
        Mode::Managed => match (type_name, argument) {
            ("random_password" | "random_passphrase" | "random_bytes" | "random_password_hash", "result" | "bcrypt_hash" | "base64" | "hex" | "hash") => {
                moved(holder, "random", &type_name.replacen('_', "_sealed_", 1))
            }
            ("random_string", "result") => format!("{}\n\nIf it is no secret, pass --allow.", moved(holder, "random", "random_sealed_password")),
            ("random_id", "hex") => "Make it a random_sealed_bytes, and import its `b64_std`. If it is no secret, pass --allow.".to_owned(),
            ("tls_private_key", _) => moved(holder, "pki", "pki_key"),
            ("tls_self_signed_cert" | "tls_locally_signed_cert", _) => moved(holder, "pki", "pki_certificate"),
            ("tls_cert_request", _) => moved(holder, "pki", "pki_request"),
            (_, "keepers" | "triggers" | "triggers_replace") | ("terraform_data", _) => {
                "To act on a change of a secret, use its `sealed_version`. A provisioner can take the `value` of a random_unsealed.".to_owned()
            }
            _ => write_only(holder, argument, found.kind),
        },
    };
    match holder.module.as_str() {
        "" => advice,
        module => format!(
            "The source of {} must change. If you cannot edit it, encrypt the whole state, as OpenTofu can. {advice}",
            without_keys(module)
        ),
    }
}

fn moved(holder: &Holder, provider: &str, new: &str) -> String {
    let (old, name) = (&holder.type_name, &holder.name);
    let advice = format!("With tfwasm's {provider} provider, make it a {new}.");
    match holder.when {
        When::Planned => advice,
        _ => format!(
            "{advice} To keep its value, add this, and no keeper yet.\n\nmoved {{\n  from = {old}.{name}\n  to   = {new}.{name}\n}}"
        ),
    }
}

/// A state lists a write-only argument too, as null.
fn write_only(holder: &Holder, argument: &str, kind: Kind) -> String {
    let twin = format!("{argument}_wo");
    let version = ["version", "revision"]
        .map(|it| format!("{twin}_{it}"))
        .into_iter()
        .find(|it| holder.has(it));
    match (holder.has(&twin), version) {
        (true, Some(version)) => format!(
            "Give the `value` of a random_unsealed to the write-only `{twin}`, and the `sealed_version` to `{version}`."
        ),
        (true, None) => {
            format!("Give the `value` of a random_unsealed to the write-only `{twin}`.")
        }
        (false, _) => format!(
            "This {} has no write-only `{twin}`. Look for one in a newer provider, or for an ephemeral resource.{}",
            holder.type_name,
            if kind == Kind::Sensitive {
                " If it is no secret, pass --allow."
            } else {
                ""
            }
        ),
    }
}
