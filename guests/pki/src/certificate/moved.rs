//! Certificates of hashicorp/tls. The arguments come from the certificate itself, since old states hold only hashes.

use tfwasm_sdk::{Context, Result, Stored, Value};

use super::{describe, terms};
use crate::parts::chain::Chain;
use crate::parts::{names, refuse};

pub fn from_tls(old: Stored, _: &mut Context) -> Result<Value> {
    let (old, text) = (&old.state, old.state.get::<String>("cert_pem")?);
    let chain = Chain::read(&text).map_err(refuse("cert_pem"))?;
    let own = &chain.0[0];
    let hours = |name| {
        Result::<_>::Ok(
            old.get::<Option<u32>>(name)?
                .filter(|it| *it > 0)
                .map(|it| format!("{it}h")),
        )
    };
    let issuer_text = old.get::<Option<String>>("ca_cert_pem")?;
    let issuer = issuer_text.as_deref().map(Chain::read).transpose().map_err(|flaw| {
        refuse("issuer")(format!("{flaw} Before 4.0.0, hashicorp/tls stored only its hash, so first apply once with a later one."))
    })?;
    let mut state = names::arguments(own.body.subject(), &own.alternatives())
        .with(
            "public_key",
            own.key()
                .and_then(|it| it.pem())
                .map_err(refuse("public_key"))?,
        )
        .with("issuer", issuer_text)
        .with(
            "uses",
            old.get::<Option<Vec<String>>>("allowed_uses")?
                .filter(|it| !it.is_empty()),
        )
        .with(
            "ca",
            own.ca()
                .map(|length| Value::mapping().with("path_length", length)),
        )
        .with("validity", hours("validity_period_hours")?);
    state.set("renew_before", hours("early_renewal_hours")?);
    if terms::schedule(&state).is_err() {
        state.set("renew_before", Value::Null);
    }
    let schedule = terms::schedule(&state)?;
    if let Value::Mapping(results) = describe(&chain, &text, issuer.as_ref(), &schedule).into() {
        results
            .into_iter()
            .for_each(|(name, value)| state.set(&name, value));
    }
    Ok(state)
}
