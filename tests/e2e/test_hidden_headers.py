"""Hides some of a sample's own headers at random. That may cost findings, but makes none up and hides no loss.

    test_hidden_headers.py GPULINT [--seeds FIRST COUNT]
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from analysis import REPOSITORY, analyse
from test_samples import programs

SAMPLES = REPOSITORY / "samples"
HEADERS = (".h", ".hpp", ".cuh")
TRAINERS_MEMORY = {name for path in SAMPLES.glob("trainers/*/bugs.toml")
                   for name in tomllib.loads(path.read_text())["memory"]}


def draw_sample(rng, tree):
    name, files = rng.choice([item for item in sorted(programs().items()) if '#include "' in item[1][0].read_text()])
    for folder in {path.parent for path in files}:
        shutil.copytree(folder, tree / folder.name)
    return name, [str(path.relative_to(SAMPLES)) for path in files], []


def draw_trainer(rng, tree, main="train.c"):
    folder = rng.choice(sorted(SAMPLES.glob(f"trainers/*/{main}"))).parent
    shutil.copytree(folder, tree, dirs_exist_ok=True)
    spec = tomllib.loads((folder / "bugs.toml").read_text())
    bug = rng.choice(spec["bug"])
    for file, old, new in bug["edits"]:
        (tree / file).write_text((tree / file).read_text().replace(old, new))
    return f"{folder.name} ({bug['name']})", [".", "--", *rng.choice(spec["builds"]).split()], bug["names"]


def draw_cxx_trainer(rng, tree):
    return draw_trainer(rng, tree, "train.cpp")


DRAWS = [draw_sample, draw_trainer, draw_sample, draw_trainer, draw_sample, draw_cxx_trainer]


def included_headers(tree, arguments):
    sources = [path for path in tree.rglob("*") if path.is_file() and (arguments[0] == "." or path.suffix in HEADERS)]
    sources += [tree / name for name in arguments if (tree / name).is_file()]
    names = {Path(name).name for path in sources for name in re.findall(r'#include "(.+)"', path.read_text())}
    return sorted(path for path in tree.rglob("*") if path.suffix in HEADERS and path.name in names)


def warnings(analysis):
    return {(f.file, f.line, f.rule): f for f in analysis.findings if f.level != "note"}


def trace(analysis, finding):
    """The steps of the finding's story, as (file, line, whether it is on the way to the acquisition)."""
    result = analysis.log["runs"][0]["results"][analysis.findings.index(finding)]
    steps = [step for flow in result.get("codeFlows", []) for step in flow["threadFlows"][0]["locations"]]
    places = [(step["location"]["physicalLocation"], "acquire" in step.get("kinds", [])) for step in steps]
    return [(place["artifactLocation"]["uri"], place["region"]["startLine"], acquires) for place, acquires in places]


def is_accounted_for(finding, steps, after, hidden):
    """Its buffer is listed; or it was acquired in a hidden header, so that only the notice can speak of it."""
    if any(acquires and Path(file).name in hidden for file, _, acquires in steps):
        return True
    # These rest on what a class's destructor releases, and know of no acquisition that could be listed.
    if re.search(r"lets go of|assigned without|released and (kept|left set)|has shared owners", finding.message):
        return True
    # Code that is out of sight is taken not to throw.
    if "may be lost by an exception" in finding.message:
        return True
    # A reference or a container has no memory of its own, which is listed where the trainer acquires it.
    if re.search(r"\([\w ]*(counted |container)", finding.message) and any(
            entry.buffer in TRAINERS_MEMORY for entry in after.not_followed):
        return True
    places = {(finding.file, finding.line), *((file, line) for file, line, _ in steps)}
    names = re.findall(r"`([^`]+)`", finding.message)[:1]
    return any((entry.file, entry.line) in places or entry.buffer in names for entry in after.not_followed)


def faults(before, after, hidden, planted):
    old, new = warnings(before), warnings(after)
    for key in new.keys() - old.keys():
        # The planted bug is real, even where the whole program is too tangled to show it.
        if not any(re.search(rf"`[^`]*\b{name}\b", new[key].message) for name in planted):
            yield f"new: {key}: {new[key].message}"
    for key in old.keys() - new.keys():
        if not is_accounted_for(old[key], trace(before, old[key]), after, hidden):
            yield f"lost and not listed: {key}: {old[key].message}"
    if not any(gap.kind == "missing-header" for gap in after.gaps):
        yield "no notice says that a header is missing"


def run_trial(gpulint, seed, keep):
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        name, arguments, planted = DRAWS[seed % len(DRAWS)](rng, tree)
        headers = included_headers(tree, arguments)
        arguments = ["--cuda-path", "none", *arguments]
        before = analyse(gpulint, tree, arguments)
        hidden = rng.sample(headers, rng.choice([1, rng.randint(1, len(headers))]))
        for header in hidden:
            header.unlink()
        after = analyse(gpulint, tree, arguments)
        names = [header.name for header in hidden]
        found = list(faults(before, after, names, planted))
        if found and keep:
            shutil.copytree(tree, keep / str(seed), dirs_exist_ok=True)
    for fault in found:
        print(f"seed {seed}, {name} without {', '.join(names)}: {fault}", flush=True)
    return len(found), len(warnings(before)), len(warnings(before).keys() & warnings(after).keys())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 40], metavar=("FIRST", "COUNT"))
    parser.add_argument("--keep", type=Path, help="a folder for the programs that fail")
    args = parser.parse_args()
    trials = [run_trial(args.gpulint, seed, args.keep) for seed in range(args.seeds[0], sum(args.seeds))]
    failed, total, kept = map(sum, zip(*trials))
    print(f"{len(trials)} trials: {kept} of {total} findings kept, {failed} faults")
    return 1 if failed or not total else 0


if __name__ == "__main__":
    sys.exit(main())
