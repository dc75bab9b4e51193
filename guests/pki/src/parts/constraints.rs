//! What a CA may issue: RFC 5280, 4.2.1.9 and 4.2.1.10.

use std::mem::discriminant;

use der::asn1::{Ia5String, OctetString};
use ipnet::IpNet;
use tfwasm_sdk::{Diagnostic, Result, Value, object};
use x509_cert::ext::pkix::NameConstraints;
use x509_cert::ext::pkix::constraints::name::GeneralSubtree;
use x509_cert::ext::pkix::name::GeneralName;

use super::chain::Chain;
use super::names::{MOST, Names, Texts, is_host, shown, texts};

object! {
    pub struct Ca {
        /// How many further CAs may stand below it. With 0 it signs only leaves. The default is one less than its issuer's, or no limit.
        path_length: Option<u8>,
        /// It may sign only for these domains and those below them.
        permitted_dns: Texts = max_length(MOST as usize).examples([["corp.example"]]),
        /// It may not sign for these domains and those below them.
        excluded_dns: Texts = max_length(MOST as usize).examples([["other.example"]]),
        /// It may sign only for addresses in these CIDR ranges.
        permitted_ip_ranges: Texts = max_length(MOST as usize).examples([["10.0.0.0/8"]]),
        /// It may not sign for addresses in these CIDR ranges.
        excluded_ip_ranges: Texts = max_length(MOST as usize).examples([["192.0.2.0/24"]]),
        /// It may sign only for URIs on these hosts. With a leading dot, on those below.
        permitted_uri_domains: Texts = max_length(MOST as usize).examples([["corp.example"]]),
        /// It may sign only for email addresses at these hosts. With a leading dot, at those below.
        permitted_email_domains: Texts = max_length(MOST as usize).examples([["corp.example"]]),
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Constraints {
    pub path_length: Option<u8>,
    permitted: Vec<GeneralName>,
    excluded: Vec<GeneralName>,
}

impl Constraints {
    /// Of the argument `ca`.
    pub fn of(ca: &Value) -> Result<Self> {
        let bases = |arguments: &[&str]| {
            let mut all = Vec::new();
            for argument in arguments {
                for text in texts(ca, argument)? {
                    let detail = || {
                        format!(
                            "It has {text:?}. Write a domain as corp.example, with no *, and a range as 10.0.0.0/8."
                        )
                    };
                    all.push(base(argument, &text).ok_or_else(|| {
                        Diagnostic::new(format!("Invalid value for `{argument}`"), detail())
                            .at("ca")
                            .at(*argument)
                    })?);
                }
            }
            Result::<_>::Ok(all)
        };
        Ok(Self {
            path_length: ca.get("path_length")?,
            permitted: bases(&[
                "permitted_dns",
                "permitted_ip_ranges",
                "permitted_uri_domains",
                "permitted_email_domains",
            ])?,
            excluded: bases(&["excluded_dns", "excluded_ip_ranges"])?,
        })
    }

    /// Those of each certificate, with the path length that is left at the lowest.
    fn of_chain(chain: &Chain) -> impl Iterator<Item = Self> {
        (0_u8..).zip(&chain.0).map(|(below, it)| {
            let lists = it
                .extension::<NameConstraints>()
                .map_or([None, None], |it| {
                    [it.permitted_subtrees, it.excluded_subtrees]
                });
            let [permitted, excluded] =
                lists.map(|it| it.into_iter().flatten().map(|it| it.base).collect());
            Self {
                path_length: it.ca().flatten().map(|it| it.saturating_sub(below)),
                permitted,
                excluded,
            }
        })
    }

    /// A `chain_pem` lacks the root, so a CA takes over all that binds it, for the checks on what it signs.
    pub fn under(mut self, issuer: &Chain) -> Result<Self> {
        let asked = self.clone();
        for above in Self::of_chain(issuer) {
            let refuse =
                |summary: &str, detail: String| Err(Diagnostic::new(summary, detail).at("ca"));
            match above.path_length {
                Some(0) => {
                    return refuse(
                        "The issuer's path length is spent",
                        "It may sign only leaves, and no further CA.".to_owned(),
                    );
                }
                Some(left) if asked.path_length >= Some(left) => {
                    return refuse(
                        "The issuer's path length is too short",
                        format!("`path_length` can be {} at most.", left - 1),
                    );
                }
                left => {
                    self.path_length = self
                        .path_length
                        .into_iter()
                        .chain(left.map(|it| it - 1))
                        .min()
                }
            }
            if let Some(name) = asked.permitted.iter().find(|it| !above.permits(it)) {
                let name = shown(name).map_or("A range".to_owned(), |it| it.1);
                return refuse(
                    "A name is outside the issuer's constraints",
                    format!("{name} is more than the issuer may sign for."),
                );
            }
            let inherited = Vec::from_iter(
                above
                    .permitted
                    .into_iter()
                    .filter(|it| of_kind(&self.permitted, it).next().is_none()),
            );
            self.permitted.extend(inherited);
            let further = Vec::from_iter(
                above
                    .excluded
                    .into_iter()
                    .filter(|it| !self.excluded.contains(it)),
            );
            self.excluded.extend(further);
        }
        Ok(self)
    }

