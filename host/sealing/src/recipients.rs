//! age's public keys.

use std::collections::BTreeMap;
use std::io::{self, Write};

use age::Encryptor;
use age::armor::{ArmoredWriter, Format};
use tfwasm_value::Value;

use crate::KeyError::{self, Recipient as Invalid};
use crate::keys_in;

/// Each adds up to 2 kB to every file.
const MOST: usize = 256;
const POST_QUANTUM: &str = "age1pq1";

/// Public keys, by their canonical spellings.
pub struct Recipients(BTreeMap<String, Box<dyn age::Recipient>>);

impl Recipients {
    /// The keys that a `seal_to` names, whatever its layout. Unknown elements have none.
    pub fn names(seal_to: &Value) -> Vec<String> {
        let texts = seal_to.elements().iter().filter_map(Value::as_str);
        let mut names = Vec::from_iter(texts.flat_map(keys_in).map(|(_, it)| it.to_lowercase()));
        names.sort();
        names.dedup();
        names
    }

    /// Finds in validation all that `seal` could find at apply.
    pub fn parse(seal_to: &Value) -> Result<Self, KeyError> {
        let (mut all, mut kinds) = (BTreeMap::new(), [None, None]);
        for (index, element) in seal_to.elements().iter().enumerate() {
            let text = element.as_str().unwrap_or_default();
            let place = |line| match text.trim().contains('\n') {
                true => format!("Line {line} of `seal_to[{index}]`"),
                false => format!("`seal_to[{index}]`"),
            };
            if element.is_null() {
                return Err(Invalid(format!("{} is null.", place(1))));
            }
            if let Some(at) = text.to_ascii_uppercase().find("AGE-SECRET-KEY-") {
                return Err(KeyError::PrivateKey(place(
                    text[..at].matches('\n').count() + 1,
                )));
            }
            for (line, word) in keys_in(text) {
                let name = word.to_lowercase();
                let refuse = || Invalid(format!("{} {}", place(line), flaw(&name)));
                kinds[usize::from(name.starts_with(POST_QUANTUM))].get_or_insert(place(line));
                if !all.contains_key(&name) {
                    all.insert(name.clone(), recipient(&name).ok_or_else(refuse)?);
                }
                if all.len() > MOST {
                    return Err(Invalid(format!("It names more than {MOST} recipients.")));
                }
            }
        }
        match kinds {
            [Some(classic), Some(quantum)] => Err(Invalid(format!(
                "{quantum} is a post-quantum key, and {classic} is a classic one. age refuses to mix them, \
                 so one kind needs new keys. Since age 1.4, `age-keygen` makes a post-quantum key, and \
                 `age-keygen -pq=false` a classic one."
            ))),
            [None, None] if seal_to.is_known() => Err(Invalid(
                "It is empty, so nobody could open the value. List a recipient.".to_owned(),
            )),
            _ => Ok(Self(all)),
        }
    }

    pub fn seal(&self, text: &str) -> Result<String, KeyError> {
        let seal = || -> io::Result<Vec<u8>> {
            let encryptor = Encryptor::with_recipients(self.0.values().map(|key| &**key));
            let armor = ArmoredWriter::wrap_output(Vec::new(), Format::AsciiArmor)?;
            let mut file = encryptor.map_err(io::Error::other)?.wrap_output(armor)?;
            file.write_all(text.as_bytes())?;
            file.finish()?.finish()
        };
        let file = seal().map_err(|error| Invalid(format!("age could not seal to it: {error}")))?;
        // The crate ends lines as the platform does, and a state is shared between platforms.
        Ok(String::from_utf8_lossy(&file).replace("\r\n", "\n"))
    }
}

#[expect(deprecated, reason = "most keys in use are of this kind")]
fn recipient(name: &str) -> Option<Box<dyn age::Recipient>> {
    let Ok(classic) = name.parse::<age::x25519::Recipient>() else {
        return Some(Box::new(name.parse::<age::pq::Recipient>().ok()?));
    };
    // A placeholder such as all zeros is well formed, and age panics on it.
    let point = bech32::decode(name).ok()?.1.try_into().ok()?;
    (x25519_dalek::x25519([1; 32], point) != [0; 32]).then(|| Box::new(classic) as _)
}

fn flaw(name: &str) -> &'static str {
    let kind = name.rsplit_once('1').map_or("", |(kind, _)| kind);
    if ["ssh-", "ecdsa-", "sk-"]
        .iter()
        .any(|it| name.starts_with(it))
    {
        "is an SSH key, which is not supported. Have its owner run `age-keygen`, and list the public key that it prints."
    } else if ["age1yubikey", "age1se", "age1tpm", "age1tag", "age1fido"]
        .iter()
        .any(|it| kind.starts_with(it))
    {
        "is the key of a plugin or of hardware, which is not supported. Make a key with `age-keygen`, list that, \
         and keep its file encrypted to the hardware."
    } else if name.starts_with("age1") {
        "is no valid age recipient: it is cut short, mistyped, or a plugin's. `age-keygen -y` prints that of a key file."
    } else {
        "is not an age recipient, which starts with age1. For a recipients file, give its text with file(), and not its path."
    }
}
