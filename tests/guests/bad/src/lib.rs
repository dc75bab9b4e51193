//! The breaking side of each pair.

kit::export!(pairs::Pairs<true>);
