//! Decides what is a secret, and what is a copy of one.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tfwasm_value::Value;

use crate::Kind;
use crate::copies::Index;
use crate::holder::{Holder, Leaf, Mode, Step, attribute, place};
use crate::text::{
    as_json, fields, has_private_key, in_any_encoding, is_name, is_public, suggests_secret,
};

/// No attribute can have these names.
pub(crate) const PRIVATE: &str = "(private data)";
pub(crate) const ARRIVING: &str = "(moved value)";
const HIDDEN: &str = "(secret)";
/// A `random_string` of so many characters, or a `random_id` of so many bytes, is more than a name needs.
const LONG: i64 = 16;

struct Source<'h> {
    kind: Kind,
    holder: &'h Holder,
    place: String,
}

pub(crate) struct Search<'h>(Index<Source<'h>>);

pub(crate) struct Found<'s> {
    pub attribute: String,
    /// The top-level attribute that it is in.
    pub argument: String,
    pub kind: Kind,
    pub copy_of: Option<&'s str>,
}

impl<'h> Search<'h> {
    pub fn new(holders: &'h [Holder]) -> Self {
        let mut sources = Vec::from_par_iter(holders.par_iter().flat_map_iter(sources));
        let mut names = FxHashSet::default();
        for holder in holders {
            holder.leaves(|leaf| names.extend(leaf.value.as_str().filter(|_| is_name(leaf.name))));
        }
        sources.retain(|(text, source)| {
            source.kind != Kind::Sensitive || !names.contains(text.as_str())
        });
        let is_made = |holder: &Holder| {
            holder.type_name.starts_with("random_") || holder.type_name == "tls_private_key"
        };
        sources.sort_by_cached_key(|(_, source)| (source.kind, !is_made(source.holder)));
        Self(Index::new(sources))
    }

    pub fn within(&self, holder: &Holder) -> Vec<Found<'_>> {
        let mut found = BTreeMap::new();
        let mut add = |path: &[Step<'_>], kind, copy_of| {
            let (argument, attribute) = (attribute(&path[..path.len().min(1)]), attribute(path));
            found.entry(attribute.clone()).or_insert(Found {
                attribute,
                argument,
                kind,
                copy_of,
            });
        };
        if holder.is_arriving() {
            add(&[Step::Key("sealed")], Kind::Unsealed, None);
        }
        holder.leaves(|leaf| {
            let own = own_kind(holder, leaf);
            let (own_kind, depth) =
                own.map_or((None, leaf.path.len()), |(kind, depth)| (Some(kind), depth));
            let path = &leaf.path[..leaf.marked.unwrap_or(depth)];
            match (own_kind, self.copied(holder, leaf, own_kind)) {
                (Some(Kind::Unsealed), _) => {}
                // One finding stands for all its forms.
                (Some(Kind::Likely), _) if !["result", "hex"].contains(&leaf.name) => {}
                (_, Some((kind, source))) => add(path, kind, source),
                (Some(kind), None) => add(path, kind, None),
                (None, None) => {}
            }
        });
        found.into_values().collect()
    }

    /// What the leaf or its key holds of another holder's, if that says more than its own kind does.
    fn copied(
        &self,
        holder: &Holder,
        leaf: &Leaf<'_, '_>,
        own: Option<Kind>,
    ) -> Option<(Kind, Option<&str>)> {
        let counts = |source: &&Source<'_>| match source.kind {
            _ if source.holder.address == holder.address
                && (own.is_some()
                    || source.kind != Kind::Sensitive
                    || source.holder.when != holder.when) =>
            {
                false
            }
            Kind::Sensitive => own.is_none() && !is_name(leaf.name),
            Kind::Likely => own.is_none_or(|it| it == Kind::Sensitive) && !is_name(leaf.name),
            _ => true,
        };
        let find = |text: &str| {
            let source = self
                .0
                .within(text)
                .map(|(_, it)| it)
                .filter(counts)
                .min_by_key(|it| it.kind);
            let key = has_private_key(text).then_some((Kind::PrivateKey, None));
            source
                .map(|it| (it.kind, Some(it.place.as_str())))
                .into_iter()
                .chain(key)
                .min_by_key(|it| it.0)
        };
        let keys = leaf
            .path
            .iter()
            .skip(usize::from(holder.is_resource()))
            .filter_map(|step| match step {
                Step::Key(key) => Some(*key),
                Step::Index(_) => None,
            });
        let found = leaf
            .value
            .as_str()
            .and_then(|text| in_any_encoding(text, &find));
        let found = found.or_else(|| keys.into_iter().find_map(find))?;
        // A sensitive value stays a finding when a likely secret in it is allowed.
        Some(if own == Some(Kind::Sensitive) && found.0 == Kind::Likely {
            (Kind::Sensitive, found.1)
        } else {
            found
        })
    }

    /// A key of a map or of `for_each` may hold a secret itself.
    pub fn redact(&self, text: &str) -> String {
        let mut text = text.to_owned();
        let holds =
            |it: &str| (has_private_key(it) || self.0.within(it).next().is_some()).then_some(());
        if let Some((first, last)) = text
            .find("[\"")
            .zip(text.rfind("\"]"))
            .filter(|(first, last)| first + 2 < *last)
            && in_any_encoding(&text[first + 2..last], &holds).is_some()
        {
            text.replace_range(first + 2..last, HIDDEN);
        }
        // To hide a short word would give it away.
        let found = self
            .0
            .within(&text)
            .filter(|(it, source)| source.kind != Kind::Sensitive || it.len() >= 12);
        found.fold(text.clone(), |text, (it, _)| text.replace(it, HIDDEN))
    }
}

