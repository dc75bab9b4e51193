//! Certificates that are read, as an issuer or for their facts.

use der::asn1::OctetString;
use der::oid::AssociatedOid;
use der::{Decode, DecodeOwned};
use sha1::{Digest, Sha1};
use tfwasm_calendar::write_time;
use tfwasm_sdk::Result;
use time::OffsetDateTime;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, KeyUsage, SubjectAltName, SubjectKeyIdentifier,
};
use x509_cert::time::Time;
use x509_cert::{SubjectPublicKeyInfo, TbsCertificate};

use super::private_key::PrivateKey;
use super::public_key::PublicKey;
use super::signed::fitting_key;
use super::{Flaw, pem, refuse};

#[derive(PartialEq)]
pub struct Certificate {
    pub der: Vec<u8>,
    pub body: TbsCertificate,
}

/// At least one certificate. In an issuer's, each is issued by the next.
#[derive(PartialEq)]
pub struct Chain(pub Vec<Certificate>);

impl Certificate {
    pub fn extension<T: DecodeOwned + AssociatedOid>(&self) -> Option<T> {
        Some(self.body.get_extension().ok()??.1)
    }

    pub fn key(&self) -> Result<PublicKey, Flaw> {
        PublicKey::of_info(self.body.subject_public_key_info())
    }

    pub fn key_id(&self) -> Result<OctetString> {
        let own = self.extension::<SubjectKeyIdentifier>();
        own.map_or_else(
            || key_id(self.body.subject_public_key_info()),
            |it| Ok(it.0),
        )
    }

    /// Whether it is a CA, and its path length.
    pub fn ca(&self) -> Option<Option<u8>> {
        self.extension::<BasicConstraints>()
            .filter(|it| it.ca)
            .map(|it| it.path_len_constraint)
    }

    pub fn alternatives(&self) -> Vec<GeneralName> {
        self.extension::<SubjectAltName>()
            .map_or(Vec::new(), |it| it.0)
    }

    pub fn is_root(&self) -> bool {
        let signer = self
            .extension::<AuthorityKeyIdentifier>()
            .and_then(|it| it.key_identifier);
        self.body.subject() == self.body.issuer()
            && signer.is_none_or(|it| self.key_id().ok() == Some(it))
    }

    pub fn not_before(&self) -> OffsetDateTime {
        OffsetDateTime::UNIX_EPOCH + self.body.validity().not_before.to_unix_duration()
    }

    pub fn not_after(&self) -> OffsetDateTime {
        OffsetDateTime::UNIX_EPOCH + self.body.validity().not_after.to_unix_duration()
    }

    /// In hex, as OpenSSL prints it, but in lower case.
    pub fn serial(&self) -> String {
        let bytes = self.body.serial_number().as_bytes();
        hex::encode(
            bytes
                .strip_prefix(&[0])
                .filter(|it| !it.is_empty())
                .unwrap_or(bytes),
        )
    }

    pub fn fingerprint<Hash: Digest>(&self) -> String {
        hex::encode(Hash::digest(&self.der))
    }

    pub fn pem(&self) -> String {
        pem::write("CERTIFICATE", &self.der)
    }
}

impl Chain {
    pub fn read(text: &str) -> Result<Self, Flaw> {
        let blocks = pem::read_public(text)?
            .into_iter()
            .filter(|it| it.label == "CERTIFICATE");
        let read = |(number, block): (usize, pem::Block<'_>)| {
            let whole = x509_cert::Certificate::from_der(&block.der)
                .map_err(|_| format!("has a damaged certificate, number {number}."))?;
            Ok(Certificate {
                body: whole.tbs_certificate().clone(),
                der: block.der,
            })
        };
        let all: Vec<_> = (1..).zip(blocks).map(read).collect::<Result<_, Flaw>>()?;
        (!all.is_empty())
            .then_some(Self(all))
            .ok_or_else(|| "holds no certificate.".to_owned())
    }

    pub fn read_ordered(text: &str) -> Result<Self, Flaw> {
        let chain = Self::read(text)?;
        match chain
            .0
            .windows(2)
            .position(|it| it[0].body.issuer() != it[1].body.subject())
        {
            Some(at) => Err(format!(
                "is out of order: certificate {} is not issued by the next. Put the lowest first.",
                at + 1
            )),
            None => Ok(chain),
        }
    }

    /// The argument `issuer`, whose key must have that use. `now` is None where the plan has no clock.
    pub fn issuer(
        text: &str,
        (may, name): (fn(&KeyUsage) -> bool, &str),
        now: Option<OffsetDateTime>,
    ) -> Result<Self> {
        let chain = Self::read_ordered(text).map_err(refuse("issuer"))?;
        let flaw = match &chain.0[0] {
            _ if chain.0.iter().any(|it| it.ca().is_none()) => {
                "is no CA. Its pki_certificate needs `ca = {}`.".to_owned()
            }
            it if it.extension().is_some_and(|usage| !may(&usage)) => {
                format!("lacks the key usage {name}.")
            }
            _ if now >= Some(chain.not_after()) => format!(
                "has ended, at {}. Renew it first.",
                write_time(chain.not_after())
            ),
            it => return it.key().map(drop).map(|()| chain).map_err(refuse("issuer")),
        };
        Err(refuse("issuer")(flaw))
    }

    pub fn not_after(&self) -> OffsetDateTime {
        self.0
            .iter()
            .map(Certificate::not_after)
            .fold(self.0[0].not_after(), Ord::min)
    }

    pub fn pem(&self) -> String {
        self.0.iter().map(Certificate::pem).collect()
    }

    /// The argument `signing_key`, which must be this issuer's.
    pub fn signer(&self, text: &str) -> Result<PrivateKey> {
        fitting_key(
            "signing_key",
            text,
            &self.0[0].key().map_err(refuse("issuer"))?,
            "issuer",
        )
    }

    pub fn authority(&self) -> Result<AuthorityKeyIdentifier> {
        Ok(AuthorityKeyIdentifier {
            key_identifier: Some(self.0[0].key_id()?),
            ..Default::default()
        })
    }
}

/// The first method of RFC 5280, 4.2.1.2.
pub fn key_id(info: &SubjectPublicKeyInfo) -> Result<OctetString> {
    Ok(OctetString::new(
        Sha1::digest(info.subject_public_key.raw_bytes()).to_vec(),
    )?)
}

pub fn x509_time(time: OffsetDateTime) -> Result<Time> {
    Ok(der::DateTime::from_unix_duration((time - OffsetDateTime::UNIX_EPOCH).try_into()?)?.into())
}
