"""Real editors, set up as the manual says, show a leak that was only typed, and apply its fix."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from client import PATIENCE, START, function
from support import GPULINT, ProjectTest

MANUAL = (Path(__file__).resolve().parents[2] / "docs/editors.md").read_text(encoding="utf-8")
NEOVIM = """
vim.cmd("edit a.c")
vim.api.nvim_buf_set_lines(0, 5, 6, true, {})
local function wait_for(count)
  assert(vim.wait(100000, function() return #vim.diagnostic.get(0) == count end, 20))
end
wait_for(1)
local found = vim.diagnostic.get(0)[1]
io.stdout:write(found.code, " on line ", found.lnum + 1, "\\n")
vim.api.nvim_win_set_cursor(0, {found.lnum + 1, found.col})
vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.lsp.buf.code_action()
wait_for(0)
io.stdout:write(table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\\n"), "\\n")
"""


class Editors(ProjectTest):
    @unittest.skipUnless(shutil.which("nvim"), "Neovim is not installed")
    def test_neovim(self):
        source = START + function("f", "    cudaFree(p);\n")
        self.write("a.c", source)
        self.write("../init.lua", re.search(r"^```lua\n(.*?)^```", MANUAL, re.S | re.M)[1])
        self.write("../typing.lua", NEOVIM)
        self.environment.update(HOME=str(self.root.parent), PATH=f"{Path(GPULINT).parent}:{self.environment['PATH']}")
        done = subprocess.run(["nvim", "--headless", "-n", "-i", "NONE", "-u", "../init.lua",
                               "-c", "luafile ../typing.lua", "-c", "qa!"], cwd=self.root, env=self.environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=3 * PATIENCE,
                              check=False)
        self.assertEqual(done.stdout, "never-freed on line 5\n" + source, done.stderr)
