//! Signs by calling `gpg`, so that the key stays in the user's keyring or on their card.

use std::io::{self, Seek, Write};
use std::process::Command;

use tfwasm_value::quoted;

use crate::{Error, Result};

pub struct Key {
    id: String,
    /// The public key.
    pub(super) armored: String,
}

impl Key {
    /// Succeeds if the keyring holds the secret key.
    pub fn find(id: &str) -> Result<Self> {
        gpg(id, &["--list-secret-keys", "--", id], "")?;
        let public = gpg(
            id,
            &[
                "--armor",
                "--export-options",
                "export-minimal",
                "--export",
                "--",
                id,
            ],
            "",
        )?;
        Ok(Self {
            id: id.to_owned(),
            armored: String::from_utf8_lossy(&public).into_owned(),
        })
    }

    pub(super) fn sign(&self, text: &str) -> Result<Vec<u8>> {
        // Terraform wants a binary signature, whatever the user's gpg.conf says.
        let options = [
            "--no-armor",
            "--no-textmode",
            "--local-user",
            &self.id,
            "--detach-sign",
        ];
        gpg(&self.id, &options, text)
    }
}

fn gpg(key: &str, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
    let run = || {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        Command::new("gpg")
            .arg("--batch")
            .args(arguments)
            .stdin(stdin)
            .output()
    };
    let problem = match run() {
        Ok(output) if output.status.success() => return Ok(output.stdout),
        Ok(output) => format!(
            "{}\n`gpg --list-secret-keys` shows your keys, and `gpg --quick-generate-key NAME` makes one",
            String::from_utf8_lossy(&output.stderr).trim()
        ),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            "gpg is not on PATH; install GnuPG".to_owned()
        }
        Err(error) => format!("cannot run gpg: {error}"),
    };
    Err(Error::Signing {
        key: quoted(key),
        problem,
    })
}
