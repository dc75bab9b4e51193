//! `random_password_hash`, and the function `password_hash`

use tfwasm_sdk::{Context, Diagnostic, Function, Resource, Result, Value, object};

use crate::parts::hashes::{ALGORITHMS, Algorithm};

const NAME: &str = "random_password_hash";
const NAMES: [&str; 4] = ["bcrypt", "sha512-crypt", "scram-sha-256", "argon2id"];

object! {
    /// A salted hash of a password. Unlike that of Terraform's `bcrypt()`, it is the same in every plan.
    /// The state holds it in the clear, and that of a `random_sealed_password_hash` encrypted.
    ///
    /// | `algorithm` | For | `cost` is | Default | Range | Longest password |
    /// |---|---|---|---|---|---|
    /// | `"bcrypt"` | htpasswd, and most applications | The logarithm of the rounds | 12 | 4 to 14 | 72 bytes |
    /// | `"sha512-crypt"` | `/etc/shadow` and cloud-init | Rounds | 656,000 | 1,000 to 700,000 | 256 bytes |
    /// | `"scram-sha-256"` | PostgreSQL | Iterations, which a client pays at each login | 4,096 | 4,096 to 1,000,000 | 1,024 bytes, of ASCII only |
    /// | `"argon2id"` | New applications | Passes over 19 MiB | 2 | 1 to 50 | 1,024 bytes |
    pub struct Hashing {
        /// The password, which the state then holds. Set this or `password_wo`.
        password: Option<String> = sensitive().examples(["Sample-Value-01"]),
        /// The password, kept out of the plan and the state. It may be ephemeral.
        password_wo: Option<String> = sensitive().write_only().examples(["Sample-Value-02"]),
        /// `password_wo` needs it. Change it whenever that changes, to get the new hash.
        password_wo_version: Option<i64>,
        /// The format of the hash.
        algorithm: String = one_of(NAMES),
        /// How slow the hash is to make, and so to guess from.
        cost: Option<u32> = examples([4, 4096]),
    }

    pub struct Hashed {
        /// The hash, with its algorithm, cost and salt.
        hash: String = sensitive().costly(),
    }

    /// Returns a hash as the resource `random_password_hash` does, with a salt that the seed fixes.
    /// It stores nothing, so it suits an ephemeral password. Terraform calls it in every plan.
    pub struct Call {
        /// Any text but the empty one. Give each account its own, or they share a salt.
        seed: String = examples(["db/admin"]),
        /// The password.
        password: String = examples(["Sample-Value-01"]),
        /// `"bcrypt"`, `"sha512-crypt"`, `"scram-sha-256"` or `"argon2id"`.
        algorithm: String = examples(["scram-sha-256"]),
        /// At most one object, which may set `cost`.
        options: Vec<Value>,
    }
}

pub const RESOURCE: Resource<Hashing, Hashed> = Resource::new(NAME, generate)
    .keepers()
    .seal()
    .validate(validate)
    .example(
        r#"variable "admin_password" {
  type      = string
  default   = "Sample-Value-01"
  ephemeral = true
}

resource "random_password_hash" "admin" {
  password_wo         = var.admin_password
  password_wo_version = 1
  algorithm           = "sha512-crypt"
}
"#,
    );

pub const FUNCTION: Function<Call, String> = Function::new("password_hash", call)
    .seed("seed", NAME)
    .variadic()
    .summary("A password's hash, with the salt of a seed")
    .example(
        r#"ephemeral "random_password" "admin" {
  length = 24
}

locals {
  hash = provider::random::password_hash("db/admin", ephemeral.random_password.admin.result, "scram-sha-256")
}
"#,
    );

fn generate(hashing: Hashing, context: &mut Context) -> Result<Hashed> {
    let (argument, password) = match (&hashing.password, &hashing.password_wo) {
        (Some(password), None) => ("password", password),
        (None, Some(password)) => ("password_wo", password),
        _ => return Err(not_one_password()),
    };
    let hash = hash(
        &hashing.algorithm,
        hashing.cost,
        argument,
        password,
        context,
    )?;
    Ok(Hashed { hash })
}

