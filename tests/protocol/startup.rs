//! The handshake, the transports, and who may connect.

use std::path::Path;

use tfwasm_server::proto::plugin::Empty;
use tfwasm_server::proto::plugin::grpc_controller_client::GrpcControllerClient;
use tfwasm_server::proto::tfplugin6::get_metadata;
use tfwasm_server::proto::tfplugin6::provider_client::ProviderClient;

use crate::plugin::{Plugin, command};
use crate::support::{Cli, Identity, each_cli, random_plugins};

async fn is_served(plugin: &Plugin, identity: Option<&Identity>) -> bool {
    let response = ProviderClient::new(plugin.channel(identity))
        .get_metadata(get_metadata::Request {})
        .await;
    response.is_ok_and(|response| {
        response
            .get_ref()
            .resources
            .iter()
            .any(|r| r.name == "random_pet")
    })
}

#[tokio::test]
async fn only_the_holder_of_the_pinned_certificate_is_served() {
    for network in ["unix", "tcp"] {
        let terraform = Identity::new();
        let plugin = Plugin::start(
            command(random_plugins())
                .env("PLUGIN_CLIENT_CERT", terraform.pem())
                .env("TFWASM_TRANSPORT", network),
        );
        assert_eq!(plugin.handshake[..3], ["1", "6", network]);
        assert!(!is_served(&plugin, None).await);
        assert!(!is_served(&plugin, Some(&Identity::new())).await);
        assert!(!is_served(&plugin, Some(&terraform.stolen())).await);
        assert!(is_served(&plugin, Some(&terraform)).await);
    }
}

#[tokio::test]
async fn with_no_client_certificate_there_is_no_tls() {
    let plugin = Plugin::start(&mut command(random_plugins()));
    assert_eq!(plugin.handshake[4..], ["grpc", ""]);
    assert!(is_served(&plugin, None).await);
}

#[tokio::test]
async fn a_long_temporary_folder_does_not_overflow_the_socket() {
    let folder = tempfile::Builder::new()
        .prefix(&"x".repeat(150))
        .tempdir()
        .unwrap();
    let plugin = Plugin::start(command(random_plugins()).env("TMPDIR", folder.path()));
    assert_eq!(plugin.handshake[2], "unix");
    assert!(is_served(&plugin, None).await);
}

#[tokio::test]
async fn shutdown_ends_the_process_and_removes_the_socket() {
    let mut plugin = Plugin::start(&mut command(random_plugins()));
    // The process may be gone before its answer is sent.
    let _ = GrpcControllerClient::new(plugin.channel(None))
        .shutdown(Empty {})
        .await;
    assert!(plugin.child.wait().unwrap().success());
    assert!(!Path::new(&plugin.handshake[3]).parent().unwrap().exists());
}

#[test]
fn a_bad_start_says_why() {
    for (name, value, cause) in [
        ("PLUGIN_PROTOCOL_VERSIONS", "5", "speaks plugin protocol 6"),
        (
            "PLUGIN_CLIENT_CERT",
            "nonsense",
            "PLUGIN_CLIENT_CERT is not a PEM certificate",
        ),
    ] {
        let output = command(random_plugins()).env(name, value).output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

each_cli!(loopback_tcp_serves_a_real_cli);

fn loopback_tcp_serves_a_real_cli(cli: &Cli) {
    let workspace = cli.workspace(r#"resource "random_pet" "a" {}"#);
    let mut apply = workspace.command(&["apply", "-auto-approve"]);
    let log = crate::support::Run::of(apply.env("TFWASM_TRANSPORT", "tcp").env("TF_LOG", "debug"))
        .ok()
        .stderr;
    assert!(log.contains(" at tcp|127.0.0.1:") && !log.contains(" at unix|"));
    workspace.assert_settled();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn with_no_file_descriptors_it_pauses_between_tries_and_then_serves_again() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::net::UnixStream;
    use std::process::Stdio;

    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let mut plugin = Plugin::start(
        command(random_plugins())
            .env("TF_LOG", "warn")
            .stderr(Stdio::piped()),
    );
    // The guests are read after the handshake, which takes descriptors too.
    assert!(is_served(&plugin, None).await);
    let few = Rlimit {
        current: Some(32),
        maximum: Some(32),
    };
    prlimit(Some(Pid::from_child(&plugin.child)), Resource::Nofile, few).unwrap();
    let started = std::time::Instant::now();
    let idle = Vec::from_iter((0..64).map(|_| UnixStream::connect(&plugin.handshake[3]).unwrap()));
    let log = BufReader::new(plugin.child.stderr.as_mut().unwrap()).lines();
    let mut tries = log.filter(|line| line.as_ref().unwrap().contains("cannot accept"));
    assert!(tries.nth(5).is_some());
    // A lower bound, which no slow machine breaks.
    assert!(started.elapsed().as_millis() >= 500);
    drop(idle);
    assert!(is_served(&plugin, None).await);
}
