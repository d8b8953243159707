"""The peak, growth, running out, the size that fits, and pools. Every figure follows from programs/memory.c."""

import json
import re
import unittest

from confirming import BUILT, HERE, MIB, ConfirmTest, claim, confirm, line_of

PROGRAM = BUILT / "memory"
MARKED, BOTH = {"MARKS": "1"}, [{}, {"MARKS": "1"}]


def line(name):
    return line_of(name, "memory.c")


def run(scenario, *options, **environment):
    return confirm(*options, "--simulate", "--run", PROGRAM, *scenario.split(), **environment)


def sites(holder):
    return [(site["line"], site["bytes"] / MIB, site["count"]) for site in holder["sites"]]


class Peak(ConfirmTest):
    def test_it_is_told_by_the_lines_that_tell_buffers_apart(self):
        report = self.expect(run("peak"), 0).report
        peak = report["peak"]
        self.assertEqual(sites(peak), [(line("logits"), 30, 1), (line("weights"), 16, 2), (line("managed"), 6, 1),
                                       (line("bias"), 4, 2)])
        self.assertEqual({site["file"] for site in peak["sites"]}, {str(HERE / "programs" / "memory.c")})
        self.assertEqual([peak[key] for key in ("bytes", "step", "phase", "kinds")],
                         [56 * MIB, 1, "validate", {"device": 50 * MIB, "managed": 6 * MIB}])
        self.assertEqual([(each.get("device"), each["bytes"] / MIB) for each in report["peaks"]],
                         [(0, 56), (None, 100)])

    def test_each_device_has_its_own(self):
        report = run("two_devices", GPULINT_SIMULATED_DEVICES="2").report
        self.assertEqual([(each["device"], each["bytes"] / MIB) for each in [report["peak"], *report["peaks"]]],
                         [(1, 6), (0, 4), (1, 6)])

    def test_every_format_has_it(self):
        for name in ["text", "concise", "html", "github"]:
            with self.subTest(name):
                output = self.expect(run("peak", "--format", name), 0).stdout.split("<h2 id=\"peak\">")[-1]
                self.assertIn("56 MiB of simulated device memory", output)
                largest, smallest = (output.index(f"memory.c:{line(site)}") for site in ["logits", "bias"])
                self.assertTrue(largest < smallest or name == "github")  # whose annotations have no order
        self.assertEqual(run("peak", "--format", "gitlab").report[0]["location"]["lines"]["begin"], line("logits"))
        (sarif,) = run("peak", "--format", "sarif").report["runs"]
        self.assertEqual((sarif["properties"]["runtime"]["peak"]["bytes"], sarif["results"]), (56 * MIB, []))
        self.assertIn("leaves out the context's", run("peak", "--format", "text").stdout)

    def test_the_chart_reaches_a_peak_however_brief(self):
        page = run("peak", "--format", "html").stdout
        paths = re.findall(r'class="band-\d" d="([^"]*)', page)
        top = min(int(y) for path in paths for y in re.findall(r"V(\d+)", path))
        axis = {label: int(y) for y, label in re.findall(r'y2="(\d+)"/><text x="-8"[^>]*>([^<]*)', page)}
        self.assertEqual(top, axis["0"] + (axis["64 MiB"] - axis["0"]) * 56 // 64)
        self.assertRegex(page, rf'<circle class="peak" cx="[\d.]+%" cy="{top}"')
        labels = re.findall(r'"key band-\d"></span>([^<]*)', page)
        self.assertEqual(len(labels), len(set(labels)))
        # Whether a brief buffer away from the peak gets a band depends on the run's timing.
        for site in ["logits", "bias", "managed"]:
            self.assertTrue(any(f"memory.c:{line(site)}" in label for label in labels), (site, labels))

    def test_max_peak(self):
        for size in ["56MiB", "58720256", "0.06 GB", "1g"]:
            self.expect(run("peak", "--max-peak", size), 0)
        for options in [["--max-peak", "57343KiB"], ["--max-peak", "56MB", "--select", "double-free"]]:
            self.assertEqual(self.expect(run("peak", *options), 1).seen(),
                             {line("logits"): ("runtime-peak", 6, 56 * MIB)})
        self.expect(run("peak", "--trace", self.folder), 0)
        self.expect(confirm("--max-peak", "8MiB", "--trace", self.folder), 1)


class Growth(ConfirmTest):
    def test_a_tape_that_is_freed_at_exit(self):
        for marks in BOTH:
            with self.subTest(marks):
                outcome = self.expect(run("tape 60", "--device-memory", "200MiB", **marks), 1)
                ((place, (rule, _, _)),) = outcome.seen().items()
                self.assertEqual((place, rule), (line("activations"), "runtime-growth"))
                growth = outcome.at(place)
                self.assertEqual((growth["bytesPerIteration"], growth["iterationsUntilFull"]), (2 * MIB, 40))
        self.expect(run("tape 60", "--ignore", "runtime-growth"), 0)

    def test_a_steady_loop_a_warm_up_and_caches_that_level_off(self):
        for scenario in ["tape 0", "tape 5", "tape 30", "tape 45", "slowing_cache", "layers 100"]:
            for marks in BOTH:
                with self.subTest(scenario, **marks):
                    self.assertEqual(self.expect(run(scenario, **marks), 0).report["findings"], [])

    def test_a_program_that_only_acquires_needs_many_buffers(self):
        self.expect(run("nothing_else 12"), 0)
        self.assertEqual(list(run("nothing_else 50").seen().values()), [("runtime-growth", 50, 50 * MIB)])

    def test_a_trace_from_before_launches_were_counted_is_judged_only_by_marks(self):
        for marks, status in [({}, 0), (MARKED, 1)]:
            traces = self.folder / str(status)
            self.expect(run("tape 60", "--trace", traces, **marks), 1)
            for path in traces.iterdir():
                data = path.read_bytes()
                path.write_bytes(data[:8] + bytes([2]) + data[9:])
            self.expect(confirm("--trace", traces), status)

    def test_a_rise_and_fall_is_judged_only_by_marks(self):
        for scenario, name in [("epochs 20", "activations"), ("longer_each_step", "history")]:
            self.expect(run(scenario), 0)
            growth = self.expect(run(scenario, **MARKED), 1).at(line(name))
            self.assertEqual(growth["bytesPerIteration"], 2 * MIB)
        self.expect(run("epochs 4", **MARKED), 0)

    def test_growth_confirms_the_finding_that_foretold_it(self):
        findings = self.findings(claim("escape-accumulates", "activations", "memory.c"))
        self.assertEqual(run("tape 60", *findings).seen(), {line("activations"): ("escape-accumulates", 60, 120 * MIB)})
        self.assertEqual(run("tape 0", *findings).at(line("activations"))["verdict"], "not-reproduced")


class OutOfMemory(ConfirmTest):
    def test_what_was_asked_who_held_the_rest_and_what_was_lost(self):
        outcome = self.expect(run("exhaust", "--device-memory", "62MiB"), 1, "asked for 4 MiB")
        (shortage,) = outcome.report["outOfMemory"]
        self.assertEqual([shortage[key] / MIB for key in ("askedBytes", "heldBytes", "lostBytes")], [4, 60, 40])
        self.assertEqual(sites(shortage), [(line("lost"), 40, 10), (line("model"), 20, 1)])
        self.assertEqual([site["lostBytes"] for site in shortage["sites"]], [40 * MIB, 0])
        for name in ["text", "html", "concise"]:
            output = run("exhaust", "--device-memory", "62MiB", "--format", name).stdout
            for phrase in ["asked for 4 MiB", "62 MiB was free", "40 MiB of that was already lost"]:
                self.assertIn(phrase, output)
            self.assertNotIn("another process", output)

    def test_a_finding_that_the_run_could_not_confirm_is_only_suspected(self):
        findings = self.findings(claim("never-freed", "model", "memory.c"))
        (shortage,) = run("exhaust", "--device-memory", "62MiB", *findings).report["outOfMemory"]
        self.assertEqual([site["suspectedBytes"] for site in shortage["sites"]], [0, 20 * MIB])

    def test_it_fails_the_run_only_on_a_device_that_was_asked_for(self):
        self.expect(run("batch 1", "--device-memory", "104MiB"), 0)
        self.expect(run("batch 1", "--device-memory", "64MiB"), 1, "ran out of memory")
        self.expect(run("batch 1", GPULINT_SIMULATED_MIB="102"), 0, "ran out of memory")

    def test_a_retry_that_succeeds_is_no_failure_but_managed_memory_is_no_room(self):
        retried = self.expect(run("retry 0", "--device-memory", "32MiB"), 0, "on a retry")
        self.assertEqual(retried.report["outOfMemory"], [])
        managed = self.expect(run("retry 1", "--device-memory", "32MiB", "--format", "text"), 1)
        self.assertIn("went on with managed memory", managed.stdout)

    def test_small_buffers_leave_no_holes_for_the_simulator_to_blame_on_others(self):
        self.assertEqual(run("survivors", "--device-memory", "16MiB").report["outOfMemory"], [])


class Fit(ConfirmTest):
    def fit(self, scenario, sizes, *options):
        return run(scenario, "--fit", sizes, "--device-memory", "1GiB", *(options or ["--format", "text"]))

    def test_the_largest_size_is_printed_alone_and_the_next_fails(self):
        outcome = self.expect(self.fit("batch --size={}", "1..999"), 0, "309 does not fit", "leaves out the context's")
        self.assertEqual(outcome.stdout, "308\n")
        self.assertLessEqual(len(re.findall(r"gpulint: \d+ ", outcome.stderr)), 6)
        self.assertEqual(self.fit("attention {}", "1..1000000").stdout, "512\n")

    def test_the_ends_of_the_range(self):
        self.assertEqual(self.expect(self.fit("batch {}", "0..20"), 0, "a larger one may too").stdout, "20\n")
        self.assertEqual(self.fit("batch {}", "308..400").stdout, "308\n")
        self.assertEqual(self.expect(self.fit("batch {}", "309..400"), 1, "not even 309").stdout, "")

    def test_a_report_is_of_the_size_that_fits_under_max_peak_too(self):
        report = self.expect(self.fit("batch {}", "1..999", "--max-peak", "400MiB"), 0).report
        self.assertEqual((report["fit"], report["peak"]["bytes"]), (100, 400 * MIB))

    def test_another_failure_gives_no_answer(self):
        outcome = run("batch {}", "--fit", "1..1000", "--format", "text")
        self.assertEqual(self.expect(outcome, 2, "with 1000 the program failed").stdout, "")

    def test_a_large_device_takes_little_of_the_host(self):
        outcome = self.expect(run("huge", "--device-memory", "80GiB"), 0, "byte 0 is 7", "byte 1 is 1",
                              "GPULINT_SIMULATED_CONTENTS_MIB")
        self.assertEqual(outcome.report["peak"]["bytes"], 79 << 30)
        self.assertLess(int(re.search(r"VmHWM:\s*(\d+)", outcome.stderr)[1]), 400 << 10)

    def test_the_device_answers_as_a_real_one_or_names_what_it_lacks(self):
        self.assertNotIn("lacks", self.expect(run("attributes 0"), 0, "65536 65536 132").stderr)
        self.expect(run("attributes 1"), 0, "lacks device attribute 21")


class Pools(ConfirmTest):
    def test_what_is_cached_is_no_leak(self):
        report = self.expect(run("pool 0"), 0).report
        self.assertEqual(report["findings"], [])
        self.assertIn("64 MiB is cached by the program's own pools", report["cached"])
        self.assertEqual((report["peak"]["bytes"], report["peak"]["kinds"]),
                         (64 * MIB, {"cached": 62 * MIB, "block": 2 * MIB}))
        self.assertEqual({site[0] for site in sites(report["peak"])[1:]}, {line("inputs"), line("loss")})

    def test_a_block_that_is_never_given_back_is_one_whether_or_not_the_pool_is_destroyed(self):
        for scenario in ["pool", "pool_destroyed"]:
            for count in [1, 10]:
                outcome = self.expect(run(f"{scenario} {count}"), 1)
                self.assertEqual(outcome.seen(), {line("loss"): ("runtime-leak", count, count * MIB)})
        (dump,) = outcome.report["dumps"]
        self.assertEqual([(site["bytes"] / MIB, "cached" in site) for site in dump["sites"]], [(54, True), (10, False)])

    def test_blocks_grow_and_are_given_back_twice_as_buffers_are(self):
        self.assertEqual(run("pool_tape 0").seen(), {line("recorded"): ("runtime-growth", 60, 60 * MIB)})
        self.assertIn(("double-free", 1, MIB), run("pool_tape 1").seen().values())


class Snapshot(ConfirmTest):
    def snapshot(self, scenario, *options, **environment):
        return json.loads(run(scenario, "--format", "snapshot", *options, **environment).stdout)

    def replay(self, snapshot):
        """Returns the most bytes in blocks, and checks that the events lead to the final state."""
        live, most = {"alloc": {}, "segment_alloc": {}}, 0
        for event in snapshot["device_traces"][0]:
            if event["action"] in live:
                self.assertNotIn(event["addr"], live[event["action"]])
                live[event["action"]][event["addr"]] = event["size"]
            elif event["action"] in ("free_completed", "segment_free"):
                table = live["alloc" if event["action"] == "free_completed" else "segment_alloc"]
                self.assertEqual(table.pop(event["addr"]), event["size"])
            for address in live["alloc"]:
                self.assertTrue(any(0 <= address - start < size for start, size in live["segment_alloc"].items()))
            most = max(most, sum(live["alloc"].values()))
        segments = snapshot["segments"]
        self.assertEqual({segment["address"]: segment["total_size"] for segment in segments}, live["segment_alloc"])
        for segment in segments:
            self.assertEqual(sum(block["size"] for block in segment["blocks"]), segment["total_size"])
        self.assertEqual({block["address"]: block["size"] for segment in segments for block in segment["blocks"]
                          if block["state"] == "active_allocated"}, live["alloc"])
        return most / MIB

    def test_it_replays_to_the_peak_and_the_final_state(self):
        snapshot = self.snapshot("peak")
        self.assertEqual(self.replay(snapshot), 56)
        self.assertEqual(snapshot["device_traces"][0][1]["frames"][0],
                         {"filename": str(HERE / "programs" / "memory.c"), "line": line("wrapper"),
                          "name": "device_bytes"})
        self.assertTrue(snapshot["gpulint"]["simulated"])
        for scenario in ["pool 3", "pool_destroyed 3"]:
            self.assertEqual(self.replay(self.snapshot(scenario)), 5)

    def test_running_out_is_an_event(self):
        snapshot = self.snapshot("exhaust", "--device-memory", "62MiB")
        self.assertEqual(self.replay(snapshot), 60)
        last = snapshot["device_traces"][0][-1]
        self.assertEqual((last["action"], last["size"], last["device_free"]), ("oom", 4 * MIB, 2 * MIB))

    def test_a_range_of_steps(self):
        snapshot = self.snapshot("tape 2", "--steps", "10..12", **MARKED)
        self.assertEqual(self.replay(snapshot), 6)
        self.assertEqual(sum(event["action"] == "alloc" for event in snapshot["device_traces"][0]), 5)
        self.expect(run("tape 2", "--format", "snapshot", "--steps", "10..12"), 0, "the snapshot is empty")


if __name__ == "__main__":
    unittest.main()
