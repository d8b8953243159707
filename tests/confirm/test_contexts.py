"""What ends with a context, and what registered memory is. programs/contexts.c checks the simulator's side."""

import unittest

from confirming import BUILT, ConfirmTest, confirm, line_of


class Contexts(ConfirmTest):
    def check(self, scenario, line, fault):
        for program in [BUILT / "contexts", BUILT / "contexts_wrapped"]:
            command = ["--simulate", "--run", program, scenario]
            self.expect(confirm(*command, GPULINT_SIMULATED_DEVICES="2"), 0, "exited with status 0")
            buggy = self.expect(confirm(*command, "bug", GPULINT_SIMULATED_DEVICES="2"), 1, "exited with status 0")
            self.assertEqual(buggy.seen(), {line_of(line, "contexts.c"): fault})

    def test_a_created_context_leaves_the_primary_one_alone(self):
        self.check("beside_primary", "table", ("runtime-leak", 1, 700))

    def test_the_context_that_ends_is_the_one_named(self):
        self.check("not_current", "stale_fill", ("use-after-free", 1, 100))

    def test_a_reset_ends_only_the_primary_context(self):
        self.check("reset_spares_created", "created", ("runtime-leak", 1, 400))

    def test_a_handle_is_excused_only_by_the_end_of_its_own_context(self):
        self.check("handle_of_context", "handle", ("runtime-leak", 1, 0))

    def test_registered_memory_is_host_memory_in_both_apis(self):
        self.check("registered", "ring", ("runtime-leak", 1, 4096))


if __name__ == "__main__":
    unittest.main()
