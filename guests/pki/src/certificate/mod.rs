//! `pki_certificate`

mod moved;
mod terms;
mod uses;

use sha1::Sha1;
use sha2::Sha256;
use tfwasm_calendar::{now, write_time};
use tfwasm_sdk::{Context, Plan, Resource, Result, Value, object};

use self::terms::Terms;
use crate::parts::chain::Chain;
use crate::parts::constraints::Ca;
use crate::parts::names::{MOST, Subject, Texts};
use crate::parts::renewal::{Schedule, Triggers, signing_time, stays, with_renew_before};
use crate::parts::{EXAMPLE_KEY, EXAMPLE_PUBLIC_KEY, normalize, refuse};

const TERMS: [&str; 12] = [
    "public_key",
    "issuer",
    "subject",
    "dns_names",
    "ip_addresses",
    "uris",
    "email_addresses",
    "uses",
    "ca",
    "crl_urls",
    "validity",
    "triggers",
];

object! {
    /// An X.509 certificate. It is signed again, in place and for the same key, when it is due or a term changes.
    /// It never outlives its issuer, and follows one that is renewed or replaced. If signing fails, the old one stays.
    ///
    /// A `moved` block brings a `tls_self_signed_cert` or a `tls_locally_signed_cert` here, byte for byte.
    pub struct Arguments {
        /// The subject's key, in PEM or in OpenSSH's form, or a request. Of a request, the signature is checked, and only the key is used.
        public_key: String = renew_on_change().normalize().examples([EXAMPLE_PUBLIC_KEY]),
        /// The `chain_pem` of the CA that signs it. With none, it is self-signed.
        issuer: Option<String> = renew_on_change().normalize(),
        /// The issuer's private key, or its own if it is self-signed: a sealed file, or PEM. Only an apply that signs opens it.
        signing_key: String = write_only().sensitive().examples([EXAMPLE_KEY]),
        /// The subject's name.
        subject: Option<Subject> = renew_on_change(),
        /// Host names, which may start with `*.`.
        dns_names: Texts = renew_on_change().limit(MOST).examples([["api.corp.example"]]),
        /// IPv4 and IPv6 addresses.
        ip_addresses: Texts = renew_on_change().limit(MOST).examples([["10.0.0.7"]]),
        /// URIs, such as SPIFFE ids.
        uris: Texts = renew_on_change().limit(MOST).examples([["spiffe://corp.example/api"]]),
        /// Email addresses.
        email_addresses: Texts = renew_on_change().limit(MOST).examples([["api@corp.example"]]),
        /// Key usages and extended ones. A leaf gets `server_auth` and `client_auth` by default, or without a host, address
        /// or URI, `client_auth`, and `email_protection` for an email address. If no key usage is listed, it gets those that suit its key and role.
        uses: Texts = renew_on_change().elements(|each| each.one_of(uses::names())),
        /// Makes it a CA. `{}` will do. It takes over its issuer's constraints.
        ca: Option<Ca> = renew_on_change(),
        /// Where clients find the issuer's revocation list.
        crl_urls: Texts = renew_on_change().limit(10).elements(|each| each.pattern("^(https?|ldap)://[!-~]+$")).examples([["http://corp.example/ca.crl"]]),
        /// In `s`, `m` (minutes), `h`, `d`, `mo` and `y`. The default is `"90d"`, for a root `"10y"`, and for another CA `"5y"`.
        validity: Option<String> = renew_on_change().normalize().examples(["30d"]),
        /// How long before its end it is due. The default is a third of its life. A change signs nothing.
        renew_before: Option<String> = update_in_place().examples(["7d"]),
        /// Any keys and values. A change signs it again. Entries that are null are ignored.
        triggers: Triggers = renew_on_change(),
    }