/// The texts whose copies to look for.
fn sources(holder: &Holder) -> Vec<(String, Source<'_>)> {
    let mut all = Vec::new();
    holder.leaves(|leaf| {
        let Some((text, (kind, depth))) = leaf.value.as_str().zip(own_kind(holder, leaf)) else {
            return;
        };
        // A sensitive object also has hosts and ports, whose copies are harmless.
        let is_whole =
            (kind != Kind::Sensitive || depth == leaf.path.len() || suggests_secret(leaf.name))
                && leaf.name != "id";
        let json = as_json(text).unwrap_or_default();
        let parts = fields(&json, "")
            .into_iter()
            .filter(|(name, it)| suggests_secret(name) && !is_name(name) && !is_public(it));
        for text in parts
            .map(|(_, it)| it)
            .chain(is_whole.then(|| text.to_owned()))
        {
            let place = place(&holder.address, &attribute(&leaf.path[..depth]));
            all.push((
                text,
                Source {
                    kind,
                    holder,
                    place,
                },
            ));
        }
    });
    all
}

/// What the leaf is by itself, and how many steps of its path to show.
fn own_kind(holder: &Holder, leaf: &Leaf<'_, '_>) -> Option<(Kind, usize)> {
    let top = match leaf.path.first() {
        Some(Step::Key(name)) if holder.is_resource() => name,
        _ => holder.name.as_str(),
    };
    let is_long =
        |name| matches!(holder.values.get(name), Value::Number(it) if it.to_i64() >= Some(LONG));
    let text = leaf.value.as_str();
    let kind = match (holder.type_name.as_str(), top) {
        (_, ARRIVING) => Kind::Unsealed,
        ("random_password" | "random_passphrase", "result" | "bcrypt_hash")
        | ("random_bytes", "base64" | "hex") => Kind::Secret,
        ("random_string", "result" | "id") if is_long("length") => Kind::Likely,
        ("random_id", "hex" | "dec" | "b64_std" | "b64_url" | "id") if is_long("byte_length") => {
            Kind::Likely
        }
        _ if holder.mode != Mode::Other && text.is_some_and(has_private_key) => {
            return Some((Kind::PrivateKey, leaf.marked.unwrap_or(leaf.path.len())));
        }
        _ if leaf.marked.is_none() || is_name(leaf.name) || text.is_some_and(is_public) => {
            return None;
        }
        // Its write-only twin is in use, or what it gets is sealed.
        _ if leaf.value.is_unknown()
            && (!holder.values.get(&format!("{top}_wo_version")).is_null()
                || holder.from_sealed.iter().any(|it| it == top)) =>
        {
            return None;
        }
        _ => return leaf.marked.map(|depth| (Kind::Sensitive, depth)),
    };
    Some((kind, 1))
}
