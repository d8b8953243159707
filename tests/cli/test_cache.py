"""The cache changes how long a run takes, and nothing else."""

import ctypes
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
import unittest

from support import GPULINT, ProjectTest

TIMINGS = re.compile(r"timings: .*parsed: (\d+), from the cache: (\d+); headers precompiled: (\d+).*\n")
FLAGS = ["-Inear", "-Ifar"]
MODEL = "version: 1\nfunctions:\n  give: {{{effect}}}\n"


def user_of(name, header):
    return (
        f"#include <cuda_runtime_api.h>\n#include <stdlib.h>\n#include {header}\n"
        "void drop(void *p);\nvoid give(void *p);\n"
        f"void {name}(void) {{ void *p; cudaMalloc(&p, SIZE); RELEASE(p); }}\n"
    )


def header_with(size, release="drop(p)"):
    return f"#pragma once\n#define SIZE {size}\n#define RELEASE(p) {release}\n"


class CacheTest(ProjectTest):
    """Three sources share a precompiled header, and call a function of a fourth."""

    def setUp(self):
        super().setUp()
        self.entries = self.cache / "gpulint" / "entries-1"
        self.options, self.flags = ["--cuda-path", "none"], list(FLAGS)
        self.write("far/sizes.h", header_with(8))
        self.write("far/deep/sizes.h", header_with(24, "(void)p"))
        self.write("src/a.c", user_of("a", '"sizes.h"'))
        self.write("src/b.c", user_of("b", "<sizes.h>"))
        self.write("src/c.c", user_of("c", "<deep/sizes.h>"))
        self.write("src/drop.c", "#include <cuda_runtime_api.h>\nvoid drop(void *p) { cudaFree(p); }\n")

    def start(self, *options, **more):
        command = [GPULINT, "--timings", *self.options, *options, "src", "--", *self.flags]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, cwd=self.root, env=self.environment, stdout=pipe, stderr=pipe, text=True, **more
        )

    def finish(self, process):
        """All that the user sees; and the files parsed, the files recalled and the headers precompiled."""
        output, errors = process.communicate(timeout=120)
        work = TIMINGS.search(errors)
        self.assertTrue(work, errors)
        return (process.returncode, output, TIMINGS.sub("", errors)), tuple(map(int, work.groups()))

    def check(self, *options, **more):
        """Compares a run with a cold one, and returns its work."""
        cold = self.start("--no-cache", *options, **more)
        seen, work = self.finish(self.start(*options, **more))
        self.assertEqual(seen, self.finish(cold)[0])
        return work

    def check_ir(self):
        return self.check("--dump-ir")

    def entry_files(self):
        return sorted(self.entries.glob("[0-9a-f]*"))


