"""The simulator's order of streams, against the analysis and against the interpreter of the property test."""

import re
import sys
import unittest

from confirming import REPOSITORY, ConfirmTest, compile_cuda, confirm

sys.path += [str(REPOSITORY / "tests" / "e2e"), str(REPOSITORY / "tests" / "property")]
import streams  # noqa: E402
from fixture import read_programs  # noqa: E402

# What `main` does for each fixture. `pinned` and `device` have room for anything.
RUNS = {
    "freed_on_another_stream.c": "read_loss(pinned);",
    "prefetch_into_unready_batch.c": "run_epoch(device, pinned, 64, 3);",
    "stream_destroyed_is_not_drained.c": "init_offloaded_optimizer(pinned, 64);",
    "release_inside_host_callback.c": "send(device, pinned, 64, 0);",
    "deferred_free_through_add_callback.c": "clear_layers((float *[]){device}, 1, 64);",
    "quiet_legacy_stream_orders_blocking_ones.c": "reset_replica(device, 64);",
    "quiet_plain_free_waits.c": "clear(64, 0);",
}
MAIN = """
int main(void) {
    void *pinned, *device;
    if (cudaMallocHost(&pinned, 4096) || cudaMalloc(&device, 4096)) return 1;
    %s
    cudaDeviceSynchronize();
    cudaFreeHost(pinned);
    cudaFree(device);
    return 0;
}
"""
DRIVER = """
void *sink;
int main(void) {
    MUST(cudaMalloc(&sink, 64));
    for (int i = 0; i < 16; i++) {
        %s
    }
    cudaFree(sink);
    return 0;
}
"""
PROGRAMS = 60


class Streams(ConfirmTest):
    def test_findings_are_confirmed_and_the_fixed_twins_are_clean(self):
        for name, call in RUNS.items():
            for program in read_programs(REPOSITORY / "tests" / "fixtures" / "streams" / name):
                with self.subTest(name, is_fixed=program.is_fixed):
                    (self.folder / "run.c").write_text("\n".join(program.files[name]) + MAIN % call)
                    compile_cuda(self.folder, "run.c")
                    outcome = confirm("--cuda-path", "none", "run.c", "--simulate", "--run", "./a.out",
                                      folder=self.folder)
                    found = [(finding["line"], finding["runtime"]["verdict"], finding["runtime"]["runtimeOnly"])
                             for finding in outcome.report["findings"] if finding["level"] != "note"]
                    self.assertEqual(found, [(wanted.line, "confirmed", False) for wanted in program.expectations])
                    self.assertEqual(outcome.status, int(not program.is_fixed))

    def test_random_programs_race_exactly_where_the_interpreter_says(self):
        programs = [streams.generate(1, number) for number in range(PROGRAMS)]
        # Without wrappers, the line of a race names its buffer.
        for program in programs:
            unwrap(program.body)
        calls = "".join(f"program_{n}(i & 1, i >> 1 & 1, i >> 2);\n" for n in range(PROGRAMS))
        source = streams.PRELUDE + "".join(map(streams.write, programs)) + DRIVER % calls
        (self.folder / "run.c").write_text(source)
        compile_cuda(self.folder, "-w", "run.c")
        report = confirm("--simulate", "--run", "./a.out", folder=self.folder).report
        lines = source.splitlines()
        seen = {(finding["rule"], re.findall(r"p\d+_\d+", lines[finding["line"] - 1])[0])
                for finding in report["findings"] if finding["level"] != "note"}
        wanted = set().union(*map(streams.races_of, programs))
        self.assertGreater(len(wanted), PROGRAMS // 6)
        self.assertEqual(seen, wanted)


def unwrap(ops):
    for op in ops:
        op.is_wrapped = False
        unwrap(op.body)


if __name__ == "__main__":
    unittest.main()
