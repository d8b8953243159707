"""The analyzer's own C fixtures, built and run under the simulator: analysis, tracking and verdicts together."""

import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from confirming import MIB, REPOSITORY, TOOLKIT, ConfirmTest, compile_cuda, confirm

sys.path.append(str(REPOSITORY / "tests" / "e2e"))
from fixture import read_programs  # noqa: E402

FIXTURES = REPOSITORY / "tests" / "fixtures"
LIBRARIES = {"cuda.h": "cuda", "cublas_v2.h": "cublas", "cudnn.h": "cudnn"}

# For each expected finding, the buffers that a plain run loses and their bytes, worked out from the source.
# For a misuse they are the number of times and the buffer's size.
PLAIN_RUNS = {
    "core/cleanup_attribute.c": [(1, 8192)],
    "core/copy_queued_after_async_free.c": [(1, 4)],
    "core/driver_pointer_zeroed.c": [(1, 1024)],
    "core/end_of_main_without_reset.c": [(1, 2048)],
    "core/event_per_step_and_forgotten_handle.c": [(1, 0), (3, 0)],
    "core/forty_optional_buffers.c": [(1, 256)],
    "core/lazy_handle_kept.c": [(5, 0)],
    "core/model_per_fold": [(8, 8 * MIB)],
    "core/pinned_freed_as_device.c": [(1, 4096)],
    "core/pitched_image_freed_past_its_border.c": [(1, 1024 * 224)],
    "core/workspace_grows_without_free.c": [(1, 4096)],
    "core/wrapper_fills_out_parameter": [(3, 60000)],
    "core/wrapper_returns_buffer": [(1, 8192)],
    "ownership/cleanup_helper_clears_its_copy.c": [(10, 10 * MIB)],
    "ownership/destructor_in_another_file": [(1, 256)],
    "ownership/destructor_through_function_pointer.c": [(1, 1024)],
    "ownership/free_loop_skips_a_member.c": [(2, 4096)],
    "ownership/free_loop_starts_at_one.c": [(1, 4096)],
    "ownership/global_keeps_released_buffer.c": [(1, 16384)],
    "ownership/grown_buffer_old_pointer.c": [(1, 1024)],
    "ownership/layer_passed_by_value.c": [(1, 64)],
    "ownership/loss_history_grows.c": [(100, 400)],
    "ownership/loss_keeps_embeddings_alive.c": [(20, 10 * MIB + 40)],
    "ownership/move_into_by_value_parameter.c": [(1, 4096)],
    "ownership/move_result_dropped.c": [(1, 3000000)],
    "ownership/nested_optimizer_state.c": [(1, 65536)],
    "ownership/offload_keeps_device_copy.c": [(1, 16384)],
    "ownership/only_the_shell_is_freed.c": [(1, 400)],
    "ownership/predictions_pile_up_in_a_vector.c": [(6, 24000)],
    "ownership/resize_overwrites_a_field.c": [(1, 26 * 26 * 4)],
    "ownership/result_freed_with_the_temporaries.c": [(1, 40)],
    "ownership/shallow_copy_freed_twice.c": [(1, 8192)],
    "ownership/shared_weights_with_owns_flag.c": [(1, 65536)],
    "ownership/trim_every_step.c": [(100, 0)],
    "ownership/view_outlives_arena.c": [(1, 8192)],
}
# These need a failing call, which is given first.
FAILING_RUNS = {
    "core/check_macro_returns.c": (2, [(1, 512 * 256)]),
    "core/check_macro_skips_a_rung.c": (3, [(1, 65536)]),
    "core/error_branch_frees_before_the_label.c": (2, [(1, 20)]),
}
# These lose no device buffer on a plain run.
QUIET_RUNS = [
    "core/condition_changes_in_between.c", "core/descriptor_lost_on_bad_shape.c",
    "core/every_early_way_out_ends_the_process.c", "core/fallback_to_managed.c",
    "core/ping_pong_swap.c", "core/same_condition_twice.c", "core/status_tested_later.c", "core/switch_arm_returns.c",
    "ownership/offload_leaks_on_host.c", "ownership/pool_keeps_validation_memory.c",
]
# Only the fixed twin is run: the first bug has no finding to confirm, and the second reads freed host memory.
FIXED_RUNS = ["ownership/arena_carved_into_views.c", "ownership/counted_storage_shared_by_two.c"]


def headers_of(program):
    return [header for header in LIBRARIES if any(f"#include <{header}>" in lines for lines in program.files.values())]


def build(program, folder):
    folder.mkdir(parents=True)
    program.write(folder)
    sources = [name for name in program.files if name.endswith(".c")]
    libraries = [f"-l{LIBRARIES[header]}" for header in headers_of(program)]
    compile_cuda(folder, *sources, *libraries)


def differences(program, folder, figures, *options):
    outcome = confirm(*options, "--cuda-path", "none", "-j", "1", *program.arguments(), "--simulate", "--run",
                      "./a.out", folder=folder)
    confirmed = [finding for finding in outcome.report["findings"] if finding["runtime"]["verdict"] == "confirmed"
                 and (finding["level"] != "note" or finding["rule"] == "churn-in-loop")]
    found = [(f["line"], f["runtime"]["runtimeOnly"], f["runtime"]["count"], f["runtime"]["bytes"]) for f in confirmed]
    expectations = [expectation for expectation in program.expectations if expectation.level != "note"]
    wanted = [(expectation.line, False, *figure) for expectation, figure in zip(expectations, figures)]
    status = int(any(finding["level"] != "note" for finding in confirmed))
    if (found, outcome.status) == (wanted, status):
        return []
    return [f"{folder.parent.name}, {folder.name} {options}: {found} and status {outcome.status}, not {wanted}"]


def check_fixture(name, scratch):
    faults = []
    for program in read_programs(FIXTURES / name):
        if name in FIXED_RUNS and not program.is_fixed:
            continue
        if not all((TOOLKIT / "include" / header).exists() for header in headers_of(program)):
            print(f"skipped {name}: the toolkit lacks one of {headers_of(program)}")
            continue
        folder = scratch / name / ("fixed" if program.is_fixed else "buggy")
        build(program, folder)
        faults += differences(program, folder, [] if program.is_fixed else PLAIN_RUNS.get(name, []))
        if name in FAILING_RUNS:
            call, figures = FAILING_RUNS[name]
            faults += differences(program, folder, [] if program.is_fixed else figures, "--fail-call", str(call))
    return faults


class Fixtures(ConfirmTest):
    maxDiff = None

    def test_bugs_are_confirmed_with_their_bytes_and_the_fixed_twins_are_clean(self):
        with ThreadPoolExecutor(2) as pool:
            names = [*PLAIN_RUNS, *FAILING_RUNS, *QUIET_RUNS, *FIXED_RUNS]
            faults = pool.map(lambda name: check_fixture(name, self.folder), names)
            self.assertEqual([fault for some in faults for fault in some], [])


if __name__ == "__main__":
    unittest.main()
