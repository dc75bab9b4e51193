//! `random_password`

use tfwasm_sdk::{Attribute, Context, Diagnostic, Resource, Result, Stored, Value, object};

use crate::parts::bcrypt;
use crate::policy::{self, Rules};
use crate::string;

object! {
    pub struct Password {
        /// The password.
        result: String = sensitive(),
        /// A bcrypt hash of the password, of version 2a and cost 10. bcrypt reads only the first 72
        /// bytes.
        bcrypt_hash: Option<String> = sensitive().costly(),
    }
}

const SHARED: Resource<Rules, Password> = Resource::new("random_password", generate)
    .secret()
    .seed()
    .validate(policy::validate);

pub const RESOURCE: Resource<Rules, Password> = SHARED
    .description(
        "A random password of letters, digits and special characters. All its rules combine, and \
         favour no position beyond what they force.\n\n\
         Terraform hides it in its output, but the state holds it in the clear. \
         `random_sealed_password` stores it encrypted, and the ephemeral `random_password` not at all. A `moved` block can \
         bring a `random_string` here, with its value, unless it was made from a seed.",
    )
    .attributes(|all| {
        let id = Attribute::of::<String>().computed().default("none");
        policy::with_number(all).with("id", id.description("Always `none`."))
    })
    .keepers()
    .seal()
    .plan(policy::plan)
    .import(
        import,
        "The id is the password itself. Terraform prints ids, so put it in an environment variable \
         and give the id `tfwasm-env:NAME`. Unless the type is sealed, an `import` block still \
         puts the value in the plan file.",
        &["Sample-Value-01"],
    )
    .adopt(policy::adopt)
    .moves_from(&["random_string"])
    .upgrade(3, upgrade)
    .example(
        r#"resource "random_password" "database" {
  length             = 24
  min_numeric        = 1
  exclude_characters = "@:"
  first_character    = "letter"
}
"#,
    );

pub const EPHEMERAL: Resource<Rules, Password> = SHARED
    .description(
        "A random password that is in no state and no plan, for write-only arguments. It is new \
         each time Terraform opens the resource. With a `seed` and the provider's `secret`, it is \
         the same in every run.",
    )
    .example(
        r#"ephemeral "random_password" "database" {
  length = 24
}
"#,
    );

fn generate(rules: Rules, context: &mut Context) -> Result<Password> {
    let result = rules.generate(context)?;
    let bcrypt_hash = context.applying().then(|| hash(&result, context));
    Ok(Password {
        result,
        bcrypt_hash,
    })
}

fn hash(password: &str, context: &mut Context) -> String {
    let mut salt = [0; 16];
    context.stream("salt").fill(&mut salt);
    bcrypt::hash(password, salt)
}

fn import(id: &str, context: &mut Context) -> Result<Value> {
    Ok(policy::imported(id)?
        .with("result", id)
        .with("bcrypt_hash", hash(id, context)))
}

fn upgrade(stored: Stored, context: &mut Context) -> Result<Value> {
    let moved = stored.type_name == "random_string";
    if moved && stored.version > string::SCHEMA_VERSION {
        return Err(Diagnostic::new(
            "The state of random_string is too new",
            "A later provider wrote it. Move it with that provider, or with a newer tfwasm.",
        ));
    }
    // The releases that wrote version 2 could hash another password than the one they stored.
    let doubtful = stored.version == 2;
    let (state, result) = policy::upgrade(stored)?;
    let kept = state.get::<String>("bcrypt_hash").ok();
    let kept = kept.filter(|hash| !hash.is_empty() && (!doubtful || bcrypt::verify(&result, hash)));
    let bcrypt_hash = kept.unwrap_or_else(|| hash(&result, context));
    // A string's id is its value, and is not hidden.
    Ok(state.with("bcrypt_hash", bcrypt_hash).with("id", "none"))
}
