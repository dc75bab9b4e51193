//! The provider registry protocol, as static files that point at the mirror's zips.

use std::path::Path;

use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::{Key, Writes};
use crate::{Address, Archive, Error, Result, files};

const PROTOCOLS: [&str; 1] = ["6.0"];

#[derive(Default, Serialize, Deserialize)]
struct Versions {
    versions: Vec<Json>,
}

/// The host is in the path so that a second one cannot take over the first one's providers.
fn base(address: &Address) -> String {
    format!("registry/{}", address.ascii_host)
}

fn provider(address: &Address) -> String {
    format!("{}/{}/{}", base(address), address.namespace, address.name)
}

pub(super) fn serves(site: &Path, address: &Address) -> bool {
    site.join(provider(address)).exists()
}

pub(super) fn writes(
    site: &Path,
    address: &Address,
    version: &Version,
    archives: &[Archive],
    key: &Key,
) -> Result<Writes> {
    let discovery_path = site.join(".well-known/terraform.json");
    let mut discovery: Map<String, Json> = files::read_json(&discovery_path)?;
    let service = json!(format!("/{}/", base(address)));
    if *discovery.entry("providers.v1").or_insert(service.clone()) != service {
        return Err(Error::OtherRegistry(discovery_path));
    }

    let folder = format!("{}/{version}", provider(address));
    let sums: String = (archives.iter())
        .map(|archive| files::checksum_line(&archive.file_name, &archive.zip))
        .collect();
    // A further platform or another key gives a new pair of files, since two cannot change at once.
    let pair = files::sha256(format!("{sums}{}", key.armored).as_bytes());
    let sums_url = format!("{folder}/SHA256SUMS-{}", &pair[..12]);
    let signature_path = site.join(format!("{sums_url}.sig"));
    let signature = files::read(&signature_path)?.map_or_else(|| key.sign(&sums), Ok)?;
    let mut writes = vec![
        (site.join(&sums_url), sums.into_bytes()),
        (signature_path, signature),
    ];

    for Archive {
        os,
        arch,
        file_name,
        zip,
        ..
    } in archives
    {
        let download = json!({
            "protocols": PROTOCOLS,
            "os": os,
            "arch": arch,
            "filename": file_name,
            "download_url": format!("/{address}/{file_name}"),
            "shasum": files::sha256(zip),
            "shasums_url": format!("/{sums_url}"),
            "shasums_signature_url": format!("/{sums_url}.sig"),
            "signing_keys": { "gpg_public_keys": [{ "ascii_armor": key.armored }] },
        });
        writes.push((
            site.join(format!("{folder}/download/{os}/{arch}")),
            files::json(&download),
        ));
    }

    let versions_path = site.join(provider(address)).join("versions");
    let Versions { mut versions } = files::read_json(&versions_path)?;
    let platforms: Vec<Json> = (archives.iter())
        .map(|archive| json!({ "os": archive.os, "arch": archive.arch }))
        .collect();
    let entry =
        json!({ "version": version.to_string(), "protocols": PROTOCOLS, "platforms": platforms });
    match versions
        .iter_mut()
        .find(|listed| listed["version"] == entry["version"])
    {
        Some(listed) => *listed = entry,
        None => versions.push(entry),
    }
    writes.extend([
        (versions_path, files::json(&Versions { versions })),
        (discovery_path, files::json(&discovery)),
    ]);
    Ok(writes)
}