    fn permits(&self, name: &GeneralName) -> bool {
        let mut bases = of_kind(&self.permitted, name).peekable();
        (bases.peek().is_none() || bases.any(|it| is_within(name, it)))
            && !self.excluded.iter().any(|it| is_within(name, it))
    }

    pub fn extension(&self) -> Option<NameConstraints> {
        let subtree = |base: &GeneralName| GeneralSubtree {
            base: base.clone(),
            minimum: 0,
            maximum: None,
        };
        let [permitted_subtrees, excluded_subtrees] = [&self.permitted, &self.excluded]
            .map(|it| (!it.is_empty()).then(|| it.iter().map(subtree).collect()));
        (self.permitted.len() + self.excluded.len() > 0).then_some(NameConstraints {
            permitted_subtrees,
            excluded_subtrees,
        })
    }
}

pub fn check(names: &Names, is_ca: bool, issuer: &Chain) -> Result<()> {
    // OpenSSL holds a leaf's common name to them too, if it looks like a host and there is no other.
    let has_hosts = is_ca
        || names
            .alternatives
            .iter()
            .any(|it| matches!(it, GeneralName::DnsName(_)));
    let common = names
        .subject
        .common_name()?
        .map(String::from)
        .filter(|it| !has_hosts && it.contains('.') && is_host(it));
    let common = common
        .map(|it| Ia5String::new(&it).map(GeneralName::DnsName))
        .transpose()?;
    for above in Constraints::of_chain(issuer) {
        if let Some(name) = names
            .alternatives
            .iter()
            .chain(&common)
            .find(|it| !above.permits(it))
        {
            let (argument, text) = shown(name).unwrap_or_default();
            let detail = format!(
                "The issuer may not sign for {text}, so clients would refuse the certificate."
            );
            let argument = if common.as_ref() == Some(name) {
                "subject"
            } else {
                argument
            };
            return Err(
                Diagnostic::new("A name is outside the issuer's constraints", detail).at(argument),
            );
        }
    }
    Ok(())
}

fn of_kind<'b>(
    bases: &'b [GeneralName],
    name: &GeneralName,
) -> impl Iterator<Item = &'b GeneralName> {
    bases
        .iter()
        .filter(move |it| discriminant(*it) == discriminant(name))
}

fn base(argument: &str, text: &str) -> Option<GeneralName> {
    let host = |text: &str| {
        Ia5String::new(&text.to_ascii_lowercase())
            .ok()
            .filter(|_| is_host(text.strip_prefix('.').unwrap_or(text)))
    };
    Some(match argument {
        "permitted_dns" | "excluded_dns" => GeneralName::DnsName(host(text)?),
        "permitted_uri_domains" => GeneralName::UniformResourceIdentifier(host(text)?),
        "permitted_email_domains" => GeneralName::Rfc822Name(host(text)?),
        _ => GeneralName::IpAddress(
            OctetString::new(match text.parse().ok()? {
                IpNet::V4(it) => [it.network().octets(), it.netmask().octets()].concat(),
                IpNet::V6(it) => [it.network().octets(), it.netmask().octets()].concat(),
            })
            .ok()?,
        ),
    })
}

/// The name may be a base itself.
fn is_within(name: &GeneralName, base: &GeneralName) -> bool {
    let is_at = |host: &str, base: &Ia5String, or_below: bool| {
        let (host, base) = (
            host.to_ascii_lowercase(),
            base.as_str().to_ascii_lowercase(),
        );
        host.strip_suffix(&base).is_some_and(|it| {
            it.is_empty()
                || base.starts_with('.')
                || or_below && (base.is_empty() || it.ends_with('.'))
        })
    };
    match (name, base) {
        (GeneralName::DnsName(name), GeneralName::DnsName(base)) => {
            is_at(name.as_str(), base, true)
        }
        (GeneralName::Rfc822Name(name), GeneralName::Rfc822Name(base)) => {
            name == base
                || is_at(
                    name.as_str().rsplit('@').next().unwrap_or_default(),
                    base,
                    false,
                )
        }
        (
            GeneralName::UniformResourceIdentifier(name),
            GeneralName::UniformResourceIdentifier(base),
        ) => {
            let rest = name
                .as_str()
                .split_once("://")
                .map_or(name.as_str(), |it| it.1);
            let host = rest
                .split(['/', '?', '#'])
                .next()
                .and_then(|it| it.rsplit('@').next()?.split(':').next());
            is_at(host.unwrap_or_default(), base, false)
        }
        (GeneralName::IpAddress(name), GeneralName::IpAddress(base)) => {
            let (name, (network, mask)) = (
                name.as_bytes(),
                base.as_bytes().split_at(base.as_bytes().len() / 2),
            );
            let own_mask = |at: usize| name.get(mask.len() + at).copied().unwrap_or(0xff);
            [mask.len(), 2 * mask.len()].contains(&name.len())
                && (0..mask.len())
                    .all(|at| (name[at] ^ network[at] | !own_mask(at)) & mask[at] == 0)
        }
        _ => false,
    }
}
