//! Larger and smaller forms of an input: its numbers, and the lengths of its text and collections.

use tfwasm_value::Value;

use crate::hcl::Expr;

/// Names and indices, from the top.
pub(crate) type Place = Vec<String>;

/// Each part with its place, the outer ones first. The first is the whole.
pub(crate) fn parts(input: &Expr) -> Vec<(Place, Expr)> {
    let mut all = vec![(Place::new(), input.clone())];
    let mut next = 0;
    while let Some((place, mut part)) = all.get(next).cloned() {
        let inner = children(&mut part).into_iter();
        all.extend(inner.map(|(name, child)| ([&place[..], &[name]].concat(), child.clone())));
        next += 1;
    }
    all
}

/// The input with other parts in those places.
pub(crate) fn with<'p>(input: &Expr, parts: impl IntoIterator<Item = (&'p Place, Expr)>) -> Expr {
    fn at<'e>(expr: &'e mut Expr, step: &String) -> Option<&'e mut Expr> {
        match expr {
            Expr::Plain(_) => None,
            Expr::List(items) => items.get_mut(step.parse::<usize>().ok()?),
            Expr::Object(fields) => fields.get_mut(step),
            Expr::Typed(_, inner) | Expr::Blocks(_, inner) | Expr::Later(inner) => Some(inner),
        }
    }
    let mut input = input.clone();
    for (place, part) in parts {
        if let Some(old) = place.iter().try_fold(&mut input, at) {
            *old = part;
        }
    }
    input
}

fn children(expr: &mut Expr) -> Vec<(String, &mut Expr)> {
    match expr {
        Expr::Plain(_) => Vec::new(),
        Expr::List(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        Expr::Object(fields) => fields
            .iter_mut()
            .map(|(name, it)| (name.clone(), it))
            .collect(),
        Expr::Typed(_, inner) | Expr::Blocks(_, inner) | Expr::Later(inner) => {
            vec![(String::new(), inner)]
        }
    }
}

/// A collection grows by variants of its first element, so an empty one cannot.
pub(crate) fn resized(part: &Expr, size: usize) -> Option<Expr> {
    let nth = |first: &Expr, n: usize| match first {
        Expr::Plain(Value::String(text)) if n > 0 => {
            Expr::Plain(format!("{text}{n}").as_str().into())
        }
        Expr::Plain(Value::Number(number)) => {
            let next = number.to_i64().and_then(|it| it.checked_add(n as i64));
            next.map_or(first.clone(), |it| Expr::Plain(it.into()))
        }
        _ => first.clone(),
    };
    Some(match part {
        Expr::Plain(Value::Number(_)) => Expr::Plain((size as i64).into()),
        Expr::Plain(Value::String(text)) => {
            let padded = text.chars().chain(std::iter::repeat('a'));
            Expr::Plain(Value::String(padded.take(size).collect()))
        }
        Expr::List(items) => {
            let first = items.first()?;
            Expr::List((0..size).map(|n| nth(first, n)).collect())
        }
        Expr::Object(entries) => {
            let (key, first) = entries.first_key_value()?;
            Expr::Object(
                (0..size)
                    .map(|n| (format!("{key}{n}"), first.clone()))
                    .collect(),
            )
        }
        _ => return None,
    })
}

/// Each input that is simpler in one part, the boldest cut of each part first.
pub(crate) fn simpler(input: &Expr) -> impl Iterator<Item = Expr> {
    let forms = move |(place, part): (Place, Expr)| {
        cuts(&part)
            .into_iter()
            .map(move |cut| with(input, [(&place, cut)]))
    };
    parts(input).into_iter().flat_map(forms)
}

fn cuts(part: &Expr) -> Vec<Expr> {
    // 0, then half way to it, and so on up to one less, which makes a search by halves.
    let below = |size: i64| {
        let gaps = std::iter::successors(Some(size), |gap| Some(gap / 2));
        gaps.take_while(|gap| *gap != 0).map(move |gap| size - gap)
    };
    let lengths = |length: usize| below(length as i64).map(|it| it as usize);
    match part {
        Expr::Plain(Value::Number(number)) => {
            let smaller = number.to_i64().into_iter().flat_map(below);
            smaller.map(|it| Expr::Plain(it.into())).collect()
        }
        Expr::Plain(Value::String(text)) => lengths(text.chars().count())
            .filter_map(|length| resized(part, length))
            .collect(),
        Expr::List(items) => {
            let starts = lengths(items.len()).map(|length| items[..length].to_vec());
            starts
                .chain(items.get(1..).map(<[Expr]>::to_vec))
                .map(Expr::List)
                .collect()
        }
        Expr::Object(fields) => {
            let starts = lengths(fields.len())
                .map(|length| fields.clone().into_iter().take(length).collect());
            let without = |gone: &String| {
                fields
                    .clone()
                    .into_iter()
                    .filter(|(name, _)| name != gone)
                    .collect()
            };
            starts
                .chain(fields.keys().map(without))
                .map(Expr::Object)
                .collect()
        }
        _ => Vec::new(),
    }
}
