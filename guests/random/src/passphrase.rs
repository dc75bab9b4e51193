//! `random_passphrase`

use tfwasm_sdk::{Context, Number, Resource, Result, Value, Verdict, object};

use crate::parts::adoption::{bad_id, rule};
use crate::parts::separator;
use crate::parts::sizes::{LIMIT, clamp, refuse_huge_result};
use crate::parts::words::EFF_LARGE;

object! {
    /// A secret that people can type and remember, such as `anvil-cosmic-gravy-mumble-sixth-tulip`.
    ///
    /// Its words come from the [EFF's large word list](https://www.eff.org/deeplinks/2016/07/new-wordlists-random-passphrases)
    /// (CC BY 3.0 US), which has 7,776. Terraform hides the result in its output, but the state
    /// holds it in the clear. `random_sealed_passphrase` stores it encrypted, and the ephemeral
    /// `random_passphrase` not at all.
    pub struct Passphrase {
        /// The number of words. Each adds 12.9 bits of entropy.
        words: i64 = default(6).min(1).limit(LIMIT).examples([4, 8]),
        /// The text between the words. With `-`, the four words of the list that hold a hyphen are
        /// left out, so that the result splits into exactly its words.
        separator: String = default("-").examples([" ", ""]),
        /// Whether each word starts with a capital letter.
        capitalize: bool = default(false),
    }

    pub struct Generated {
        /// The passphrase.
        result: String = sensitive(),
        /// The base 2 logarithm of the number of equally likely results, rounded down to two
        /// decimals. For an imported passphrase, it holds only if the words were chosen at random.
        entropy_bits: Number = seedless(),
    }
}

const SHARED: Resource<Passphrase, Generated> =
    Resource::new("random_passphrase", generate).secret().seed();

pub const RESOURCE: Resource<Passphrase, Generated> = SHARED
    .keepers()
    .seal()
    .import(
        import,
        "The id is the passphrase itself, whose words must be from the same list. Terraform prints \
         ids, so put it in an environment variable and give the id `tfwasm-env:NAME`. Unless the type is sealed, an `import` block still \
         puts the value in the plan file.",
        &["anvil-cosmic-gravy-mumble-sixth-tulip"],
    )
    .adopt(adopt)
    .example(
        r#"resource "random_passphrase" "recovery" {
  words     = 7
  separator = " "
}
"#,
    );

pub const EPHEMERAL: Resource<Passphrase, Generated> = SHARED
    .description(
        "A passphrase from the EFF's large word list (CC BY 3.0 US) that is in no state and no \
         plan. It is new each time Terraform opens the resource, unless it has a `seed`.",
    )
    .example(
        r#"ephemeral "random_passphrase" "recovery" {
  capitalize = true
}
"#,
    );

fn generate(passphrase: Passphrase, context: &mut Context) -> Result<Generated> {
    let (count, separator) = (clamp(passphrase.words), &passphrase.separator);
    if count > 1 {
        separator::check_after_words(separator)?;
    }
    refuse_huge_result(count as u64 * separator.len() as u64, "separator")?;
    let stream = context.stream("result");
    let words = std::iter::repeat_with(|| stream.below(EFF_LARGE.len() as u64))
        .map(|index| EFF_LARGE.get(index as usize))
        .filter(|word| separator != "-" || !word.contains('-'))
        .map(|word| passphrase.spell(word));
    Ok(Generated {
        result: Vec::from_iter(words.take(count)).join(separator),
        entropy_bits: passphrase.entropy_bits()?,
    })
}

impl Passphrase {
    fn spell(&self, word: &str) -> String {
        let mut word = word.to_owned();
        if self.capitalize {
            word[..1].make_ascii_uppercase();
        }
        word
    }

    fn entropy_bits(&self) -> Result<Number> {
        // log2(7772) and log2(7776), in trillionths.
        let each: u64 = match self.separator.as_str() {
            "-" => 12_924_070_185_585,
            _ => 12_924_812_503_605,
        };
        let hundredths = u128::from(each) * clamp(self.words) as u128 / 10_000_000_000;
        let hundredths = hundredths as u64;
        let bits = format!("{}.{:02}", hundredths / 100, hundredths % 100);
        bits.trim_end_matches('0').trim_end_matches('.').parse()
    }

    /// The number of words in `text`, if it is spelt and separated this way.
    fn count_words(&self, mut text: &str) -> Option<i64> {
        for count in 1.. {
            text = text.strip_prefix(&self.spell(first_word(text)?))?;
            if text.is_empty() {
                return Some(count);
            }
            text = text.strip_prefix(&self.separator)?;
        }
        None
    }
}

/// The word with which `text` starts, in any case.
fn first_word(text: &str) -> Option<&'static str> {
    let start: String = text.chars().take(9).collect();
    let start = start.to_ascii_lowercase();
    // The list is sorted and no word starts with another, so only one can match.
    let (mut low, mut high) = (0, EFF_LARGE.len());
    while high - low > 1 {
        let middle = low.midpoint(high);
        if EFF_LARGE.get(middle) <= start.as_str() {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(EFF_LARGE.get(low)).filter(|word| start.starts_with(word))
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    /// Bounds the search for the separator, in bytes.
    const LONGEST_SEPARATOR: usize = 64;

    let rest = first_word(id).map_or("", |word| &id[word.len()..]);
    let separators = (0..=LONGEST_SEPARATOR).filter_map(|length| rest.get(..length));
    let found = ["-"].into_iter().chain(separators).find_map(|separator| {
        let mut passphrase = Passphrase {
            words: 0,
            separator: separator.to_owned(),
            capitalize: id.starts_with(|c: char| c.is_ascii_uppercase()),
        };
        passphrase.words = passphrase.count_words(id)?;
        Some(passphrase)
    });
    let passphrase = found.ok_or_else(|| {
        let detail = "It must be words of the EFF's large list with one separator between them, \
                      all capitalised or none. Import any other secret as a `random_password`.";
        bad_id("random_passphrase", detail)
    })?;
    let entropy_bits = passphrase.entropy_bits()?;
    let state = Value::from(passphrase).with("entropy_bits", entropy_bits);
    Ok(state.with("result", id))
}

fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let passphrase: Passphrase = proposed.read()?;
    Ok(
        match passphrase.count_words(&prior.get::<String>("result")?) {
            Some(count) => rule(count == passphrase.words, "it does not have `words` words"),
            None => rule(
                false,
                "it is not written as `separator` and `capitalize` say",
            ),
        },
    )
}
