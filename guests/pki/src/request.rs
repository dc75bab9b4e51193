//! `pki_request`

use der::Decode;
use der::oid::AssociatedOid;
use tfwasm_sdk::{Context, Plan, Resource, Result, Stored, Value, object};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::request::{CertReq, CertReqInfo, ExtensionReq, Version};

use crate::parts::names::{self, MOST, Names, Subject, Texts};
use crate::parts::public_key::PublicKey;
use crate::parts::signed::{fitting_key, sign};
use crate::parts::{EXAMPLE_KEY, EXAMPLE_PUBLIC_KEY, if_known, normalize, pem, refuse};

const TERMS: [&str; 6] = [
    "public_key",
    "subject",
    "dns_names",
    "ip_addresses",
    "uris",
    "email_addresses",
];

object! {
    /// A certificate request, for an outside CA. A `pki_certificate` needs none.
    ///
    /// A `moved` block brings a `tls_cert_request` here, byte for byte.
    pub struct Arguments {
        /// The subject's key.
        public_key: String = update_in_place().normalize().examples([EXAMPLE_PUBLIC_KEY]),
        /// Its private key: a sealed file, or PEM. Only an apply that signs opens it.
        signing_key: String = write_only().sensitive().examples([EXAMPLE_KEY]),
        /// The subject's name.
        subject: Option<Subject> = update_in_place(),
        /// Host names, which may start with `*.`.
        dns_names: Texts = update_in_place().limit(MOST).examples([["api.corp.example"]]),
        /// IPv4 and IPv6 addresses.
        ip_addresses: Texts = update_in_place().limit(MOST).examples([["10.0.0.7"]]),
        /// URIs, such as SPIFFE ids.
        uris: Texts = update_in_place().limit(MOST).examples([["spiffe://corp.example/api"]]),
        /// Email addresses.
        email_addresses: Texts = update_in_place().limit(MOST).examples([["api@corp.example"]]),
    }

    pub struct Request {
        /// The request.
        cert_request_pem: String = follows_only(TERMS).seedless().costly(),
    }
}

pub const RESOURCE: Resource<Arguments, Request> = Resource::new("pki_request", generate)
    .plan(check)
    .normalize(normalize)
    .moves_from(&["tls_cert_request"])
    .upgrade(0, from_tls)
    .example(
        r#"resource "pki_request" "www" {
  public_key  = pki_key.www.public_key_pem
  signing_key = pki_key.www.sealed.private_key_pem
  dns_names   = ["www.corp.example"]
}
"#,
    );

fn key(arguments: &Value) -> Result<PublicKey> {
    PublicKey::read(&arguments.get::<String>("public_key")?).map_err(refuse("public_key"))
}

fn check(plan: &mut Plan, _: &mut Context) -> Result<()> {
    if_known(Names::of(&plan.proposed))?;
    if_known(key(&plan.proposed)).map(drop)
}

fn generate(arguments: Arguments, _: &mut Context) -> Result<Request> {
    let (text, arguments) = (arguments.signing_key.clone(), Value::from(arguments));
    let (key, names) = (key(&arguments)?, Names::of(&arguments)?);
    let attributes = names
        .extension()?
        .map(|it| ExtensionReq(vec![it]).try_into())
        .transpose()?;
    let body = CertReqInfo {
        version: Version::V1,
        subject: names.subject,
        public_key: key.info()?,
        attributes: Vec::from_iter(attributes).try_into()?,
    };
    let cert_request_pem = sign(
        "CERTIFICATE REQUEST",
        &body,
        &fitting_key("signing_key", &text, &key, "public_key")?,
    )?;
    Ok(Request { cert_request_pem })
}

fn from_tls(old: Stored, _: &mut Context) -> Result<Value> {
    let text = old.state.get::<String>("cert_request_pem")?;
    let body =
        CertReq::from_der(&pem::read(&text).map_err(refuse("cert_request_pem"))?[0].der)?.info;
    let asked = body
        .attributes
        .iter()
        .filter(|it| it.oid == ExtensionReq::OID)
        .flat_map(|it| it.values.iter());
    let extensions = asked
        .filter_map(|it| it.decode_as::<Vec<x509_cert::ext::Extension>>().ok())
        .flatten();
    let lists = extensions
        .filter(|it| it.extn_id == SubjectAltName::OID)
        .filter_map(|it| SubjectAltName::from_der(it.extn_value.as_bytes()).ok());
    let key = PublicKey::of_info(&body.public_key)
        .and_then(|it| it.pem())
        .map_err(refuse("public_key"))?;
    Ok(
        names::arguments(&body.subject, &Vec::from_iter(lists.flat_map(|it| it.0)))
            .with("public_key", key)
            .with("cert_request_pem", text),
    )
}
