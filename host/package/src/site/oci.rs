//! An OCI image layout in the form that OpenTofu's `oci_mirror` reads. Its tags are versions.

use std::path::{Path, PathBuf};

use semver::Version;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Writes;
use crate::{Archive, Error, Result, files};

const INDEX: &str = "application/vnd.oci.image.index.v1+json";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const PROVIDER: &str = "application/vnd.opentofu.provider";
const TARGET: &str = "application/vnd.opentofu.provider-target";
const TAG: &str = "org.opencontainers.image.ref.name";

#[derive(Default, Deserialize)]
struct Index {
    manifests: Vec<Json>,
}

pub(super) fn writes(layout: &Path, version: &Version, archives: &[Archive]) -> Result<Writes> {
    let mut writes = vec![(
        layout.join("oci-layout"),
        files::json(&json!({ "imageLayoutVersion": "1.0.0" })),
    )];
    // Stores a blob, and gives its descriptor.
    let mut blob = |media_type: &str, contents: Vec<u8>| {
        let digest = format!("sha256:{}", files::sha256(&contents));
        let descriptor =
            json!({ "mediaType": media_type, "digest": digest, "size": contents.len() });
        writes.push((blob_path(layout, &descriptor), contents));
        descriptor
    };

    let config = blob("application/vnd.oci.empty.v1+json", b"{}".to_vec());
    let mut targets = Vec::new();
    for archive in archives {
        let layers = [blob("archive/zip", archive.zip.clone())];
        let manifest = json!({ "schemaVersion": 2, "mediaType": MANIFEST, "artifactType": TARGET, "config": config, "layers": layers });
        let mut target = blob(MANIFEST, files::json(&manifest));
        target["artifactType"] = TARGET.into();
        target["platform"] = json!({ "os": archive.os, "architecture": archive.arch });
        targets.push(target);
    }
    let index = json!({ "schemaVersion": 2, "mediaType": INDEX, "artifactType": PROVIDER, "manifests": targets });
    let mut tagged = blob(INDEX, files::json(&index));
    tagged["artifactType"] = PROVIDER.into();
    tagged["annotations"] = json!({ TAG: version.to_string() });

    let tags_path = layout.join("index.json");
    let Index {
        manifests: mut tags,
    } = files::read_json(&tags_path)?;
    match tags
        .iter_mut()
        .find(|tag| tag["annotations"][TAG] == tagged["annotations"][TAG])
    {
        Some(tag) => {
            // A version may gain platforms, and nothing else.
            let earlier: Index = files::read_json(&blob_path(layout, tag))?;
            if !earlier
                .manifests
                .iter()
                .all(|target| targets.contains(target))
            {
                return Err(Error::VersionTaken {
                    version: version.clone(),
                    path: layout.to_owned(),
                });
            }
            *tag = tagged;
        }
        None => tags.push(tagged),
    }
    writes.push((
        tags_path,
        files::json(&json!({ "schemaVersion": 2, "mediaType": INDEX, "manifests": tags })),
    ));
    Ok(writes)
}

fn blob_path(layout: &Path, descriptor: &Json) -> PathBuf {
    let digest = descriptor["digest"].as_str().unwrap_or_default();
    layout.join("blobs").join(digest.replace(':', "/"))
}
