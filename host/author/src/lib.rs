//! Makes and builds guest projects in each supported language.
