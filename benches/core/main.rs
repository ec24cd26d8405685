//! `cargo bench`: the Rust API against jieba-rs and vaporetto on each kind of text, and a step of
//! each training algorithm. Compare figures within one run only.
//!
//! `CWSRS_TEXTS` names a folder that `benches/texts.py` has written, and `CWSRS_CORPUS` a tagged
//! corpus. Without them, text is made up.

mod corpus;
mod keywords;
mod peers;
mod texts;
mod training;

fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

fn main() {
    println!("{}", processor());
    divan::Divan::default().sample_count(9).sample_size(1).config_with_args().main();
}