fn call(call: Call, context: &mut Context) -> Result<String> {
    let cost = match Vec::from_iter(call.options.iter().map(Value::bare))[..] {
        [] => Some(None),
        [options @ Value::Mapping(entries)] if entries.iter().all(|(key, _)| key == "cost") => {
            options.get("cost").ok()
        }
        _ => None,
    };
    let detail = "There can be one object of options, and its only key is `cost`, a whole number.";
    let cost = cost.ok_or_else(|| Diagnostic::new("Invalid options", detail).at("options"))?;
    hash(&call.algorithm, cost, "password", &call.password, context)
}

/// Each check is made as soon as its own arguments are known, since the hash waits for apply.
fn validate(config: &Value, _: &mut Context) -> Result<()> {
    let passwords = ["password", "password_wo"].map(|name| (name, config.field(name)));
    let given = passwords.iter().filter(|(_, password)| !password.is_null());
    if given.clone().count() == 0
        || given
            .clone()
            .filter(|(_, password)| password.is_known())
            .count()
            == 2
    {
        return Err(not_one_password());
    }
    if !config.field("password_wo").is_null() && config.field("password_wo_version").is_null() {
        let detail = "Terraform cannot see a write-only argument change, so a new password would keep \
                      the old hash. Set `password_wo_version`, and change it with each new password.";
        return Err(Diagnostic::new("`password_wo` needs a version", detail).at("password_wo"));
    }
    let algorithm = find(&config.get::<String>("algorithm")?)?;
    for (name, password) in given.filter(|(_, password)| password.is_known()) {
        check_password(algorithm, name, &password.read::<String>()?)?;
    }
    checked_cost(algorithm, config.get("cost")?).map(drop)
}

fn hash(
    algorithm: &str,
    cost: Option<u32>,
    argument: &str,
    password: &str,
    context: &mut Context,
) -> Result<String> {
    let algorithm = find(algorithm)?;
    check_password(algorithm, argument, password)?;
    let mut salt = [0; 16];
    context.stream("salt").fill(&mut salt);
    let hash = (algorithm.hash)(checked_cost(algorithm, cost)?, password, salt);
    hash.ok_or_else(|| {
        Diagnostic::new(
            "Cannot hash the password",
            "The algorithm refused its arguments.",
        )
    })
}

fn find(name: &str) -> Result<&'static Algorithm> {
    let detail = || format!("It must be one of {}.", NAMES.join(", "));
    let found = ALGORITHMS.iter().find(|algorithm| algorithm.name == name);
    found.ok_or_else(|| Diagnostic::new("Unknown algorithm", detail()).at("algorithm"))
}

fn checked_cost(algorithm: &Algorithm, cost: Option<u32>) -> Result<u32> {
    let Algorithm {
        name,
        costs,
        default_cost,
        ..
    } = algorithm;
    let detail = || {
        format!(
            "For {name}, it must be from {} to {}. The default is {default_cost}.",
            costs.start(),
            costs.end()
        )
    };
    let cost = Some(cost.unwrap_or(*default_cost)).filter(|cost| costs.contains(cost));
    cost.ok_or_else(|| Diagnostic::new("`cost` is out of range", detail()).at("cost"))
}

fn check_password(algorithm: &Algorithm, argument: &str, password: &str) -> Result<()> {
    let Algorithm {
        name, max_bytes, ..
    } = algorithm;
    let detail = if password.is_empty() || password.contains('\0') {
        "It is empty, or holds a zero byte, so no login could take it.".to_owned()
    } else if password.len() > *max_bytes {
        format!(
            "It has more than {max_bytes} bytes of UTF-8, which is the most for {name}. Shorten it, or use argon2id."
        )
    } else if algorithm.only_ascii && !password.is_ascii() {
        format!("For {name} it must be ASCII, since clients differ in how they prepare other text.")
    } else {
        return Ok(());
    };
    Err(Diagnostic::new("This password cannot be hashed", detail).at(argument))
}

fn not_one_password() -> Diagnostic {
    Diagnostic::new(
        "A hash needs one password",
        "Set exactly one of `password` and `password_wo`. A sealed hash has only the second.",
    )
    .at("password")
}
