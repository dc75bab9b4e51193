//! Crates that take their randomness from the system draw from the seed.

use tfwasm_sdk::{Context, Guest, Resource, Result, export, object};

object! {
    struct Arguments {}

    struct Draws {
        uuid: String,
        rand: u64,
        old_rand: u64,
    }

    struct Round {
        round: u8 = update_in_place(),
    }

    struct Drawn {
        result: String = follows(),
    }
}

fn draw(_: Arguments, _: &mut Context) -> Result<Draws> {
    log::info!("drawing");
    Ok(Draws {
        uuid: uuid::Uuid::new_v4().to_string(),
        rand: rand::random(),
        old_rand: old_rand::random(),
    })
}

const DRAWS: Resource<Arguments, Draws> = Resource::new("ordinary_draws", draw).seed();

const DRAWN: Resource<Round, Drawn> = Resource::new("ordinary_drawn", |_, _| {
    let result = uuid::Uuid::new_v4().to_string();
    Ok(Drawn { result })
});

export!(Guest::new("ordinary", "0.1.0").resources(&[&DRAWS, &DRAWN]));
