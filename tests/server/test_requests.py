"""Quick fixes and hovers."""

from client import START, ServerTest, applied, function

LAYER = START + """typedef struct { void *weights, *bias; } Layer;
void *grab(size_t bytes) { void *p; if (cudaMalloc(&p, bytes)) abort(); return p; }
void drop(void *p) { cudaFree(p); }
Layer *layer_new(int n) {
    Layer *l = calloc(1, sizeof *l);
    l->weights = grab(n * 4);
    l->bias = grab(64);
    return l;
}
void layer_free(Layer *l) {
    drop(l->weights);
    free(l);
}
void keep(void *);
int plain(int n) { return n; }
void step(Layer *l) {
    void *scratch, *lent;
    cudaMalloc(&scratch, 1 << 20);
    cudaMemset(l->weights, 0, plain(4));
    drop(scratch);
    cudaMalloc(&lent, 8);
    keep(lent);
}
"""


class Actions(ServerTest):
    def actions(self, name, line, **context):
        position = {"line": line, "character": 0}
        return self.request("textDocument/codeAction", {"textDocument": {"uri": self.uri(name)}, "context": context,
                                                        "range": {"start": position, "end": position}})

    def test_a_fix_and_a_suppression_of_unsaved_text(self):
        self.write("a.c", "int n;\n")
        self.start()
        for line_end in ("\n", "\r\n"):
            text = ("// é😀\n" + START + function("f")).replace("\n", line_end)
            self.open("a.c", text)
            self.assertEqual(self.actions("a.c", 4), [])
            self.assertIsNone(self.actions("a.c", 5, only=["refactor"]))
            actions = self.actions("a.c", 5)
            self.assertEqual(len(actions), 2)
            for action, added in zip(actions, ("cudaFree(p);", "// gpulint-ignore(never-freed)")):
                edited = applied(text, action["edit"]["changes"][self.uri("a.c")])
                self.assertIn(f"{line_end}    {added}{line_end}", edited)
                self.change("a.c", edited)
                self.assertEqual(self.settled(), {})

    def test_a_fix_in_another_file(self):
        header, _, rest = LAYER.partition("void *grab")
        maker, _, destructor = ("void *grab" + rest).partition("void layer_free")
        destructor = '#include "layer.h"\nvoid layer_free' + destructor.partition("void keep")[0]
        self.write("layer.h", header + "void drop(void *p);\n")
        self.write("make.c", '#include "layer.h"\n' + maker)
        self.write("free.c", destructor)
        self.start()
        fix, _ = self.actions("make.c", 6)
        self.assertIn("drop(l->bias);", applied(destructor, fix["edit"]["changes"][self.uri("free.c")]))

    def test_no_fix_is_offered_where_none_is_safe(self):
        self.write("a.c", START + "void f(void) {\n void *p[1];\n cudaMalloc(&p[0], 8);\n}\n")
        self.start()
        self.assertEqual([action["title"] for action in self.actions("a.c", 4)], ["Suppress never-freed here"])


class Hovers(ServerTest):
    def setUp(self):
        super().setUp()
        self.write("a.c", LAYER)
        self.start()

    def hover(self, start):
        """On the first character of the only place that starts so."""
        self.assertEqual(LAYER.count(start), 1)
        before = LAYER[:LAYER.index(start)].split("\n")
        result = self.request("textDocument/hover", self.place("a.c", len(before) - 1, len(before[-1])))
        return result and result["contents"]["value"]

    def test_a_function_shows_its_contract(self):
        self.assertIn("\n- `result` is owned: a new device buffer\n", self.hover("grab(64)"))
        self.assertIn("\n- `result->bias` is owned: a new device buffer\n", self.hover("layer_new("))
        self.assertIn("\n- releases `p`\n", self.hover("drop(void"))
        self.assertIsNone(self.hover("plain(4)"))

    def test_a_buffer_shows_its_size_and_who_releases_it(self):
        self.assertRegex(self.hover("scratch);"), r"of 1.0.MiB from `a.c:20`; released by `drop` at `a.c:22`")
        self.assertIn("of `n * 4` bytes from `a.c:8`; released by `layer_free` at `a.c:13`", self.hover("weights, 0"))
        self.assertIn("of 64 bytes from `a.c:9`; has a `field-not-freed` finding", self.hover("bias; }"))
        self.assertRegex(self.hover("lent);"), "not followed, as .*`keep`")
        self.assertIsNone(self.hover("n * 4"))