    pub struct Issued {
        /// The certificate.
        cert_pem: String = follows_only(TERMS),
        /// The certificate and its issuers, with no root unless it is one. A server presents this.
        chain_pem: String = follows_only(TERMS),
        /// In hex. It is new at each signing.
        serial: String = follows_only(TERMS),
        /// Five minutes before it was signed, in RFC 3339.
        not_before: String = follows_only(TERMS),
        /// Its end.
        not_after: String = follows_only(TERMS),
        /// The first apply after this renews it. If it ends with its issuer, this is that end.
        renew_at: String = follows_only(with_renew_before::<13>(&TERMS)).expires_by_update(),
        /// Of its DER, in hex.
        fingerprint_sha256: String = follows_only(TERMS),
        /// The same with SHA-1, which some clouds call a thumbprint.
        fingerprint_sha1: String = follows_only(TERMS),
    }
}

pub const RESOURCE: Resource<Arguments, Issued> = Resource::new("pki_certificate", generate)
    .plan(check)
    .normalize(normalize)
    .moves_from(&["tls_self_signed_cert", "tls_locally_signed_cert"])
    .upgrade(0, moved::from_tls)
    .example(
        r#"resource "pki_certificate" "api" {
  public_key  = pki_key.api.public_key_pem
  issuer      = pki_certificate.root.chain_pem
  signing_key = pki_key.root.sealed.private_key_pem
  dns_names   = ["api.corp.example"]
}
"#,
    );

/// What is only kept is not judged, since hashicorp/tls allowed more.
fn check(plan: &mut Plan, context: &mut Context) -> Result<()> {
    match context.prior().is_null() || context.expired() {
        true => Terms::check(&plan.proposed, now(context)),
        false => crate::parts::if_known(terms::schedule(&plan.proposed)).map(drop),
    }
}

fn generate(arguments: Arguments, context: &mut Context) -> Result<Issued> {
    let (key, arguments) = (arguments.signing_key.clone(), Value::from(arguments));
    let (schedule, prior) = (terms::schedule(&arguments)?, context.prior());
    let old = read(prior, "cert_pem")?;
    if let Some(old) = &old {
        let (text, issuer) = (
            prior.get::<String>("cert_pem")?,
            read(&arguments, "issuer")?,
        );
        let kept = describe(old, &text, issuer.as_ref(), &schedule);
        let is_same = || Ok(Terms::of(prior, None).ok() == Some(Terms::of(&arguments, None)?));
        if stays(context, &arguments, &kept.renew_at, is_same)? {
            return Ok(kept);
        }
    }
    let (now, old) = (signing_time(context)?, old.as_ref().map(|it| &it.0[0]));
    // A stream starts again in each call, and a state may be restored.
    let stream = format!(
        "serial/{:?}/{}",
        context.unix_ms(),
        old.map(|it| it.serial()).unwrap_or_default()
    );
    let terms = Terms::of(&arguments, Some(now))?;
    let text = terms.sign(&key, now, context.stream(&stream), old)?;
    Ok(describe(
        &Chain::read(&text).map_err(refuse("subject"))?,
        &text,
        terms.issuer.as_ref(),
        &schedule,
    ))
}

fn read(object: &Value, name: &str) -> Result<Option<Chain>> {
    object
        .get::<Option<String>>(name)?
        .map(|it| Chain::read(&it).map_err(refuse(name)))
        .transpose()
}

fn describe(own: &Chain, text: &str, issuer: Option<&Chain>, schedule: &Schedule) -> Issued {
    let (own, above) = (&own.0[0], issuer.into_iter().flat_map(|it| &it.0));
    let span = [own.not_before(), own.not_after()];
    Issued {
        cert_pem: text.to_owned(),
        chain_pem: own.pem()
            + &String::from_iter(above.filter(|it| !it.is_root()).map(|it| it.pem())),
        serial: own.serial(),
        not_before: write_time(span[0]),
        not_after: write_time(span[1]),
        renew_at: write_time(schedule.renew_at(span, issuer)),
        fingerprint_sha256: own.fingerprint::<Sha256>(),
        fingerprint_sha1: own.fingerprint::<Sha1>(),
    }
}
