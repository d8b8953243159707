"""A message names the buffer that the reader has to look for."""

import json
import unittest

from support import ProjectTest

MODEL = """#include <cuda_runtime_api.h>
#include <stdlib.h>
#define MAKE(p) do { if (cudaMalloc((void **)&(p), 8)) abort(); } while (0)
typedef struct { float *table, *bias; } Weights;
typedef struct { Weights weights; float *state; } Model;
static void weights_init(Weights *w) { %s }
void model_init(Model *m) { weights_init(&m->weights); MAKE(m->state); }
void model_free(Model *m) { cudaFree(m->state); }
"""


class EmbeddedStruct(ProjectTest):
    def message(self, allocations):
        self.write("a.c", MODEL % allocations)
        [finding] = json.loads(self.gpulint("--format", "json", "a.c", status=1).stdout)["findings"]
        return finding["message"]

    def test_its_only_buffer_is_named(self):
        self.assertIn("`m->weights`, which holds `m->weights.table`, is not released", self.message("MAKE(w->table);"))

    def test_several_buffers_are_counted(self):
        self.assertRegex(self.message("MAKE(w->table); MAKE(w->bias);"), r"^`m->weights` is not .*\(2 device buffers")


if __name__ == "__main__":
    unittest.main()
