//! Makes a source file into something that runs, compiling it once.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::Result;

use super::{
    Program, Progress, Scratch, Source, Tools, find::has_main, java, program::Workspace, python::PythonFile,
};
use crate::{
    files,
    marking::{Language, Obstacle},
    text,
};

const TIME_TO_COMPILE: Duration = Duration::from_secs(60);
const LINES_OF_ERRORS: usize = 6;
const C_PRELUDE: &str = include_str!("prelude.c");
const NODE_PRELUDE: &str = include_str!("prelude.cjs");
/// Java must stay under the memory limit on any computer, use UTF-8, and write only in the scratch folder.
const JAVA_OPTIONS: [&str; 6] = [
    "-Xmx600m",
    "-Xms16m",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A lab is started often, and its pauses are taken out.
    Lab,
    /// A bot plays against the clock, so it is optimized.
    Bot,
}

#[derive(Debug, Clone)]
pub struct Runnable {
    pub program: Program,
    /// The program as a Python file whose functions can be called, if it is one.
    pub python: Option<PythonFile>,
}

impl From<Program> for Runnable {
    fn from(program: Program) -> Self {
        Self { program, python: None }
    }
}

/// The error is an [`Obstacle`], unless this computer has failed.
pub async fn build(
    source: &Source,
    scratch: Arc<Scratch>,
    tools: &Tools,
    purpose: Purpose,
) -> Result<Runnable> {
    let folder = source.path.parent().unwrap_or(scratch.root()).into();
    let workspace = Workspace { scratch, tool: tools.of(source.language).await?, folder, is_built: true };
    // Compilers take neither UTF-16 nor, in Java's case, a byte order mark.
    fs::write(&source.path, &source.text)?;
    for path in &source.neighbours {
        fs::write(path, files::read_text(path).unwrap_or_default())?;
    }
    match source.language {
        Language::Python => {
            let file = PythonFile::new(&workspace, &source.path)?;
            if purpose == Purpose::Bot {
                file.compile().await?;
            }
            Ok(Runnable { program: file.as_program(), python: Some(file) })
        }
        Language::Java => Ok(build_java(source, &workspace, purpose).await?.into()),
        Language::C | Language::Cpp => Ok(build_c(source, &workspace, purpose).await?.into()),
        Language::JavaScript => Ok(build_javascript(source, &workspace, purpose).await?.into()),
    }
}

async fn compile(compiler: Program, workspace: &Workspace) -> Result<()> {
    let mut running = compiler.start(&[])?;
    let problem = match (running.wait(TIME_TO_COMPILE).await, running.crash()) {
        (Some(Progress::Ended), None) => return Ok(()),
        (Some(Progress::Ended), Some(crash)) => {
            first_errors(&running.errors(), &workspace.scratch).unwrap_or(crash)
        }
        (Some(Progress::Flooded | Progress::More), _) => "The compiler printed errors without end.".into(),
        (None, _) => format!("The compiler had not finished after {} s.", TIME_TO_COMPILE.as_secs()),
    };
    Err(Obstacle::DoesNotCompile(problem).into())
}

/// Returns the compiler's first lines, which have the error to mend, without the scratch folder's path.
fn first_errors(errors: &str, scratch: &Scratch) -> Option<String> {
    let mut errors = errors.to_owned();
    for folder in [scratch.marker_folder().join("java"), scratch.marker_folder(), scratch.files()] {
        errors = errors.replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "");
    }
    let lines =
        errors.lines().filter(|line| !line.trim().is_empty()).take_while(|line| !line.starts_with("    at "));
    let shown: Vec<String> = lines.take(LINES_OF_ERRORS).map(|line| text::printable(line, 200)).collect();
    if shown.is_empty() { None } else { Some(shown.join("\n")) }
}