class LeanHeaders(ProjectTest):
    """C++ sources share a header with no bodies in it, which must cost none of their own code."""

    START = ("#include <algorithm>\n#include <array>\n#include <functional>\n#include <map>\n#include <memory>\n"
             '#include <vector>\n#include <cuda_runtime_api.h>\n#include "buffer.h"\n')
    USES = [
        "void f() { std::vector<int> sizes(3); Buffer<float> plain(sizes[0]); }",
        "void f() { auto owner = std::make_unique<Buffer<float>>(3); }",
        "void f(std::vector<Buffer<char>> &all) { all.emplace_back(3); }",
        "struct Net { Buffer<int> weights{3}; };\nvoid f() { auto net = std::make_shared<Net>(); }",
        "void f(void **all) { std::for_each(all, all + 3, [](auto p) { cudaFree(p); }); }",
        "void f(void **all) { auto drop = [](auto p) { cudaFree(p); }; std::for_each(all, all + 3, drop); }",
        "void f(void **all) { auto drop = [](auto p) { cudaFree(p); }; std::for_each(all, all + 3, std::ref(drop)); }",
        "void f(void *p) { std::function<void(void *)> drop = [](auto q) { cudaFree(q); }; drop(p); }",
        "void f(void *p) { std::shared_ptr<void> owner(p, [](auto q) { cudaFree(q); }); }",
        "void f(int *p) { auto drop = [](auto q) { cudaFree(q); }; std::unique_ptr<int, decltype(drop)> o(p, drop); }",
        "void f(void *p) { auto drop = [](auto q) { cudaFree(q); }; drop(p); }",
        "void f(Buffer<long> *all) { std::destroy(all, all + 3); }",
        "void f(void *p) { std::map<int, void *> all; all[3] = p; }",
        "void f(void *p) { std::map<char, std::unique_ptr<int>> all; all[3].reset((int *)p); }",
        "void f() { std::vector<std::array<std::unique_ptr<int>, 2>> all(3); }",
        "struct Own { void *p; ~Own() { cudaFree(p); } };\nstruct Set { std::map<int, Own> all; };\n"
        "void f() { Set s; }",
        "template <class T> struct Pair { Buffer<T> a{1}; };\nvoid f() { std::make_unique<Pair<short>>(); }",
        "template <class T> struct Two { T a, b; };\nvoid f(std::vector<Two<Buffer<bool>>> &all) { all.clear(); }",
        "struct Any { void *p; template <class T> Any(T n) { cudaMalloc(&p, n); } };\n"
        "void f() { std::make_unique<Any>(3); }",
    ]

    def test_the_ir_is_as_with_no_shared_header(self):
        self.write("buffer.h", "template <class T> struct Buffer {\n    T *p;\n    virtual T *get() { return p; }\n"
                   "    Buffer(int n) { cudaMalloc((void **)&p, n * sizeof(T)); }\n"
                   "    ~Buffer() { cudaFree(p); }\n};\n")
        names = [f"use{i}.cpp" for i in range(len(self.USES))]
        for name, use in zip(names, self.USES):
            self.write(name, f"{self.START}{use}\n")
        alone = "".join(self.ir("--no-cache", name) for name in names)
        for work in [(len(names), 0, 2), (0, len(names), 0)]:
            done = self.gpulint("--dump-ir", "--timings", *names)
            self.assertEqual(done.stdout, alone)
            self.assertEqual(tuple(map(int, TIMINGS.search(done.stderr).groups())), work)

    def test_plain_data_and_named_methods_need_no_bodies(self):
        for name in "abc":
            self.write(f"{name}.cpp", "#include <array>\ntemplate <class T> struct Two { T a, b; };\n"
                       "struct View { void *p; template <class T> T *as() { return (T *)p; } };\n"
                       f"void {name}() {{ std::array<Two<View>, 2> all; all.fill({{}}); }}\n")
        self.assertEqual(TIMINGS.search(self.gpulint("--timings", ".").stderr).groups(), ("3", "0", "1"))

    def test_a_template_that_only_computes_needs_no_bodies(self):
        def headers_built(member, argument="float", before=""):
            for name in "abc":
                self.write(f"{name}.cpp", "#include <cmath>\n#include <vector>\n#include <cuda_runtime_api.h>\n"
                           f"{before}\ntemplate <class T> struct Vec {{\n    T x;\n    Vec(T v) : x(v) {{}}\n"
                           "    Vec operator+(const Vec &o) const { return Vec(x + o.x); }\n"
                           f"    {member}\n}};\n"
                           f"void {name}(std::vector<Vec<{argument}>> &all) {{ all.emplace_back(all[0].x); }}\n")
            return int(TIMINGS.search(self.gpulint("--timings", "--no-cache", "--dump-ir", ".").stderr)[3])

        self.assertEqual(headers_built("const T *table; float root(float v) { return sqrtf(v); }"), 1)
        for member, before in [
            ("~Vec() {}", ""),
            ("T *data;", ""),
            ("void grow() { new T; }", ""),
            ("void wait() { void *p; cudaMalloc(&p, sizeof(T)); }", ""),
            ("void wait() { T *p; cudaMalloc(&p, 4); }", ""),
            ("void use() { helper(1); }", "int helper(int);"),
            ("void use() { Own o; }", "struct Own { void *p; };"),
            ("void use() { Own<T> o; }", "template <class T> struct Own { ~Own() {} };"),
            ("void use() { Alias o; }", "struct Own { void *p; };\ntypedef Own Alias;"),
            ("void later();", ""),
        ]:
            with self.subTest(member):
                self.assertEqual(headers_built(member, before=before), 2)
        self.assertEqual(headers_built("", "Own", "struct Own { void *p; };"), 2)

    def test_stand_ins_and_lambdas_that_the_file_calls_need_no_bodies(self):
        for name in "abc":
            self.write(f"{name}.cpp", "#include <vector>\n#include <absent/graph.hpp>\n"
                       f"void {name}(absent::Node node) {{\n    std::vector<absent::Node> all;\n"
                       "    all.push_back(node);\n    auto twice = [](auto n) { return 2 * n; };\n    twice(3);\n}\n")
        self.assertEqual(TIMINGS.search(self.gpulint("--timings", ".").stderr).groups(), ("3", "0", "1"))


