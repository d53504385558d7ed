//! `cargo xtask page`: compiles `crates/web`, and puts it into one file with `crates/web/page` and some examples.

use std::collections::BTreeMap;
use std::env;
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
/// A page of this size is refused, so that growth is noticed.
const MOST_BYTES: usize = 3_000_000;
const STACK_BYTES: usize = 8 << 20;
const EXAMPLES: [&str; 6] = [
    "ward.dlx",
    "preferences.csv",
    "menu.dlx",
    "puzzles.txt",
    "rota.dlx",
    "routes.csv",
];

fn main() -> ExitCode {
    match page() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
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

    let wasm = compile(root)?;
    let page = assemble(root, &wasm)?;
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
    let program = env::var_os(name).unwrap_or_else(|| name.to_lowercase().into());
    Command::new(program)
}

fn check_target_is_installed() -> Result<()> {
    let printed = tool("RUSTC")
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    let libraries = String::from_utf8(printed.stdout)?;
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        "the WebAssembly target is not installed: add it with `rustup target add {TARGET}`"
    );
    Ok(())
}

/// Compiles the engine, and gives the path of the WebAssembly module.
fn compile(root: &Path) -> Result<PathBuf> {
    check_target_is_installed()?;

    // These replace any flags for the host, such as its CPU.
    let mut flags = vec![
        "-Ctarget-feature=+simd128".to_owned(),
        format!("-Clink-arg=-zstack-size={STACK_BYTES}"),
    ];
    // The paths of whoever builds it stay out of the page.
    if let Ok(home) = env::var("CARGO_HOME") {
        flags.push(format!("--remap-path-prefix={home}="));
    }

    let built = tool("CARGO")
        .args(["build", "--locked"])
        .args(["--package", "dlx-web"])
        .args(["--profile", "wasm"])
        .args(["--target", TARGET])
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

/// Fills the slots of `index.html`.
fn assemble(root: &Path, wasm: &Path) -> Result<String> {
    let source = root.join("crates/web/page");
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .no_modules(true)?
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate_output()?;
    let engine = packed(&bound.wasm_mut().emit_wasm())?;
    let worker = bound.js().to_owned() + &read(&source, "worker.js")?;

    let slots = [
        ("/* styles */", styles(&source)?),
        ("/* modules */", import_map(&source)?),
        ("<!-- examples -->", examples(root)?),
        ("/* worker */", worker),
        ("/* engine */", engine),
    ];
    let mut page = read(&source, "index.html")?;
    for (slot, content) in slots {
        page = page.replacen(slot, &content, 1);
    }
    Ok(page)
}

/// Bytes as gzip, in base 64.
fn packed(bytes: &[u8]) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(gzip.finish()?))
}

/// The text of each file in a folder of the page's source, by name. Hidden files are left out.
fn files(source: &Path, folder: &str) -> Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(source.join(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            let text = read(source, &format!("{folder}/{name}"))?;
            files.insert(name, text);
        }
    }
    Ok(files)
}

fn styles(source: &Path) -> Result<String> {
    Ok(files(source, "styles")?.into_values().collect())
}

/// The entries of an import map. Each module becomes a `data:` address, so there is nothing to bundle.
fn import_map(source: &Path) -> Result<String> {
    let mut entries = Vec::new();
    for (name, code) in files(source, "modules")? {
        let name = name.trim_end_matches(".js");
        let code = BASE64_STANDARD.encode(code);
        entries.push(format!(
            r##""#{name}": "data:text/javascript;base64,{code}""##
        ));
    }
    Ok(entries.join(",\n"))
}

/// An element for each example, which holds its text.
fn examples(root: &Path) -> Result<String> {
    let mut elements = String::new();
    for name in EXAMPLES {
        let text = read(&root.join("examples"), name)?;
        ensure!(
            !text.contains('<'),
            "{name} has a `<`, which could end its element"
        );
        elements += &format!(r#"<script type="text/plain" id="{name}">{text}</script>"#);
    }
    Ok(elements)
}
