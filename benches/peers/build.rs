//! Compiles Jolt, and our glue to it.
//!
//! The crate that carries Jolt's source would build it file by file, without link-time optimisation. Here it is one
//! translation unit, so the optimiser sees all of it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "scenes")]
    jolt::compile().expect("Jolt cannot be built");
}

#[cfg(feature = "scenes")]
mod jolt {
    use std::path::{Path, PathBuf};
    use std::process::{Command, Stdio};
    use std::{env, fs};

    type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const GLUE: &str = "src/jolt/glue.cpp";

    pub fn compile() -> Result<()> {
        println!("cargo::rerun-if-changed={GLUE}");
        let source = find_source()?;
        let whole = Path::new(&env::var("OUT_DIR")?).join("jolt.cpp");
        fs::write(&whole, include_everything(&source)?)?;
        let mut build = cc::Build::new();
        // Without further definitions, this is Jolt's Distribution configuration: no assertions and no profiler.
        build.cpp(true).std("c++17").debug(false).define("NDEBUG", None);
        build.flags(["-fno-rtti", "-fno-exceptions", "-ffp-contract=fast", "-isystem"]).flag(&source);
        Ok(build.file(GLUE).file(whole).try_compile("jolt")?)
    }

    fn find_source() -> Result<PathBuf> {
        let arguments = ["metadata", "--format-version", "1", "--locked"];
        let output = Command::new(env::var("CARGO")?).args(arguments).stderr(Stdio::inherit()).output()?;
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let package = packages.find(|package| package["name"] == "oxijolt-sys");
        let manifest = package.and_then(|package| package["manifest_path"].as_str()).ok_or("no oxijolt-sys")?;
        Ok(Path::new(manifest).with_file_name("vendor").join("JoltPhysics"))
    }

    /// An `#include` of each file, but for the compute shaders and their back ends, which only hair needs.
    fn include_everything(source: &Path) -> Result<String> {
        let mut text = String::new();
        for path in glob::glob(&format!("{}/Jolt/**/*.cpp", glob::Pattern::escape(&source.to_string_lossy())))? {
            let path = path?;
            let file = path.strip_prefix(source)?;
            let is_back_end = file.starts_with("Jolt/Compute") && file.iter().count() > 3;
            if !is_back_end && !file.starts_with("Jolt/Shaders") {
                text += &format!("#include <{}>\n", file.display());
            }
        }
        Ok(text)
    }
}