class NewerStandard(ProjectTest):
    """Sources in C++20 share a header too, whether or not their flags name that standard."""

    def setUp(self):
        super().setUp()
        self.names = [f"{name}.cpp" for name in "abc"]
        for name in self.names:
            self.write(name, "#include <span>\n#include <cuda_runtime_api.h>\n"
                       f"void {name[0]}(std::span<int> all) {{ void *p; cudaMalloc(&p, all.size()); cudaFree(p); }}\n")

    def test_the_ir_is_as_with_no_shared_header(self):
        alone = "".join(self.ir("--no-cache", name) for name in self.names)
        for work in [("3", "0", "2"), ("0", "3", "0")]:
            done = self.gpulint("--dump-ir", "--timings", *self.names)
            self.assertEqual((done.stdout, TIMINGS.search(done.stderr).groups()), (alone, work))

    def test_the_header_is_used(self):
        """Only the shared header can give the last source a name that it does not include."""
        self.write("d.cpp", "#include <span>\nvoid d(std::span<int>) { dim3 grid; }\n")
        for flags in [], ["--", "-std=c++20"]:
            self.assertNotIn("did not parse", self.gpulint(*self.names, "d.cpp", *flags).stderr)
        self.assertIn("did not parse", self.gpulint("d.cpp").stderr)

    def test_a_standard_that_is_no_better_is_dropped(self):
        for name in self.names:
            self.write(name, "#include <cstdlib>\n#include <cuda_runtime_api.h>\nint wrong = std::lerp;\n"
                       f"void {name[0]}(int concept) {{ void *requires; cudaMalloc(&requires, concept); }}\n")
        alone = "".join(self.gpulint("--dump-ir", name).stdout for name in self.names)
        self.assertEqual(self.gpulint("--dump-ir", *self.names).stdout, alone)
        self.assertIn("cudaMalloc(&requires", alone)


