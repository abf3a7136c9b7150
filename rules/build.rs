fn main() {
    // The crate embeds this folder, and cargo does not see through `include_dir!`.
    println!("cargo::rerun-if-changed=.");
}
