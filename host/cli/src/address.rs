//! A provider's source address, whose parts become folders.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use tfwasm_value::quoted;
use tfwasm_value::schema::check_guest_name;

#[derive(Clone, Debug)]
pub struct Address {
    host: String,
    namespace: String,
    pub name: String,
}

impl Address {
    /// `name` is a guest's, and so already checked.
    pub fn local(name: &str) -> Self {
        Self {
            host: "terraform.local".to_owned(),
            namespace: "tfwasm".to_owned(),
            name: name.to_owned(),
        }
    }

    pub fn folder(&self) -> PathBuf {
        [&self.host, &self.namespace, &self.name]
            .into_iter()
            .collect()
    }

    /// What a configuration needs in order to use this provider. Terraform finds a type's provider
    /// by the type's first word, so the local name is the guest's, whatever the address.
    pub fn required_providers(&self, name: &str) -> String {
        format!(
            "terraform {{\n  required_providers {{\n    {name} = {{\n      source = \"{self}\"\n    }}\n  }}\n}}"
        )
    }
}

/// Refuses the names that suit a guest but not a provider.
pub fn check_provider_name(name: &str) -> Result<(), String> {
    if name == "terraform" || name.starts_with("terraform-") || name.starts_with("opentofu-") {
        return Err(format!(
            "Terraform and OpenTofu refuse {name} as the name of a provider; choose another"
        ));
    }
    Ok(())
}

impl FromStr for Address {
    type Err = String;

    /// Demands the host, since Terraform and OpenTofu assume different ones.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let [host, namespace, name] = text.split('/').collect::<Vec<_>>()[..] else {
            return Err(
                "it must be HOST/NAMESPACE/NAME, such as example.com/team/names".to_owned(),
            );
        };
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric());
        let (domain, port) = host.split_once(':').unwrap_or((host, "1"));
        let is_label =
            |label: &str| is_word(&label.replace('-', "")) && label.trim_matches('-') == label;
        if !domain.split('.').all(is_label) || !is_word(port) || port.parse::<u16>().is_err() {
            return Err(format!("{} is not a host name", quoted(host)));
        }
        if !namespace.split('-').all(is_word) {
            return Err(format!(
                "{} is not a namespace: use letters, digits and single dashes",
                quoted(namespace)
            ));
        }
        check_guest_name(name)?;
        check_provider_name(name)?;
        Ok(Self {
            host: host.to_owned(),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}
