//! Keys and files, as people have them.

use super::*;
use crate::catalog::capture;
use crate::support::each_cli;

each_cli!([terraform]
    a_bad_key_is_named_and_never_shown,
    any_armored_file_of_text_opens_with_a_key_file_as_people_save_it,
);

fn a_bad_key_is_named_and_never_shown(cli: &Cli) {
    let zeros = "age1qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq5cu47z";
    let second = |text: &str| format!("[{:?}, {text:?}]", KEY.recipient);
    let faults = [
        (
            "cut",
            second(&KEY.recipient[..40]),
            "`seal_to[1]` is no valid age recipient",
        ),
        (
            "zeros",
            second(zeros),
            "`seal_to[1]` is no valid age recipient",
        ),
        (
            "path",
            second("keys/team.txt"),
            "with file(), and not its path",
        ),
        (
            "ssh",
            second("# team\nssh-ed25519 AAAA"),
            "Line 2 of `seal_to[1]` is an SSH key",
        ),
        ("token", second("age1yubikey1qq"), "a plugin or of hardware"),
        ("null", "[null]".into(), "`seal_to[0]` is null"),
        ("empty", "[]".into(), "is empty"),
        ("private", second(KEY.identity), "holds a private key"),
    ];
    let config = faults
        .each_ref()
        .map(|(label, to, _)| password(label, &format!("seal_to = {to}")));
    let workspace = workspace(cli, "", &config.concat());
    let run = workspace.try_plan(&[]).failed();
    for (label, _, message) in &faults {
        run.assert_error(&format!("random_sealed_password.{label}"), &[message]);
    }
    assert!(!run.text().contains(KEY.identity), "{run}");

    workspace.config(&password("a", ""));
    for (identity, message) in [
        (KEY.recipient, "is a public key"),
        ("key.txt", "cannot be a path"),
        ("AGE-PLUGIN-YUBIKEY-1QQ", "only a plugin's key"),
        (
            &format!("{}\n{}", OTHER.identity, &KEY.identity[..60]),
            "key 2, on line 2",
        ),
    ] {
        workspace.var("identity", identity);
        let run = workspace.try_plan(&[]).failed();
        run.assert_error("", &[message]);
        assert!(!run.text().contains(&KEY.identity[20..60]), "{run}");
    }
}

fn any_armored_file_of_text_opens_with_a_key_file_as_people_save_it(cli: &Cli) {
    const TEXT: &str = "größe $\"'\n\tof two lines\n";
    let open = |label: &str| {
        block(
            "ephemeral",
            "random_unsealed",
            label,
            &format!("sealed = file(\"{label}.age\")"),
        )
    };
    let captured = |label: &str| {
        open(label) + &capture(label, &format!("ephemeral.random_unsealed.{label}.value"))
    };
    let workspace = workspace(cli, "", &(captured("plain") + &captured("crlf")));
    workspace.write("plain.age", KEY.seal(TEXT.as_bytes()));
    workspace.write(
        "crlf.age",
        format!(
            "\r\n    {}\r\n",
            OTHER.seal(TEXT.as_bytes()).replace('\n', " \r\n    ")
        ),
    );
    let keys = format!(
        "\u{feff}# created: today # public key: {} {} \r\n\r\nAGE-PLUGIN-YUBIKEY-1QQ\t{}",
        KEY.recipient, KEY.identity, OTHER.identity
    );
    workspace.var("identity", &keys);
    workspace.apply();
    assert_eq!(
        [workspace.read("plain.txt"), workspace.read("crlf.txt")],
        [TEXT; 2]
    );

    let faults = [
        ("binary", KEY.seal(&[0xff]), "does not hold UTF-8"),
        ("apart", KEY.seal("e\u{301}".as_bytes()), "normal form C"),
        ("cut", KEY.seal(b"text")[..200].into(), "is damaged"),
        ("clear", "hunter2".into(), "no armored age file"),
        ("path", "secrets/db.age".into(), "looks like a path"),
        ("empty", String::new(), "is an empty text"),
        ("other", OTHER.seal(b"text"), KEY.recipient),
        ("large", KEY.seal(&vec![b'x'; 13 << 20]), "16 MiB"),
    ];
    workspace.config(&faults.each_ref().map(|(label, ..)| open(label)).concat());
    faults
        .iter()
        .for_each(|(label, file, _)| workspace.write(&format!("{label}.age"), file));
    workspace.var("identity", KEY.identity);
    let run = workspace.try_plan(&[]).failed();
    for (label, _, message) in faults {
        run.assert_error(&format!("ephemeral.random_unsealed.{label}"), &[message]);
    }
}
