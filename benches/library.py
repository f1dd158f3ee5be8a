"""Levels solved one at a time through the library, beside the first release with a `Campaign` for each."""

import os
import subprocess
from pathlib import Path

from measure import Job, duration, medians, print_table, require, target

ROOT = Path(__file__).resolve().parent.parent
FIRST_RELEASE = "dc2a94d"


def build(crate: Path, target_folder: Path) -> Job:
    command = ["cargo", "build", "--release", "--quiet", "--no-default-features", "--example", "generator"]
    subprocess.run(command, cwd=crate, env=os.environ | {"CARGO_TARGET_DIR": str(target_folder)}, check=True)
    return Job([target_folder / "release" / "examples" / "generator"])


def run(calibra: Path, scratch: Path) -> None:
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], cwd=scratch, input=archive, check=True)
    each = "calibra::Campaign::new([level]).solve()?.rows().next().unwrap()"
    source = (ROOT / "benches" / "generator.rs").read_text()
    (scratch / "examples" / "generator.rs").write_text(source.replace("level.solve()?", each))
    builds = calibra.parent.parent
    ours, theirs = medians([build(ROOT, builds), build(scratch, builds / "first-release")], 3)
    require(ours.output == theirs.output, "the answers differ")
    ratio = theirs.seconds / ours.seconds
    figures = [duration(ours.seconds), duration(theirs.seconds), f"{ratio:.1f}× faster", target("10×", ratio >= 10)]
    header = ["levels", "`Level::solve`", "a `Campaign` each, in the first release", "result", "target"]
    print_table(header, [["100,000 small ones, built and solved one at a time", *figures]])
