"""Writes a C project of a given size for scripts/bench, shaped like a training framework.

Each module is a header and a source: a layer type with device buffers, its constructor, destructor and passes, and host
arithmetic, which is most of real code. Names of fields and of static functions repeat in every module, and all modules
share one allocator, one workspace type and one callback, so that whole-program work has something to grow with.
"""

from __future__ import annotations

from pathlib import Path

MODULES_PER_FOLDER = 20
MODULES_PER_LEAK = 10  # one destructor in so many forgets a field
FIELDS = ["weights", "biases", "output", "delta", "scales", "mean"]
HOST_FUNCTIONS = 22

COMMON_HEADER = """\
#ifndef COMMON_H
#define COMMON_H
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check_status(call, __FILE__, __LINE__)

typedef struct {
    void (*describe)(int size);
} Callbacks;

typedef struct {
    int kind;
    float *data;
} Workspace;

extern Callbacks callbacks;

void check_status(cudaError_t status, const char *file, int line);
float *device_array(size_t count);
void device_release(float *array);
#endif
"""

COMMON_SOURCE = """\
#include "common.h"

Callbacks callbacks;

void check_status(cudaError_t status, const char *file, int line) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s:%d: %s\\n", file, line, cudaGetErrorString(status));
    exit(1);
}

float *device_array(size_t count) {
    float *array;
    CHECK(cudaMalloc((void **)&array, count * sizeof(float)));
    return array;
}

void device_release(float *array) { CHECK(cudaFree(array)); }
"""


def header(name: str) -> str:
    fields = "".join(f"    float *{field};\n" for field in FIELDS)
    return f"""\
#pragma once
#include "../common.h"

typedef struct {name} {{
    int size, normalises;
{fields}}} {name};

{name} *{name}_new(int size, int normalises);
void {name}_free({name} *layer);
void {name}_train(int size, int steps);
"""


def host_function(number: int) -> str:
    rest = f"smooth_{number - 1}(values, count / 2)" if number else "0"
    return f"""\
static float smooth_{number}(float *values, int count) {{
    float total = 0, largest = 0;
    for (int i = 1; i + 1 < count; i++) {{
        float mean = (values[i - 1] + values[i] + values[i + 1]) / 3;
        if (mean > largest && i % {number + 2} != 0)
            largest = mean;
        else if (mean < 0)
            values[i] = 0;
        total += mean;
    }}
    if (count > {number + 8}) total += {rest};
    return largest > 0 ? total / largest : total;
}}

"""


def lifetime_functions(name: str, leaks: bool) -> str:
    fills = [f"layer->{field} = device_array(size);" for field in FIELDS]
    always, sometimes = "\n    ".join(fills[:-2]), "\n        ".join(fills[-2:])
    releases = "".join(f"    if (layer->{field}) device_release(layer->{field});\n" for field in FIELDS[leaks:])
    return f"""\
static void describe(int size) {{ printf("{name}: %d\\n", size); }}

{name} *{name}_new(int size, int normalises) {{
    {name} *layer = calloc(1, sizeof *layer);
    if (!layer) exit(1);
    layer->size = size;
    layer->normalises = normalises;
    {always}
    if (normalises) {{
        {sometimes}
    }}
    callbacks.describe = describe;
    return layer;
}}

void {name}_free({name} *layer) {{
{releases}    free(layer);
}}

"""


def pass_functions(name: str, number: int, earlier: str | None) -> str:
    warm_up = f"    if (steps > 10) {earlier}_train(size / 2, 1);\n" if earlier else ""
    return f"""\
static void resize({name} *layer, int size) {{
    device_release(layer->output);
    layer->output = device_array(size);
    layer->size = size;
}}

static Workspace workspace_new(int size) {{
    Workspace workspace = {{{number}, device_array(size)}};
    return workspace;
}}

static void workspace_free(Workspace *workspace) {{
    if (workspace->kind == {number}) device_release(workspace->data);
}}

static float forward({name} *layer, float *host) {{
    size_t bytes = layer->size * sizeof(float);
    float *scratch = device_array(layer->size);
    CHECK(cudaMemcpy(scratch, host, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(layer->output, scratch, bytes, cudaMemcpyDeviceToDevice));
    if (layer->normalises) CHECK(cudaMemset(layer->mean, 0, bytes));
    device_release(scratch);
    return smooth_{HOST_FUNCTIONS - 1}(host, layer->size);
}}

void {name}_train(int size, int steps) {{
{warm_up}    float *host = calloc(size, sizeof(float));
    {name} *layer = {name}_new(size, steps > 100);
    Workspace workspace = workspace_new(size);
    callbacks.describe(size);
    for (int step = 0; step < steps; step++) {{
        if (step == steps / 2) resize(layer, size / 2);
        if (forward(layer, host) < 0.01f) break;
    }}
    {name}_free(layer);
    workspace_free(&workspace);
    free(host);
}}
"""


def module_files(number: int) -> dict[str, str]:
    """A module calls the one with half its number, so that calls cross files and folders."""
    def stem(of: int) -> str:
        return f"group_{of // MODULES_PER_FOLDER}/layer_{of}"

    name, earlier = f"layer_{number}", f"layer_{number // 2}" if number else None
    includes = f'#include "{name}.h"\n' + (f'#include "../{stem(number // 2)}.h"\n' if earlier else "")
    body = "".join(host_function(function) for function in range(HOST_FUNCTIONS))
    body += lifetime_functions(name, number % MODULES_PER_LEAK == 0) + pass_functions(name, number, earlier)
    return {f"{stem(number)}.h": header(name), f"{stem(number)}.c": f"{includes}\n{body}"}


def caller(signature: str, callees: list[str], parameters: str, arguments: str) -> str:
    declarations = "".join(f"void {callee}({parameters});\n" for callee in callees)
    calls = "".join(f"    {callee}({arguments});\n" for callee in callees)
    return f"{declarations}\n{signature} {{\n{calls}}}\n"


def write_project(folder: Path, lines: int) -> int:
    """Writes about that many lines, and returns how many leaks they hold."""
    module_lines = sum(text.count("\n") for text in module_files(1).values()) + 2  # and its call
    modules = range(max(1, round(lines / module_lines)))
    files = {"common.h": COMMON_HEADER, "common.c": COMMON_SOURCE}
    for number in modules:
        files |= module_files(number)
    groups = {f"group_{first // MODULES_PER_FOLDER}": modules[first:first + MODULES_PER_FOLDER]
              for first in modules[::MODULES_PER_FOLDER]}
    for group, members in groups.items():
        files[f"{group}/all.c"] = caller(f"void {group}(int steps)", [f"layer_{number}_train" for number in members],
                                         "int size, int steps", "1024, steps")
    files["main.c"] = caller("int main(int argc, char **argv)", list(groups), "int steps", "argc")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return len(modules[::MODULES_PER_LEAK])