async fn build_java(source: &Source, workspace: &Workspace, purpose: Purpose) -> Result<Program> {
    let root = workspace.scratch.marker_folder().join("java");
    let place = |text: &str| -> Result<PathBuf> {
        let path = root.join(java::Names::of(text).path());
        let unusable =
            |error| Obstacle::DoesNotCompile(format!("Its class cannot be a file's name: {error}"));
        let text = if purpose == Purpose::Lab { java::without_pauses(text) } else { text.into() };
        fs::create_dir_all(path.parent().unwrap_or(&root))
            .and_then(|()| fs::write(&path, text))
            .map_err(unusable)?;
        Ok(path)
    };
    // If two classes have the same name, the one in the program's own folder is written last and wins.
    let mut neighbours = source.neighbours.clone();
    neighbours.sort_by_key(|path| path.parent() == Some(&workspace.folder));
    for path in &neighbours {
        _ = place(&fs::read_to_string(path)?);
    }
    let main = place(&source.text)?;
    let options = JAVA_OPTIONS.into_iter();
    let for_javac = options.clone().chain(["-XX:TieredStopAtLevel=1"]).map(|option| format!("-J{option}"));
    let javac = workspace.program(&workspace.tool.program).with(for_javac).with([
        "-nowarn",
        "-proc:none",
        "-encoding",
        "UTF-8",
    ]);
    compile(javac.with([Path::new("-sourcepath"), &root, Path::new("-d"), &root, &main]), workspace).await?;
    let java = workspace.program(&workspace.tool.program.with_file_name("java")).with(options);
    Ok(java.with([Path::new("-cp"), &root]).with([java::Names::of(&source.text).main_class()]))
}

async fn build_c(source: &Source, workspace: &Workspace, purpose: Purpose) -> Result<Program> {
    let prelude = workspace.scratch.marker_folder().join("prelude.c");
    fs::write(&prelude, C_PRELUDE)?;
    let built =
        workspace.scratch.marker_folder().join("program").with_extension(std::env::consts::EXE_EXTENSION);
    // Newer compilers refuse what a course's older one only warned of.
    let (language, leniency): (&str, &[&str]) = match source.language {
        Language::Cpp => ("c++", &["-std=gnu++17"]),
        _ => (
            "c",
            &["-std=gnu11", "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion"],
        ),
    };
    let speed: &[&str] = if purpose == Purpose::Lab { &["-O0", "-DWITHOUT_PAUSES"] } else { &["-O2"] };
    let compiler = |parts: &[&PathBuf]| {
        let compiler = workspace.program(&workspace.tool.program).with(["-w"]).with(speed).with(leniency);
        compiler
            .with(["-x", language])
            .with([&source.path, &prelude])
            .with(parts)
            .with(["-lm", "-o"])
            .with([&built])
    };
    let is_a_part = |path: &&PathBuf| {
        path.parent() == Some(&workspace.folder)
            && fs::read_to_string(path).is_ok_and(|text| !has_main(&text))
    };
    let parts: Vec<&PathBuf> = source.neighbours.iter().filter(is_a_part).collect();
    // The other files may be parts of the program, or leftovers that do not compile.
    if parts.is_empty() || compile(compiler(&parts), workspace).await.is_err() {
        compile(compiler(&[]), workspace).await?;
    }
    // A confined compiler cannot change a file's permissions.
    workspace.scratch.make_executable(&built)?;
    Ok(workspace.program(&built))
}

async fn build_javascript(source: &Source, workspace: &Workspace, purpose: Purpose) -> Result<Program> {
    let prelude = workspace.scratch.marker_folder().join("prelude.cjs");
    let call = format!("prepare({{ isALab: {} }});", purpose == Purpose::Lab);
    fs::write(&prelude, format!("{NODE_PRELUDE}module.exports.{call}\n"))?;
    let mut path = source.path.clone();
    if source.text.lines().any(|line| line.starts_with("import ")) {
        path.set_extension("mjs");
        fs::write(&path, &source.text)?;
    }
    let node = workspace.program(&workspace.tool.program);
    compile(node.clone().with([Path::new("--check"), &path]), workspace).await?;
    Ok(node.with([Path::new("--require"), &prelude, &path]))
}
