"""A program's tensor type, and the functions on it. Each function is defined when it is first asked for."""

from __future__ import annotations

from functools import cached_property

from counts import Counts, HeapType
from pools import define_pool
from project import Project, line
from source import Code, Line, block, plain


class Tensors:
    """A tensor is a bare device pointer; a struct with its data; or a view, of a base tensor or of counted storage.

    A function that makes one is given its `bytes`, which tell the allocator the buffer's number.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.counts = Counts(project) if project.has("counts") else None
        layouts = ["base", "storage"] if project.has("views") else ["struct"] if self.counts else ["struct", "bare"]
        self.layout = project.random.choice(layouts)
        self.graph = project.random.choice(["fields", "array", "node"]) if project.has("graphs") else ""
        self.pointer = "float *" if self.layout == "bare" else "@Tensor *"
        if project.has("pools"):
            define_pool(project)
        self.storage = self._define_storage() if self.layout == "storage" else None
        self.type = None if self.layout == "bare" else self._define_tensor()

    def _allocate(self, place: str) -> Line:
        if self.project.has("pools"):
            return line(f"{place} = @pool_take(bytes);")
        return line(f"CHECK(cudaMalloc((void **)&{place}, bytes));")

    def _free(self, place: str) -> str:
        return f"{'@pool_give' if self.project.has('pools') else 'cudaFree'}({place});"

    def _define_storage(self) -> HeapType:
        storage = HeapType(self.project, self.counts, "storage", ["float *data;"])
        storage.define_release([line(self._free("self->data"), data_left=";")])
        body = [*storage.create(), self._allocate("self->data"), line("return self;")]
        self.project.export("storage", "@Storage *@storage_new(size_t bytes)", body)
        return storage

    def _define_tensor(self) -> HeapType:
        inputs = ["struct @Tensor *inputs[2];", "int input_count;"]
        if self.graph == "node":
            self.project.struct("@Node", [*inputs, "struct @Tensor *result;"])  # the result is a weak back pointer
        members = {"struct": ["float *data;"], "base": ["float *data;", "struct @Tensor *base;"],
                   "storage": ["@Storage *storage;", "int offset;"]}[self.layout]
        if self.graph:
            links = {"fields": ["struct @Tensor *left, *right;"], "array": inputs, "node": ["@Node *node;"]}
            members += [*links[self.graph], "struct @Tensor *grad;"]
        tensor = HeapType(self.project, self.counts, "tensor", [*members, "float scale;", "int is_strided;"])
        tensor.define_release(self._release_graph(tensor) + self._release_memory(tensor))
        return tensor

    def _release_memory(self, tensor: HeapType) -> Code:
        if self.storage:
            return [line(self.storage.release("self->storage"), storage_left=";")]
        data = line(self._free("self->data"), data_left=";")
        if self.layout == "struct":
            return [data]
        release = tensor.release("self->base")
        base = line(release, base_left=";", view_frees_data=f"{data.text} {release}")
        return block("if (self->base)", [base]) + block("else", [data])

    def _release_graph(self, tensor: HeapType) -> Code:
        if not self.graph:
            return []
        grad = [line(tensor.release("self->grad", True), grad_left=";")]
        if self.graph == "fields":
            return grad + [line(tensor.release(f"self->{side}", True), input_left=";") for side in ("left", "right")]
        owner = "self->node" if self.graph == "node" else "self"
        inputs = block(f"for (int i = 0; i < {owner}->input_count; i++)",
                       [line(tensor.release(f"{owner}->inputs[i]"), input_left=";")])
        return grad + (block("if (self->node)", inputs + plain("free(self->node);")) if owner != "self" else inputs)

    def release(self, pointer: str, may_be_null: bool = False) -> str:
        return self.type.release(pointer, may_be_null) if self.type else self._free(pointer)

    def released(self, pointer: str, mistake: str, may_be_null: bool = False) -> Line:
        """A release in the framework, and the name for leaving it out."""
        return Line(self.release(pointer, may_be_null), mistakes={mistake: ";"})

    def sharing(self, pointer: str, statement: str, size: int | str = "bytes") -> Line:
        """The statement, with a tensor to own in the place of its `{}`: a new reference, or else a copy."""
        if self.type and self.counts:
            return line(self.type.retaining(pointer, statement), no_retain=statement.format(pointer))
        return line(statement.format(f"{self.clone}({pointer}, {size})"), no_copy=statement.format(pointer))

    def data(self, pointer: str) -> str:
        if self.storage:
            return f"{pointer}->storage->data + {pointer}->offset"
        return f"{pointer}->data" if self.type else pointer

    def use(self, pointer: str) -> str:
        return self._touch(pointer) if self.project.chance(0.3) else f"{self._fill}({pointer});"

    def _touch(self, pointer: str) -> str:
        """The copy shows the allocator both the device memory and the struct."""
        if self.type:
            return f"cudaMemcpy({self.data(pointer)}, &{pointer}->scale, 4, 1);"
        return f"cudaMemset({pointer}, 0, 4);"

    def _export(self, result: str, stem: str, parameters: str, body: Code, module: str = "tensor") -> str:
        """In the parameters, `T *` stands for a tensor."""
        self.project.export(module, f"{result}@{stem}({parameters.replace('T *', self.pointer)})", body)
        return f"@{stem}"

    @cached_property
    def _fill(self) -> str:
        return self._export("void ", "fill", "T *self", plain(self._touch("self")))

    @cached_property
    def new(self) -> str:
        if not self.type:
            body = [line("float *self;"), self._allocate("self")]
        elif self.storage:
            body = self.type.create() + plain("self->storage = @storage_new(bytes);")
        else:
            body = [*self.type.create(), self._allocate("self->data")]
        return self._export(self.pointer, "tensor_new", "size_t bytes", body + plain("return self;"))

    @cached_property
    def try_new(self) -> str:
        """Gives NULL if the new tensor cannot be cleared."""
        failure = [self.released("self", "half_built"), line("return NULL;")]
        body = plain(f"{self.pointer}self = {self.new}(bytes);")
        body += block(f"if (cudaMemset({self.data('self')}, 0, bytes))", failure) + plain("return self;")
        return self._export(self.pointer, "try_zeros", "size_t bytes", body)

    @cached_property
    def new_into(self) -> str:
        """Gives a status, and on success a tensor through its parameter."""
        body = plain(f"{self.pointer}made = {self.try_new}(bytes);", "if (!made) return -1;", "*out = made;")
        return self._export("int ", "make_zeros", "T **out, size_t bytes", body + plain("return 0;"))

    @cached_property
    def clone(self) -> str:
        body = plain(f"{self.pointer}copy = {self.new}(bytes);",
                     f"cudaMemcpy({self.data('copy')}, {self.data('self')}, 4, 3);", "return copy;")
        return self._export(self.pointer, "clone", "T *self, size_t bytes", body)

    @cached_property
    def view(self) -> str:
        assert self.type
        if self.storage:
            store = "self->storage = {};"
            link = [line(self.storage.retaining("source->storage", store), weak_view=store.format("source->storage"))]
        else:
            store = "self->base = {};"
            base = self.project.random.choice(["source", "source->base ? source->base : source"])
            link = plain("self->data = source->data;", f"@Tensor *base = {base};")
            link.append(line(self.type.retaining("base", store), weak_view=store.format("base")))
        body = self.type.create() + link + plain("self->is_strided = is_strided;", "return self;")
        return self._export(self.pointer, "view", "T *source, int is_strided", body)

    def _must_copy(self) -> str:
        return "self->is_strided || force > 1" if self.type else "force > 1"

    @cached_property
    def contiguous(self) -> str:
        """Gives a reference to own, which may be one more to its argument."""
        body = plain(f"if ({self._must_copy()}) return {self.clone}(self, bytes);")
        body.append(self.sharing("self", "return {};"))
        return self._export(self.pointer, "contiguous", "T *self, int force, size_t bytes", body)

    @cached_property
    def packed(self) -> str:
        """Gives a copy to own, or its argument with no reference."""
        body = plain(f"return {self._must_copy()} ? {self.clone}(self, bytes) : self;")
        return self._export(self.pointer, "packed", "T *self, int force, size_t bytes", body)

    @cached_property
    def move(self) -> str:
        """Consumes its argument, and gives it back or gives a copy."""
        body = plain("if (device < 1) return self;", f"{self.pointer}moved = {self.clone}(self, bytes);")
        body += [self.released("self", "source_kept"), line("return moved;")]
        return self._export(self.pointer, "move", "T *self, int device, size_t bytes", body)

    @cached_property
    def sink(self) -> str:
        body = [line(self.use("self")), self.released("self", "not_consumed")]
        return self._export("void ", "sink", "T *self", body)

    @cached_property
    def try_sink(self) -> str:
        """Consumes its argument only if it gives 0."""
        body = plain("if (room < 1) return -1;", f"{self.sink}(self);", "return 0;")
        return self._export("int ", "try_sink", "T *self, int room", body)

    @cached_property
    def clear(self) -> str:
        """Releases what a variable holds, if anything, and sets it to NULL. It takes the variable's address."""
        if self.project.chance(0.5):
            self.project.macro("@CLEAR(slot)", f"do {{ {self.pointer}held = *(slot); *(slot) = NULL; "
                                               f"{self.release('held', True)} }} while (0)")
            return "@CLEAR"
        return self._export("void ", "clear", "T **slot", [self.released("*slot", "only_cleared", True),
                                                           line("*slot = NULL;")])

    @cached_property
    def add(self) -> str:
        """Borrows two tensors, and gives a new one. In a graph, the result keeps both."""
        body = plain(f"{self.pointer}result = {self.new}(bytes);", self.use("left"), self.use("right"))
        if self.graph:
            links = self._link_inputs()
            body += block("if (bytes % 64)", links) if self.project.chance(0.3) else links
        body += plain("return result;")
        return self._export(self.pointer, "add", "T *left, T *right, size_t bytes", body, "ops")

    def _link_inputs(self) -> Code:
        assert self.type
        if self.graph == "fields":
            return [self.sharing(side, f"result->{side} = {{}};") for side in ("left", "right")]
        code, owner = [], "result"
        if self.graph == "node":
            code, owner = plain("@Node *node = calloc(1, sizeof *node);", "if (!node) exit(1);",
                                "node->result = result;", "result->node = node;"), "node"
        store = f"{owner}->inputs[{owner}->input_count++] = {{}};"
        code += [self.sharing(side, store) for side in ("left", "right")]
        code[-1].mistakes["cycle"] = self.type.retaining("result", store)
        return code

    @cached_property
    def layer(self) -> str:
        """Borrows a tensor, and gives a new one by way of a temporary."""
        body = plain(f"{self.pointer}hidden = {self.add}(input, input, bytes);",
                     f"{self.pointer}output = {self.add}(hidden, input, bytes);")
        body += [self.released("hidden", "temporary_kept"),
                 line("return output;", dangling=f"{self.release('output')} return output;")]
        return self._export(self.pointer, "layer", "T *input, size_t bytes", body, "ops")

    @cached_property
    def accumulate(self) -> str:
        """Takes over a gradient. It stores the first, and replaces that by a sum for each later one."""
        body = block("if (!self->grad)", plain("self->grad = grad;", "return;"))
        body += [line(f"@Tensor *sum = {self.clone}(self->grad, bytes);"), self.released("grad", "not_consumed"),
                 self.released("self->grad", "old_grad_kept"), line("self->grad = sum;")]
        return self._export("void ", "accumulate", "T *self, T *grad, size_t bytes", body, "ops")
