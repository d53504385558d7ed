//! `cargo xtask page`: compiles `crates/web`, and puts it into one file with `crates/web/page` and some examples.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const MOST_BYTES: usize = 3_000_000;
const EXAMPLES: [&str; 6] = [
    "ward.dlx",
    "preferences.csv",
    "menu.dlx",
    "puzzles.txt",
    "rota.dlx",
    "routes.csv",
];

fn main() -> ExitCode {
    page()
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn page() -> Result<()> {
    ensure!(
        env::args_os().skip(1).eq(["page"]),
        "the one task is `cargo xtask page`"
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .context("there is no workspace")?;
    let page = assemble(root, &compile(root)?)?;
    ensure!(
        page.len() < MOST_BYTES,
        "the page has grown to {} bytes",
        page.len()
    );
    let file = root.join("target/page/index.html");
    fs::create_dir_all(root.join("target/page"))?;
    fs::write(&file, &page).with_context(|| format!("cannot write {}", file.display()))?;
    println!("{} ({} kB)", file.display(), page.len() / 1000);
    Ok(())
}

/// The program that Cargo names in this variable.
fn tool(name: &str) -> Command {
    Command::new(env::var_os(name).unwrap_or_else(|| OsString::from(name.to_lowercase())))
}

/// Gives the path of the WebAssembly module.
fn compile(root: &Path) -> Result<PathBuf> {
    let libraries = tool("RUSTC")
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?
        .stdout;
    ensure!(
        Path::new(String::from_utf8(libraries)?.trim()).is_dir(),
        "the WebAssembly target is not installed: add it with `rustup target add {TARGET}`"
    );
    // Flags for the host, such as its CPU, do not apply; and the paths of whoever builds it stay out of the page.
    let mut flags = vec![
        "-Ctarget-feature=+simd128".to_owned(),
        "-Clink-arg=-zstack-size=8388608".to_owned(),
    ];
    flags.extend(env::var("CARGO_HOME").map(|home| format!("--remap-path-prefix={home}=")));
    let built = tool("CARGO")
        .args([
            "build",
            "--locked",
            "--package",
            "dlx-web",
            "--profile",
            "wasm",
            "--target",
            TARGET,
        ])
        .args(["--target-dir", "target"])
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .current_dir(root)
        .status()?;
    ensure!(built.success(), "the engine did not compile");
    Ok(root.join("target").join(TARGET).join("wasm/dlx_web.wasm"))
}

fn read(folder: &Path, name: &str) -> Result<String> {
    fs::read_to_string(folder.join(name)).with_context(|| format!("cannot read {name}"))
}

/// Fills the slots of `index.html`. Each module becomes a `data:` address in an import map, so there is nothing to bundle.
fn assemble(root: &Path, wasm: &Path) -> Result<String> {
    let source = root.join("crates/web/page");
    let files = |folder: &str| -> Result<Vec<(String, String)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(source.join(folder))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                files.push((name.clone(), read(&source, &format!("{folder}/{name}"))?));
            }
        }
        files.sort();
        Ok(files)
    };
    let address = |(name, code): (String, String)| {
        let name = name.trim_end_matches(".js");
        format!(
            r##""#{name}": "data:text/javascript;base64,{}""##,
            BASE64_STANDARD.encode(code)
        )
    };
    let example = |name: &str| -> Result<String> {
        let text = read(&root.join("examples"), name)?;
        ensure!(
            !text.contains('<'),
            "{name} has a `<`, which could end its element"
        );
        Ok(format!(
            r#"<script type="text/plain" id="{name}">{text}</script>"#
        ))
    };
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .no_modules(true)?
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate_output()?;
    let mut engine = GzEncoder::new(Vec::new(), Compression::best());
    engine.write_all(&bound.wasm_mut().emit_wasm())?;
    let slots = [
        (
            "/* styles */",
            files("styles")?
                .into_iter()
                .map(|(_, rules)| rules)
                .collect(),
        ),
        (
            "/* modules */",
            Vec::from_iter(files("modules")?.into_iter().map(address)).join(",\n"),
        ),
        (
            "<!-- examples -->",
            EXAMPLES
                .into_iter()
                .map(example)
                .collect::<Result<String>>()?,
        ),
        (
            "/* worker */",
            bound.js().to_owned() + &read(&source, "worker.js")?,
        ),
        ("/* engine */", BASE64_STANDARD.encode(engine.finish()?)),
    ];
    Ok(slots
        .iter()
        .fold(read(&source, "index.html")?, |page, (slot, content)| {
            page.replacen(slot, content, 1)
        }))
}
