use std::env;

/// What a main thread has on Linux and macOS. Windows gives 1 MB, and reading nested rules recurses.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "windows" {
        let option = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
    }
}
