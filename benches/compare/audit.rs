//! `tfwasm audit` on large states.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::time::Instant;

use serde_json::json;
use sha2::{Digest, Sha256};
use wait4::Wait4;

use crate::support::tfwasm;
use crate::table::{Table, Unit};

pub fn large_states(table: &mut Table) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("terraform.tfstate");
    let [small, large] = [10_000_000, 100_000_000].map(|size| {
        let (mut file, mut written) = (BufWriter::new(File::create(&path).unwrap()), 0);
        write!(
            file,
            r#"{{"version": 4, "terraform_version": "1.15.5", "resources": ["#
        )
        .unwrap();
        for number in 0.. {
            let text = format!("{:#}", database(number));
            written += text.len();
            write!(file, "{text}{}", if written < size { "," } else { "]}" }).unwrap();
            if written >= size {
                break;
            }
        }
        file.flush().unwrap();
        let (mut command, begun) = (tfwasm(), Instant::now());
        let ended = command
            .arg("audit")
            .arg(&path)
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
            .wait4()
            .unwrap();
        assert_eq!(ended.status.code(), Some(1));
        [begun.elapsed().as_secs_f64(), ended.rusage.maxrss as f64]
    });
    table.note(format!(
        "`audit` of a state of 100 MB, with a password and its copy in each resource: {} and {}, which is {:.1} and {:.1} times that of 10 MB.",
        Unit::Time.show(large[0]),
        Unit::Bytes.show(large[1]),
        large[0] / small[0],
        large[1] / small[1],
    ));
}

fn database(number: u32) -> serde_json::Value {
    let password = hex::encode(&Sha256::digest(number.to_be_bytes())[..12]);
    let tags = serde_json::Map::from_iter(
        (0..10).map(|it| (format!("tag{it}"), format!("value-{number}").into())),
    );
    let attributes = json!({
        "id": format!("db-{number}"),
        "password": password,
        "url": format!("postgres://app:{password}@db-{number}.internal/shop"),
        "policy": json!({"Statement": [{"Action": ["rds:*"], "Resource": format!("db-{number}")}]}).to_string(),
        "tags": tags,
    });
    let instance = json!({"attributes": attributes, "sensitive_attributes": [[{"type": "get_attr", "value": "password"}]]});
    json!({"mode": "managed", "type": "cloud_database", "name": format!("db{number}"), "instances": [instance]})
}
