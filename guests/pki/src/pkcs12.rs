//! `pki_pkcs12`

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use p12_keystore::{Certificate, KeyStore, KeyStoreEntry, PrivateKey, PrivateKeyChain};
use tfwasm_sdk::{Context, Plan, Resource, Result, object};

use crate::parts::chain::Chain;
use crate::parts::signed::fitting_key;
use crate::parts::{EXAMPLE_CA, EXAMPLE_KEY, if_known, normalize, refuse};

object! {
    /// A key and its chain in one PKCS #12 file, with AES-256 and SHA-256, for Java, Windows and Azure. The state holds it only encrypted.
    pub struct Arguments {
        /// The `chain_pem` of the key's certificate. A change makes a new file.
        chain: String = normalize().examples([EXAMPLE_CA]),
        /// The private key: a sealed file, or PEM.
        private_key: String = write_only().sensitive().examples([EXAMPLE_KEY]),
        /// The file's password: a sealed file, or text.
        password: String = write_only().sensitive().examples(["changeit"]),
        /// Change it with the password, since Terraform cannot see a write-only argument change. A `sealed_version` will do.
        password_version: i64,
        /// The name of the entry.
        alias: String = default("key").min_length(1).max_length(255).pattern("^[ -~]+$").examples(["api"]),
    }

    pub struct Bundle {
        /// The file, in base64.
        pkcs12_base64: String = sensitive().costly(),
    }
}

pub const RESOURCE: Resource<Arguments, Bundle> = Resource::new("pki_pkcs12", generate)
    .keepers()
    .secret()
    .seal_only()
    .plan(check)
    .normalize(normalize)
    .example(
        r#"resource "pki_pkcs12" "api" {
  chain            = pki_certificate.api.chain_pem
  private_key      = pki_key.api.sealed.private_key_pem
  password         = random_sealed_password.keystore.sealed.result
  password_version = random_sealed_password.keystore.sealed_version
}
"#,
    );

fn chain(text: &str) -> Result<Chain> {
    Chain::read_ordered(text).map_err(refuse("chain"))
}

fn check(plan: &mut Plan, _: &mut Context) -> Result<()> {
    if_known(
        plan.proposed
            .get::<String>("chain")
            .and_then(|it| chain(&it)),
    )
    .map(drop)
}

fn generate(arguments: Arguments, _: &mut Context) -> Result<Bundle> {
    if !arguments.password.bytes().all(|b| matches!(b, b' '..=b'~')) {
        return Err(refuse("password")(
            "has a line break or a letter beyond ASCII, with which Java cannot open the file."
                .to_owned(),
        ));
    }
    let chain = chain(&arguments.chain)?;
    let key = fitting_key(
        "private_key",
        &arguments.private_key,
        &chain.0[0].key().map_err(refuse("chain"))?,
        "chain",
    )?;
    let certificates = chain
        .0
        .iter()
        .map(|it| Certificate::from_der(&it.der))
        .collect::<Result<Vec<_>, _>>()?;
    let entry = PrivateKeyChain::new(
        chain.0[0].key_id()?.as_bytes(),
        PrivateKey::from_der(&key.pkcs8()?)?,
        certificates,
    );
    let mut store = KeyStore::new();
    store.add_entry(&arguments.alias, KeyStoreEntry::PrivateKeyChain(entry));
    Ok(Bundle {
        pkcs12_base64: BASE64_STANDARD.encode(store.writer(&arguments.password).write()?),
    })
}