class Reuse(CacheTest):
    def test_only_what_changed_is_parsed(self):
        self.assertEqual(self.check(), (4, 0, 1))
        self.assertEqual(self.check(), (0, 4, 0))
        self.write("src/drop.c", "#include <cuda_runtime_api.h>\nvoid drop(void *p) { (void)p; }\n")
        self.assertEqual(self.check(), (1, 3, 0))
        self.write("far/sizes.h", header_with(16))
        self.assertEqual(self.check(), (2, 2, 0))

    def test_contents_count_and_timestamps_do_not(self):
        self.write("far/stdlib.h", "enum { FIRST = 1 };\n")
        self.check_ir()
        for path in self.root.rglob("*.[ch]"):
            os.utime(path, (1000, 1000))
        self.write("src/unrelated.h", "")
        self.assertEqual(self.check_ir(), (0, 4, 0))
        self.write("far/sizes.h", header_with(9))
        os.utime(self.root / "far/sizes.h", (1000, 1000))
        self.assertEqual(self.check_ir(), (2, 2, 0))

    def test_a_header_comes_to_hide_another(self):
        self.check_ir()
        for path, parsed in [("near/sizes.h", 2), ("src/sizes.h", 2), ("near/deep/sizes.h", 1)]:
            self.write(path, header_with(len(path)))
            self.assertEqual(self.check_ir()[0], parsed, path)

    def test_a_header_comes_to_hide_one_inside_the_precompiled_header(self):
        self.write("src/drop.c", "#include <stdlib.h>\nint size(void) { return sizeof(div_t) + EXTRA; }\n")
        self.check_ir()
        self.write("near/features.h", "#include_next <features.h>\n#define EXTRA 77\n")
        self.assertEqual(self.check_ir(), (4, 0, 1))

    def test_other_ways_to_name_a_header(self):
        use = "int size(void) { return SIZE; }\n"
        tested = "\n#define SIZE 1\n#else\n#define SIZE 2\n#endif\n" + use
        self.write("src/computed.c", "#define NAME <late.h>\n#include NAME\n" + use)
        self.write("src/tested.c", "#if __has_include(<late.h>)" + tested)
        self.write("src/both.c", "#define NAME <late.h>\n#if __has_include(NAME)" + tested)
        self.check_ir()
        self.write("near/late.h", header_with(3))
        self.assertEqual(self.check_ir(), (3, 4, 0))

    def test_a_link_moves_to_a_file_with_the_same_text(self):
        for name in ["one", "two"]:
            self.write(f"{name}.h", "#include <cuda_runtime_api.h>\nvoid f(void) { void *p; cudaMalloc(&p, 8); }\n")
        self.write("src/linked.c", "#include <link_to.h>\n")
        for name in ["one", "two"]:
            (self.root / "far/link_to.h").unlink(missing_ok=True)
            (self.root / "far/link_to.h").symlink_to(self.root / f"{name}.h")
            self.check()

    def test_the_environment_adds_a_folder(self):
        self.write("src/drop.c", "#include <outside.h>\nint size(void) { return SIZE; }\n")
        for size in [1, 2]:
            self.write(f"../outside{size}/outside.h", header_with(size))
            self.environment["CPATH"] = str(self.root.with_name(f"outside{size}"))
            self.check_ir()

    def test_where_it_is_kept(self):
        self.finish(self.start("--no-cache"))
        self.finish(self.start("--cache-dir", "kept"))
        self.assertFalse(self.cache.exists())
        self.assertEqual(self.finish(self.start("--cache-dir", "kept"))[1], (0, 4, 0))
        self.assertEqual((self.root / "kept/entries-1/.gitignore").read_text(), "*\n")


