"""`--context`: the whole project is read, and only what concerns the named files is reported."""

import re
import unittest

from support import LEAKY, ProjectTest

LAYER = "#include <cuda_runtime_api.h>\n#include <stdlib.h>\ntypedef struct { float *weights, *bias; } Layer;\n"
MAKE = """#include "layer.h"
Layer *layer_new(void) {
    Layer *layer = calloc(1, sizeof *layer);
    if (cudaMalloc((void **)&layer->weights, 8) || cudaMalloc((void **)&layer->bias, 8)) abort();
    return layer;
}
"""
FREE = '#include "layer.h"\nvoid layer_free(Layer *layer) { cudaFree(layer->weights); %s free(layer); }\n'
DROP = "#include <cuda_runtime_api.h>\nvoid drop(void *p) { %s }\n"


class Context(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("layer.h", LAYER)
        self.write("make.c", MAKE)
        self.write("free.c", FREE % "cudaFree(layer->bias);")
        self.write("old.c", LEAKY)

    def found(self, *files, status=1):
        output = self.gpulint("--format", "concise", "--context", ".", *files, status=status).stdout
        return re.findall(r"^(\S+?):.*\[(.*)\]$", output, re.MULTILINE)

    def test_old_findings_elsewhere_are_left_out(self):
        self.assertEqual(self.found("make.c", "free.c", "layer.h", status=0), [])
        self.assertEqual(self.found("old.c"), [("old.c", "never-freed")])

    def test_a_destructor_is_blamed_for_a_finding_in_its_constructor(self):
        self.write("free.c", FREE % "")
        self.assertEqual(self.found("free.c"), [("make.c", "field-not-freed")])
        self.assertEqual(self.found("old.c"), [("old.c", "never-freed")])

    def test_a_helper_that_stops_releasing_is_blamed_for_what_it_was_given(self):
        start = "#include <cuda_runtime_api.h>\nvoid drop(void *p);\n"
        self.write("use.c", start + "void use(void) { void *p, *q; cudaMalloc(&p, 8); cudaMalloc(&q, 8); drop(p); }\n")
        self.write("free.c", start + FREE % "drop(layer->bias);")
        self.write("drop.c", DROP % "cudaFree(p);")
        self.assertEqual(self.found("drop.c", status=0), [])
        self.write("drop.c", DROP % "")
        self.assertEqual(self.found("drop.c"), [("make.c", "field-not-freed"), ("use.c", "never-freed")])

    def test_a_header_stands_for_all_that_include_it(self):
        self.write("inner.h", "#define RELEASE(p) (void)p\n")
        self.write("outer.h", '#include <cuda_runtime_api.h>\n#include "inner.h"\n')
        self.write("use.c", '#include "outer.h"\nvoid use(void) { void *p; cudaMalloc(&p, 8); RELEASE(p); }\n')
        self.assertEqual(self.found("inner.h"), [("use.c", "never-freed")])

    def test_a_forced_header_stands_for_every_source(self):
        self.write("forced.h", "")
        self.assertEqual(self.found("forced.h", "--", "-include", "forced.h"), [("old.c", "never-freed")])

    def test_a_header_is_not_parsed_without_what_its_includers_declare(self):
        self.write("part.h", "static inline void tidy(Layer *layer) { cudaFree(layer->bias); }\n")
        self.write("use.c", '#include "layer.h"\n#include "part.h"\n')
        self.assertEqual(self.found("--strict", "part.h", status=0), [])

    def test_trouble_elsewhere_does_not_fail_the_run(self):
        self.write("binary.c", b"\0\1\2")
        self.write("partial.c", '#include "absent.h"\n')
        notices = self.gpulint("--strict", "--context", ".", "make.c").stderr
        self.assertIn("binary.c: it is UTF-16 or binary", notices)
        self.assertNotIn("absent.h", notices)
        self.gpulint("--context", ".", "binary.c", status=2)

    def test_a_named_file_may_lie_outside_the_context(self):
        self.write("lib/make.c", MAKE.replace("layer.h", "../layer.h"))
        self.write("free.c", FREE % "")
        self.assertIn("`layer->bias`", self.gpulint("--context", "lib", "free.c", status=1).stdout)

    def test_bad_usage(self):
        self.assertIn("--context nowhere: ", self.gpulint("--context", "nowhere", "old.c", status=2).stderr)

    def test_a_baseline_gets_only_what_concerns_the_named_files(self):
        self.write("free.c", FREE % "")
        self.gpulint("--context", ".", "--write-baseline", "known", "free.c")
        self.assertEqual(self.found("--baseline", "known", "."), [("old.c", "never-freed")])

    def test_a_file_of_any_suffix_stands_for_those_that_include_it(self):
        self.write("use.c", '#include "layer.h"\n#include "body.inl"\n')
        self.write("body.inl", "void use(Layer *layer) { void *p; cudaMalloc(&p, 8); }\n")
        self.assertEqual(self.found("body.inl"), [("body.inl", "never-freed")])

    def test_one_that_nothing_includes_is_named_if_it_has_gpu_code(self):
        self.write("sketch.ino", "void setup() {}\n")
        self.write("-dash.c", "int n;\n")
        self.assertEqual(self.found("--strict", "sketch.ino", "-dash.c", status=0), [])
        self.write("view.mm", LEAKY)
        self.assertIn("view.mm: no source includes it", self.gpulint("--context", ".", "view.mm").stderr)
        self.assertEqual(self.found("view.mm", "--", "-x", "c"), [("view.mm", "never-freed")])


if __name__ == "__main__":
    unittest.main()
