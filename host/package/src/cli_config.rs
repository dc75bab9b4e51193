//! Where this user's Terraform and OpenTofu look for providers.

use std::path::{Path, PathBuf};
use std::{env, fs};

use regex_lite::Regex;

use crate::{Address, Error, Result, files};

/// A folder in which both CLIs look with no set-up.
///
/// OpenTofu keeps its credentials under `$XDG_CONFIG_HOME` only while `~/.terraform.d` does not
/// exist, so for such a user this is another folder. It stays so once a provider is in it.
pub fn default_plugin_dir(address: &Address) -> Result<PathBuf> {
    let [usual, data] = plugin_dirs()?;
    // This shell may lack a variable that the user's others have.
    let uses_xdg =
        variable("XDG_CONFIG_HOME").is_some() || home()?.join(".config/opentofu").exists();
    let takes_data = data.join(address.folder()).exists() || (uses_xdg && !config_dir()?.exists());
    Ok(if takes_data { data } else { usual })
}

/// The usual folder, and the one for users of XDG. On Windows they are the same.
pub fn plugin_dirs() -> Result<[PathBuf; 2]> {
    let (home, usual) = (home()?, config_dir()?.join("plugins"));
    let data = if cfg!(windows) {
        usual.clone()
    } else if cfg!(target_os = "macos") {
        home.join("Library/Application Support/io.terraform/plugins")
    } else {
        let data = variable("XDG_DATA_HOME").filter(|folder| folder.is_absolute());
        data.unwrap_or_else(|| home.join(".local/share"))
            .join("terraform/plugins")
    };
    Ok([usual, data])
}

/// The CLI configuration files with a `provider_installation` block that does not take this
/// provider from `root`. Any such block turns off the default folders.
pub fn hiding(root: &Path, address: &Address) -> Vec<PathBuf> {
    let hides = |file: &PathBuf| {
        fs::read(file)
            .is_ok_and(|bytes| block_hides(&String::from_utf8_lossy(&bytes), root, address))
    };
    config_files()
        .unwrap_or_default()
        .into_iter()
        .filter(hides)
        .collect()
}

fn config_files() -> Result<Vec<PathBuf>> {
    if let Some(named) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return Ok(vec![named]);
    }
    let (home, tofu) = (
        home()?,
        variable("XDG_CONFIG_HOME").map(|xdg| xdg.join("opentofu")),
    );
    let names = if cfg!(windows) {
        ["terraform.rc", "tofu.rc"]
    } else {
        [".terraformrc", ".tofurc"]
    };
    let mut found = Vec::from(names.map(|name| home.join(name)));
    found.extend(tofu.as_ref().map(|folder| folder.join("tofurc")));
    for folder in [config_dir()?].into_iter().chain(tofu) {
        let names = files::list(&folder)?.into_iter();
        let names = names.filter(|name| name.ends_with(".tfrc") || name.ends_with(".tfrc.json"));
        found.extend(names.map(|name| folder.join(name)));
    }
    Ok(found)
}

/// These files are JSON or HCL 1, which no parser for Rust reads, so this goes by their tokens.
fn block_hides(text: &str, root: &Path, address: &Address) -> bool {
    let token = Regex::new(r#"(?s:/\*.*?\*/)|(?:#|//).*|("(?:\\.|[^"\\])*"|[\w-]+|\})"#)
        .expect("it is valid");
    let tokens: Vec<String> = (token.captures_iter(text))
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .map(|token| serde_json::from_str(token).unwrap_or_else(|_| token.to_owned()))
        .collect();
    let serves = |block: &[String]| {
        let values = |key: &'static str| {
            let rest = block.iter().skip_while(move |token| *token != key).skip(1);
            rest.take_while(|token| !["path", "include", "exclude"].contains(&token.as_str()))
        };
        let is_root = |path: &String| same_file::is_same_file(path, root).unwrap_or(false);
        let matches = |pattern: &String| matches(pattern, address);
        values("path").any(is_root)
            && (values("include").next().is_none() || values("include").any(matches))
            && !values("exclude").any(matches)
    };
    tokens.iter().any(|token| token == "provider_installation")
        && !tokens.split(|token| token == "}").any(serves)
}

/// A pattern such as `example.com/team/*`. One with no host is for the CLI's own registry.
fn matches(pattern: &str, address: &Address) -> bool {
    let parts = [&address.name, &address.namespace, &address.host];
    let is_public = address.host.starts_with("registry.");
    (is_public || pattern.split('/').count() == 3)
        && pattern
            .rsplit('/')
            .zip(parts)
            .all(|(wanted, part)| wanted == "*" || wanted.eq_ignore_ascii_case(part))
}

fn config_dir() -> Result<PathBuf> {
    Ok(home()?.join(if cfg!(windows) {
        "terraform.d"
    } else {
        ".terraform.d"
    }))
}

/// Where the CLIs keep a user's files.
fn home() -> Result<PathBuf> {
    let home = if cfg!(windows) {
        variable("APPDATA")
    } else {
        env::home_dir()
    };
    home.ok_or(Error::NoHome)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}
