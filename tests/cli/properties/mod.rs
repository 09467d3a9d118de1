//! Seeded property tests. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` search further.

mod any_input;
mod laws;
mod round_trips;
mod routes;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    config
}

fn list(values: impl IntoIterator<Item = f64>) -> String {
    Vec::from_iter(values.into_iter().map(|value| format!("{value:e}"))).join(",")
}
