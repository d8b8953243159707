"""The package installer, against stand-ins for apt and sudo that only record how they were called."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from analysis import REPOSITORY

APT = {
    "apt-get": 'echo "apt-get $*"',
    "apt-cache": 'case " $OFFERED " in *" $2 "*) echo "Candidate: 1:1";; *) echo "Candidate: (none)";; esac',
}
SUDO = {"sudo": 'echo sudo; exec "$@"'}


def install(tools, user=0, offered="libclang-19-dev", needs="need cmake false; need gcc true; need libclang-dev false"):
    with tempfile.TemporaryDirectory() as folder:
        for name, body in {"id": f"echo {user}", **tools}.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{body}\n")
            Path(folder, name).chmod(0o755)
        Path(folder, "env").symlink_to(shutil.which("env"))
        script = f"set -euo pipefail; source scripts/packages.sh; {needs}; install_missing_packages"
        return subprocess.run([shutil.which("bash"), "-c", script], cwd=REPOSITORY, capture_output=True, text=True,
                              env={"PATH": folder, "OFFERED": offered})


class Installer(unittest.TestCase):
    def test_only_what_is_missing_is_installed_and_root_needs_no_sudo(self):
        done = install({**APT, **SUDO}, offered="libclang-18-dev libclang-19-dev libclang-22-dev")
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertIn("Installing: cmake libclang-19-dev\n", done.stderr)
        self.assertRegex(done.stderr, "apt-get install .* cmake libclang-19-dev\n")
        self.assertNotIn("sudo", done.stderr)

    def test_another_libclang_will_do(self):
        done = install({**APT, **SUDO}, user=1000, offered="libclang-17-dev libclang-18-dev")
        self.assertRegex(done.stderr, "sudo\napt-get install .* libclang-18-dev\n")

    def test_nothing_missing_is_silent(self):
        done = install(APT, needs="need gcc true")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_what_cannot_be_installed_is_named(self):
        for cause, done in {
            "no apt-get": install({}),
            "no sudo": install(APT, user=1000),
            "no libclang of version 18": install(APT, offered="libclang-16-dev"),
            "could not install": install({**APT, "apt-get": "exit 100"}),
        }.items():
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
            self.assertIn("cmake libclang-19-dev", done.stderr)


if __name__ == "__main__":
    unittest.main()
