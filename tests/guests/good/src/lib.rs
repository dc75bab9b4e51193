//! The obeying side of each pair.

kit::export!(pairs::Pairs<false>);
