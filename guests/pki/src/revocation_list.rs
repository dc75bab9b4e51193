//! `pki_revocation_list`

use std::collections::{BTreeMap, BTreeSet};

use der::Decode;
use tfwasm_calendar::{now, read_time, write_time};
use tfwasm_sdk::{Context, Plan, Resource, Result, Value, object};
use x509_cert::Version;
use x509_cert::crl::{CertificateList, RevokedCert, TbsCertList};
use x509_cert::ext::pkix::{CrlNumber, KeyUsage};
use x509_cert::serial_number::SerialNumber;

use crate::parts::chain::{Chain, x509_time};
use crate::parts::names::{Texts, texts};
use crate::parts::renewal::{
    Schedule, Triggers, set_entries, signing_time, span, stays, with_renew_before,
};
use crate::parts::signed::{extension, sign};
use crate::parts::{EXAMPLE_CA, EXAMPLE_KEY, if_known, normalize, refuse};

const TERMS: [&str; 4] = ["issuer", "serials", "validity", "triggers"];
const VALIDITY: &str = "30d";

object! {
    /// A CA's list of revoked certificates. It renews itself in place, so apply on a schedule: clients refuse a list that has ended.
    pub struct Arguments {
        /// The `chain_pem` of the CA.
        issuer: String = renew_on_change().normalize().examples([EXAMPLE_CA]),
        /// The CA's private key: a sealed file, or PEM. Only an apply that signs opens it.
        signing_key: String = write_only().sensitive().examples([EXAMPLE_KEY]),
        /// In hex, in either case, with or without colons. Write them out: a certificate's `serial` changes when it is signed again.
        serials: Texts = renew_on_change().limit(100_000).examples([["4f2a"]]),
        /// Those that may leave `serials`, since their certificates have ended. The plan refuses to drop any other, unless the issuer has a new key.
        removed_serials: Texts = update_in_place().limit(100_000).examples([["4f2a"]]),
        /// In `s`, `m` (minutes), `h`, `d`, `mo` and `y`.
        validity: String = default(VALIDITY).renew_on_change().normalize().examples(["10d"]),
        /// How long before its end it is due. The default is a third of its life.
        renew_before: Option<String> = update_in_place().examples(["2d"]),
        /// Any keys and values. A change signs it again.
        triggers: Triggers = renew_on_change(),
    }

    pub struct List {
        /// The list. A serial keeps the date on which it was first listed.
        crl_pem: String = follows_only(TERMS),
        /// Rises with each signing, also after a replace: it is at least the time in seconds.
        number: u64 = follows_only(TERMS),
        /// Its start, in RFC 3339.
        this_update: String = follows_only(TERMS),
        /// Its end.
        next_update: String = follows_only(TERMS),
        /// The first apply after this renews it.
        renew_at: String = follows_only(with_renew_before::<5>(&TERMS)).expires_by_update(),
    }
}

pub const RESOURCE: Resource<Arguments, List> = Resource::new("pki_revocation_list", generate)
    .plan(check)
    .normalize(normalize)
    .example(
        r#"resource "pki_revocation_list" "issuing" {
  issuer      = pki_certificate.issuing.chain_pem
  signing_key = pki_key.issuing.sealed.private_key_pem
  serials     = ["5b0e61c2a7d94f38b1c6e0d27a94f3c8"]
}
"#,
    );

fn issuer(arguments: &Value, context: &Context) -> Result<Chain> {
    Chain::issuer(
        &arguments.get::<String>("issuer")?,
        (KeyUsage::crl_sign, "crl_signing"),
        now(context),
    )
}

/// As DER has them.
fn serials(arguments: &Value, name: &'static str) -> Result<BTreeSet<Vec<u8>>> {
    let read = |text: String| {
        let digits = text
            .trim()
            .trim_start_matches("serial=")
            .trim_start_matches("0x")
            .replace(':', "");
        let bytes = hex::decode(["0"[..digits.len() % 2].to_owned(), digits].concat())
            .ok()
            .filter(|it| !it.is_empty());
        // hashicorp/tls gives a serial in decimal, which would pass for hex, and revoke nothing.
        let is_decimal = text.len() > 32 && text.bytes().all(|b| b.is_ascii_digit());
        let serial = bytes
            .filter(|_| !is_decimal)
            .and_then(|it| <SerialNumber>::new(&it).ok());
        serial.map(|it| it.as_bytes().to_vec()).ok_or_else(|| {
            refuse(name)(format!(
                "has {text:?}, which is no serial in hex of up to 20 bytes."
            ))
        })
    };
    texts(arguments, name)?.into_iter().map(read).collect()
}

