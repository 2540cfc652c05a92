//! Names the shared library, which Cargo does not, so that a program finds it wherever it is installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos" | "ios") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libembrasure_c.dylib"),
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libembrasure_c.so"),
    }
}
