//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// So many cases, the same in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// Two tiny models: one with a word tagger, and one with joint tags and a sigmoid.
pub const POS_MODEL: &[u8] = include_bytes!("../tests/data/format-1/pos.safetensors");
pub const JOINT_MODEL: &[u8] = include_bytes!("../tests/data/format-1/joint.safetensors");
