use crate::build::Build;
use crate::{Error, Result};

pub(super) fn build(_build: &Build) -> Result<Vec<u8>> {
    Err(Error::Build(
        "This language cannot be built yet.".to_owned(),
    ))
}
