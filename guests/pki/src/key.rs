//! `pki_key`

use md5::{Digest, Md5};
use ssh_key::HashAlg;
use tfwasm_sdk::{Context, Diagnostic, Plan, Resource, Result, Stored, Value, object};

use crate::parts::private_key::{ALGORITHMS, PrivateKey};
use crate::parts::{Flaw, pem, refuse};

object! {
    /// A private key, which the state holds only encrypted. Give `sealed.private_key_pem` to a certificate's
    /// `signing_key` as it is, or open it with `pki_unsealed` for a write-only argument.
    ///
    /// A `moved` block brings a `tls_private_key` here, with the same key.
    pub struct Arguments {
        /// A change makes a new key.
        algorithm: String = default("P256").one_of(ALGORITHMS),
    }

    pub struct Key {
        /// In PKCS #8, or as hashicorp/tls wrote it.
        private_key_pem: String = sensitive().costly(),
        /// In OpenSSH's form.
        private_key_openssh: String = sensitive().costly(),
        /// For a certificate's `public_key`.
        public_key_pem: String = costly(),
        /// A line of `authorized_keys`, with its line break.
        public_key_openssh: String = costly(),
        /// JSON text. Its `kid` is the thumbprint of RFC 7638.
        public_jwk: String = costly(),
        /// As `ssh-keygen -l` prints it.
        public_key_fingerprint_sha256: String = costly(),
        /// Of the OpenSSH form, in hex with colons.
        public_key_fingerprint_md5: String = costly(),
    }
}

pub const RESOURCE: Resource<Arguments, Key> = Resource::new("pki_key", generate)
    .keepers()
    .secret()
    .seal_only()
    .plan(keep_algorithm)
    .import(
        import,
        "The id is the key in PEM. Pass it as `tfwasm-env:NAME`, so that no log or plan holds it.",
        &[],
    )
    .moves_from(&["tls_private_key"])
    .upgrade(0, from_tls)
    .example("resource \"pki_key\" \"api\" {\n  seal_to = [var.age_recipient]\n}\n");

fn generate(arguments: Arguments, context: &mut Context) -> Result<Key> {
    describe(&PrivateKey::draw(
        &arguments.algorithm,
        context.stream("key"),
    )?)
}

fn describe(key: &PrivateKey) -> Result<Key> {
    let public = key.public();
    let openssh = public.openssh()?;
    let md5 = Md5::digest(openssh.to_bytes()?);
    Ok(Key {
        private_key_pem: pem::write("PRIVATE KEY", &key.pkcs8()?),
        private_key_openssh: key.openssh()?,
        public_key_pem: public.pem().map_err(refuse("algorithm"))?,
        public_key_openssh: openssh.to_openssh()? + "\n",
        public_jwk: public.jwk(),
        public_key_fingerprint_sha256: openssh.fingerprint(HashAlg::Sha256).to_string(),
        public_key_fingerprint_md5: Vec::from_iter(md5.iter().map(|it| format!("{it:02x}")))
            .join(":"),
    })
}

/// A key that has moved or was imported would be replaced for want of one line.
fn keep_algorithm(plan: &mut Plan, context: &mut Context) -> Result<()> {
    let held = context.prior().get::<Option<String>>("algorithm")?;
    match held.filter(|it| it != "P256" && plan.config.field("algorithm").is_null()) {
        None => Ok(()),
        Some(held) => Err(Diagnostic::new(
            format!("This pki_key is of {held}"),
            format!(
                "To keep it, set `algorithm = \"{held}\"`. To replace it with a new key, set `algorithm = \"P256\"`."
            ),
        )),
    }
}

fn state(text: &str) -> Result<Value> {
    let refuse = |flaw: Flaw| Diagnostic::new("This key cannot be a pki_key", format!("It {flaw}"));
    let key = PrivateKey::read(text).map_err(refuse)?;
    match key.public().algorithm() {
        algorithm if ALGORITHMS.contains(&&*algorithm) => {
            Ok(Value::from(describe(&key)?).with("algorithm", algorithm))
        }
        other => Err(refuse(format!(
            "is of {other}, and RSA may have 2048, 3072 or 4096 bits. Make a new pki_key beside it."
        ))),
    }
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    state(id)
}

/// Each text stays as it is, since a consumer may compare it.
fn from_tls(old: Stored, _: &mut Context) -> Result<Value> {
    let mut state = state(&old.state.get::<String>("private_key_pem")?)?;
    for name in ["private_key_pem", "private_key_openssh"] {
        if let Some(text) = old
            .state
            .get::<Option<String>>(name)?
            .filter(|it| !it.is_empty())
        {
            state.set(name, text);
        }
    }
    Ok(state)
}