/// Two that are equal need no new list.
fn terms(arguments: &Value) -> Result<impl PartialEq + use<>> {
    Ok((
        Chain::read(&arguments.get::<String>("issuer")?),
        serials(arguments, "serials")?,
        Schedule::of(arguments, VALIDITY)?.validity,
        set_entries(&arguments.get("triggers")?),
    ))
}

fn check(plan: &mut Plan, context: &mut Context) -> Result<()> {
    if_known(Schedule::of(&plan.proposed, VALIDITY))?;
    let [listed, removed] =
        ["serials", "removed_serials"].map(|it| if_known(serials(&plan.proposed, it)));
    let issuer = if_known(issuer(&plan.proposed, context))?;
    match (listed?, removed?, issuer) {
        (Some(listed), Some(removed), Some(issuer)) if !context.prior().is_null() => {
            keep_revoked(context.prior(), &issuer, &(&listed | &removed))
        }
        _ => Ok(()),
    }
}

/// A list that is overwritten, or a variable that is forgotten, must not bring a leaked key back.
fn keep_revoked(prior: &Value, issuer: &Chain, named: &BTreeSet<Vec<u8>>) -> Result<()> {
    let old = Chain::read(&prior.get::<String>("issuer")?).map_err(refuse("issuer"))?;
    match serials(prior, "serials")?.difference(named).next() {
        Some(serial) if old.0[0].key() == issuer.0[0].key() => Err(refuse("serials")(format!(
            "no longer has {}, so clients would trust that certificate again. Put it back. If the \
             certificate has ended, name it in `removed_serials`.",
            hex::encode(serial)
        ))),
        _ => Ok(()),
    }
}

fn generate(arguments: Arguments, context: &mut Context) -> Result<List> {
    let (key, arguments) = (arguments.signing_key.clone(), Value::from(arguments));
    let (schedule, issuer, old) = (
        Schedule::of(&arguments, VALIDITY)?,
        issuer(&arguments, context)?,
        context.prior_as::<List>()?,
    );
    let renew_at = |span| write_time(schedule.renew_at(span, Some(&issuer)));
    if let Some(old) = &old
        && let [Some(start), Some(end)] =
            [&old.this_update, &old.next_update].map(|it| read_time(it))
    {
        let renew_at = renew_at([start, end]);
        let is_same = || Ok(terms(context.prior()).ok() == Some(terms(&arguments)?));
        if stays(context, &arguments, &renew_at, is_same)? {
            return Ok(List {
                renew_at,
                ..old.clone()
            });
        }
    }
    let now = signing_time(context)?;
    let signer = issuer.signer(&key)?;
    let mut dates = BTreeMap::new();
    if let Some(old) = &old {
        let list = <CertificateList>::from_der(&der::pem::decode_vec(old.crl_pem.as_bytes())?.1)?;
        dates.extend(
            list.tbs_cert_list
                .revoked_certificates
                .into_iter()
                .flatten()
                .map(|it| (it.serial_number.as_bytes().to_vec(), it.revocation_date)),
        );
    }
    let [start, end] = span(schedule.validity, now, Some(&issuer));
    let this_update = x509_time(start)?;
    let entry = |serial: Vec<u8>| {
        let revocation_date = dates.get(&serial).copied().unwrap_or(this_update);
        Ok(RevokedCert {
            serial_number: SerialNumber::new(&serial)?,
            revocation_date,
            crl_entry_extensions: None,
        })
    };
    let entries: Vec<_> = serials(&arguments, "serials")?
        .into_iter()
        .map(entry)
        .collect::<Result<_>>()?;
    let number = old
        .map_or(0, |it| it.number + 1)
        .max(now.unix_timestamp().try_into()?);
    let body: TbsCertList = TbsCertList {
        version: Version::V2,
        signature: signer.signature_algorithm(),
        issuer: issuer.0[0].body.subject().clone(),
        this_update,
        next_update: Some(x509_time(end)?),
        revoked_certificates: Some(entries).filter(|it| !it.is_empty()),
        crl_extensions: Some(vec![
            extension(&issuer.authority()?, false)?,
            extension(&CrlNumber::try_from(number)?, false)?,
        ]),
    };
    Ok(List {
        crl_pem: sign("X509 CRL", &body, &signer)?,
        number,
        this_update: write_time(start),
        next_update: write_time(end),
        renew_at: renew_at([start, end]),
    })
}