class RandomEdits(CacheTest):
    """GPULINT_EDITS and GPULINT_SEED make a longer or another run."""

    HEADERS = [f"{folder}/{name}" for folder in ["src", "near", "far"] for name in ["sizes.h", "deep/sizes.h"]]

    def edit_header(self, choose):
        release = choose(["drop(p)", "give(p)", "(void)p", "cudaFree(p)", "drop(p); drop(p)"])
        extra = choose(["", "", "#ifdef WIDE\n#undef SIZE\n#define SIZE 99\n#endif\n", '#include "absent.h"\n'])
        self.write(choose(self.HEADERS), header_with(choose(range(1, 9)), release) + extra)

    def remove_header(self, choose):
        choose([path for name in self.HEADERS if (path := self.root / name).exists()] or [self.root / "x"]).unlink(True)

    def edit_source(self, choose):
        name = choose("abcd")
        start = choose(["", "\n", "#include <math.h>\n", "#define _GNU_SOURCE\n", "static int y1;\n"])
        self.write(f"src/{name}.c", start + user_of(name, choose(['"sizes.h"', "<sizes.h>", '"deep/sizes.h"'])))

    def remove_source(self, choose):
        (self.root / f"src/{choose('abcd')}.c").unlink(missing_ok=True)

    def edit_callee(self, choose):
        body = choose(["cudaFree(p);", "(void)p;", "cudaFreeHost(p);", "if (rand()) cudaFree(p);"])
        self.write("src/drop.c", f"#include <cuda_runtime_api.h>\nint rand(void);\nvoid drop(void *p) {{ {body} }}\n")

    def edit_flags(self, choose):
        self.flags = choose([FLAGS, FLAGS[::-1], FLAGS[1:], []]) + choose([[], ["-DWIDE"]])

    def edit_model(self, choose):
        self.write("model.yaml", MODEL.format(effect=choose(["takes: 0", ""])))

    def test_a_cached_run_is_a_cold_run(self):
        seed = int(os.environ.get("GPULINT_SEED", "1"))
        generator = random.Random(seed)
        self.edit_model(generator.choice)
        self.options += ["--model", "model.yaml"]
        edits = [self.edit_header] * 3 + [self.remove_header, self.edit_source, self.edit_source]
        edits += [self.remove_source, self.edit_callee, self.edit_flags, self.edit_model]
        steps = edits * int(os.environ.get("GPULINT_EDITS", "2"))
        generator.shuffle(steps)
        recalled = 0
        for step, edit in enumerate(steps):
            edit(generator.choice)
            with self.subTest(seed=seed, step=step, edit=edit.__name__):
                recalled += self.check()[1]
        self.check_ir()
        self.assertGreater(recalled, len(steps) // 2)


class Mishaps(CacheTest):
    def test_concurrent_runs_that_drop_each_others_entries(self):
        expected = self.finish(self.start("--no-cache"))[0]
        runs = [self.start("--cache-limit", "1", "--time-limit", str(60 + i // 2)) for i in range(8)]
        for process in runs:
            self.assertEqual(self.finish(process)[0], expected)

    def test_a_kill_as_soon_as_something_is_written(self):
        for written in [1, 3]:
            shutil.rmtree(self.cache, ignore_errors=True)
            process = self.start(start_new_session=True)
            while len(self.entry_files()) < written and process.poll() is None:
                time.sleep(0.0005)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            self.check()
            self.assertEqual(self.check(), (0, 4, 0))

    def test_what_a_killed_run_left_half_written_is_cleared_up(self):
        self.check()
        whole = self.entry_files()[0]
        draft = whole.with_suffix(".a1B2c3")
        draft.write_bytes(whole.read_bytes()[:20])
        os.utime(draft, (time.time() - 7200,) * 2)
        whole.unlink()
        self.write("far/sizes.h", header_with(16))
        self.check()
        self.assertFalse(draft.exists())

    def test_damaged_entries(self):
        def flip(path):
            data = bytearray(path.read_bytes())
            data[-9] ^= 1
            path.write_bytes(data)

        def make_pipe(path):
            path.unlink()
            os.mkfifo(path)

        def swap(path):
            path.write_bytes(other)

        self.check()
        other = min(self.entry_files(), key=os.path.getsize).read_bytes() + b"\0"
        for damage in [flip, make_pipe, swap, lambda path: os.truncate(path, path.stat().st_size // 2)]:
            for path in self.entry_files():
                damage(path)
            self.assertEqual(self.check(), (4, 0, 1))
        self.assertEqual(self.check(), (0, 4, 0))

    def test_a_damaged_precompiled_header_is_built_again(self):
        self.check()
        os.truncate(max(self.entry_files(), key=os.path.getsize), 100000)
        self.write("far/sizes.h", header_with(16))
        self.assertEqual(self.check(), (2, 2, 1))

    def test_no_room(self):
        def forbid_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

        self.check()
        self.write("far/sizes.h", header_with(16))
        self.assertEqual(self.check(preexec_fn=forbid_files)[0], 2)
        self.assertEqual(self.check(), (2, 2, 0))

    def test_a_folder_that_cannot_be_made(self):
        self.assertEqual(self.check("--cache-dir", "src/a.c/cache"), (4, 0, 1))

    def test_a_read_only_cache_is_still_read(self):
        self.check()
        self.write("far/sizes.h", header_with(16))
        self.entries.chmod(0o500)
        self.addCleanup(self.entries.chmod, 0o700)
        for _ in range(2):
            self.assertEqual(self.check(preexec_fn=heed_permissions), (2, 2, 0))

    def test_the_least_used_entries_go_and_nothing_else(self):
        self.check()
        stranger = self.entries / "notes.txt"
        fillers = [self.entries / f"{i:032x}" for i in range(8)]
        for age, path in enumerate([*fillers, stranger], 1):
            path.write_bytes(bytes(1 << 20))
            os.utime(path, (time.time() - 60 * age,) * 2)
        self.write("far/sizes.h", header_with(16))
        self.check("--cache-limit", "4")
        self.assertLessEqual(sum(map(os.path.getsize, self.entry_files())), 4 << 20)
        self.assertEqual([path.exists() for path in [fillers[0], fillers[-1], stranger]], [True, False, True])
        self.assertEqual(self.check(), (0, 4, 0))


def heed_permissions():
    """Takes from root the right to write anywhere."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


if __name__ == "__main__":
    unittest.main()
