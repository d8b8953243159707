#!/usr/bin/env python3
"""Checks one bundled model's names and argument positions against the library's real headers."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from prototypes import Prototype, Type, read_prototypes

SKIPPED = 77
RESULT, NOWHERE, LAST = -1, -2, -3
NUMBERS = {"int", "unsigned", "long", "size_t", "int64_t", "uint64_t", "cl_uint", "dim_t", "float", "double",
           "bool"}
SOUNDS_LIKE_A_RELEASE = re.compile(r"(Free|Destroy|Release|Delete|_free|_destroy|_delete)(?![a-z])")
SOUNDS_LIKE_A_LIFETIME = re.compile(r"(Alloc|Malloc|Create|Clone|Instantiate|Import|Open|Load|Reserve|Retain|Register"
                                    r"|Map|Free|Destroy|Delete|Close|Unload|Release|Unregister|Deregister|Unmap"
                                    r"|_create|_destroy)(?![a-z])")
LIFETIME_EFFECTS = {"acquire", "release", "retain", "take", "retain-context", "release-context"}
SOUNDS_LIKE_A_SETTER = re.compile(r"(Set|Bind|_set)(?![a-z])")
COPIES_WHAT_IT_SETS = re.compile(r"cublasSet(Vector|Matrix).*|cudnnSet(Tensor|RNNDataDescriptor|SeqDataDescriptor)"
                                 r"|(cublasLt|.*MemPool).*SetAttribute|ggml_backend_tensor_set"
                                 r"|npp[is]Set_.*|mlx_array_set_data")

Model = dict[str, Any]


@dataclass(frozen=True)
class Library:
    headers: tuple[str, ...]  # globs; the first must match for the library to count as installed
    other_versions: str = "$^"  # names that some versions of the headers lack
    not_releases: str = "$^"  # borrowers whose names only sound like releases
    tables: tuple[str, ...] = ()
    unowned: str | None = None  # calls that sound as if they acquired or released and have no such effect, on purpose


# Registered callbacks, graphics mappings and graph nodes are no buffers. The memory of an allocation node and a user
# object belong to their graph.
NOT_BUFFERS = (r"\w+(AsyncNotification|Logs(Un)?[rR]egisterCallback|Graphics(Map|Unmap)Resources|SetMapFlags"
               r"|MemAllocNode|Mem(Alloc|Free)NodeGetParams|FindInClone|GraphDestroyNode|UserObject\w*"
               r"|ConditionalHandleCreate|CreateChannelDesc|MemMapArrayAsync|LoggerOpenFile)")

LIBRARIES = {
    "cuda": Library(("cuda_runtime_api.h",), "cudaThreadExit|cudaGraphInstantiateWithParams",
                    unowned=NOT_BUFFERS),
    "cuda-driver": Library(("cuda.h",), "cuGreenCtx.*|cuMulticast.*|cuGraphInstantiateWith.*", ".*MemFreeNodeGet.*",
                           unowned=NOT_BUFFERS + "|cuFuncLoad|cuTensorMap.*"),
    "cublas": Library(("cublas*.h",), "cublasLtEmulation.*", unowned=NOT_BUFFERS),
    "cudnn": Library(("cudnn*.h",), ".*PersistentRNNPlan|cudnnGetMaxDeviceVersion", unowned=".*ReserveSpaceSize"),
    "curand": Library(("curand.h",), unowned=""),
    "cufft": Library(("cufft.h", "cufftXt.h"), unowned=""),
    "cusparse": Library(("cusparse.h",), "cusparseCreate(Const.*|Bsr|SlicedEll)|cusparseConst.*",
                        unowned=NOT_BUFFERS + "|cusparseCreateIdentityPermutation"),
    "cusolver": Library(("cusolver*.h",), unowned=NOT_BUFFERS),
    "nccl": Library(("nccl.h",), "ncclComm(Shrink|InitRankScalable|Window.*)", unowned="pnccl.*|ncclRedOp.*"),
    "npp": Library(("npp*.h",), "npp[GS]et(Stream|GpuName)", unowned="nppiMorph.*"),
    "hip": Library(("hip/hip_runtime_api.h",), "hipUserObjectCreate|(hip|roc)(blas|fft|rand|sparse).*"),
    "opencl": Library(("CL/cl.h",), not_releases="clSetProgramReleaseCallback"),
    "ggml": Library(("ggml.h", "ggml-*.h", "gguf.h"), "ggml_(add1|rope_custom|upscale_ext).*"),
    "onnxruntime": Library(("onnxruntime_c_api.h",), tables=("OrtApi", "OrtAllocator", "OrtModelEditorApi"),
                           not_releases="OrtApi.(AddFreeDimension.*|KernelContext.*)"),
    "torch": Library(("torch/csrc/inductor/aoti_torch/*/*shim*.h", "torch/csrc/stable/c/shim.h",
                      "torch/csrc/inductor/aoti_runtime/interface.h")),
    "arrayfire": Library(("af/*.h",)),
    "mlx": Library(("mlx/c/*.h",)),
    "magma": Library(("magma_auxiliary.h", "magma_?.h", "magmablas_?.h"), "magma_free(_pinned)?"),  # two are macros
}


def include_folders(extra: list[Path]) -> list[Path]:
    listed = [Path(folder) for folder in os.environ.get("GPULINT_MODEL_HEADERS", "").split(os.pathsep) if folder]
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    return [*extra, *listed, toolkit / "include", Path("/opt/rocm/include"), Path("/usr/include")]


def find_headers(library: Library, folders: list[Path]) -> list[Path]:
    for folder in folders:
        if any(folder.glob(library.headers[0])):
            return sorted({path for pattern in library.headers for path in folder.glob(pattern)})
    return []


def type_at(prototype: Prototype, place: list[Any]) -> Type:
    """Raises ValueError if the function has no such place."""
    argument, is_inside = int(place[0]), place[1]
    if argument == RESULT:
        return prototype.result
    if argument >= len(prototype.parameters) or not prototype.parameters:
        raise ValueError(f"has no argument {argument}")
    parameter = prototype.parameters[argument - LAST - 1 if argument <= LAST else argument]
    if is_inside and not parameter.stars:
        raise ValueError(f"argument {argument} is no pointer")
    return parameter.pointee() if is_inside else parameter


def check_effect(prototype: Prototype, effect: dict[str, Any]) -> None:
    for role in ("place", "source"):
        if effect[role][0] != NOWHERE:
            found = type_at(prototype, effect[role])
            is_untyped = effect[role][1] and found.base == "void" and effect["kind"] in ("lend", "recall")
            if not found.stars and found.base in NUMBERS | {"void"} and not is_untyped:
                raise ValueError(f"the {role} of its {effect['kind']} is a plain {found.base}")
    if effect["kind"] == "copy":
        target = type_at(prototype, effect["place"])
        if target.name.startswith("src") or type_at(prototype, effect["source"]).name.startswith("dst"):
            raise ValueError("copies the wrong way")
    for factor in effect["size"]:
        found = type_at(prototype, [factor, 0, ""])
        if found.stars or found.base not in NUMBERS:
            raise ValueError(f"argument {factor} is no size")


def check_lending(prototype: Prototype, effect: dict[str, Any]) -> None:
    holder, lent = ("place", "source") if effect["kind"] == "lend" else ("source", "place")
    if effect[holder][0] != NOWHERE and type_at(prototype, effect[holder]).base == "void":
        raise ValueError("has plain memory for a holder")
    if effect["kind"] == "recall" and effect[lent][0] >= 0:
        output = prototype.parameters[effect[lent][0]]
        if output.is_const and output.stars < 2:
            raise ValueError("gives back through a pointer to const")
    if effect["slot_argument"] != NOWHERE and type_at(prototype, [effect["slot_argument"], 0, ""]).stars:
        raise ValueError("picks its slot by a pointer")


def check_uses(prototype: Prototype, model: Model) -> None:
    """A setter that is given memory or a stream keeps it, so the allow list needs an effect to say so."""
    if not model["uses_end"] or not SOUNDS_LIKE_A_SETTER.search(prototype.name):
        return
    mentioned = {effect[role][0] for effect in model["effects"] for role in ("place", "source")}
    for index, parameter in enumerate(prototype.parameters):
        is_buffer = (parameter.base == "void" and parameter.stars) or "stream" in parameter.base.lower()
        if is_buffer and index not in mentioned and not COPIES_WHAT_IT_SETS.fullmatch(prototype.name):
            raise ValueError(f"is taken to have finished with argument {index}")


def is_legacy_blas(prototype: Prototype) -> bool:
    """It has the name of a call with a handle, and no handle, so its stream counts as unknown."""
    return bool(re.match("cublas[SDCZI][a-z]", prototype.name)) and "Handle" not in prototype.parameters[0].base


def check_queueing(prototype: Prototype, model: Model) -> None:
    """A stream or an event is where the model says, and work on the default stream takes no other."""
    for role, words in (("stream", "stream"), ("event", "event"), ("handle", "handle|generator")):
        if model.get(role, [NOWHERE])[0] == NOWHERE or (role == "handle" and is_legacy_blas(prototype)):
            continue
        if not re.search(words, type_at(prototype, model[role]).base, re.I):
            raise ValueError(f"has no {role} where its model says")
    takes_stream = any(parameter.base.lower().endswith(("stream", "stream_t")) for parameter in prototype.parameters)
    if model.get("queues") and model["stream"][0] == NOWHERE and takes_stream:
        raise ValueError("takes a stream that its model does not name")


def check_function(prototype: Prototype, model: Model, library: Library) -> None:
    sounds_like_release = SOUNDS_LIKE_A_RELEASE.search(prototype.name)
    if not model["effects"] and sounds_like_release and not re.fullmatch(library.not_releases, prototype.name):
        raise ValueError("is taken for a borrower")
    if model["status"][0] != NOWHERE and type_at(prototype, model["status"]).base != "cl_int":
        raise ValueError("writes no status there")
    if model["returns_status"] and prototype.result.stars and prototype.result.base != "OrtStatus":
        raise ValueError("returns a pointer, not a status")
    for effect in model["effects"]:
        check_effect(prototype, effect)
        if effect["kind"] in ("lend", "recall"):
            check_lending(prototype, effect)
    check_uses(prototype, model)
    check_queueing(prototype, model)


def plain(found: Type) -> str:
    """One spelling for a type, its const twin, and `struct x *` and `x_t` where a library uses both."""
    if found.base.startswith(("ggml_", "hipGraphicsResource")) and found.stars:
        return found.base + "_t"
    if re.fullmatch(r"magma\w*_ptr", found.base):  # plain pointers, but under OpenCL
        return "void*" + "*" * found.stars
    return found.base.replace("Const", "") + "*" * found.stars


def type_faults(modelled: list[tuple[Prototype, Model]]) -> Iterator[str]:
    """What a function acquires must have a type that the releases of its family take."""
    types: dict[str, dict[str, set[tuple[str, str]]]] = {"acquire": defaultdict(set), "release": defaultdict(set)}
    for prototype, model in modelled:
        for effect in model["effects"]:
            if effect["kind"] in types and not effect["place"][2]:
                kind = plain(type_at(prototype, effect["place"]))
                types[effect["kind"]][effect["family"]].add((prototype.name, kind))
    for family, releases in types["release"].items():
        taken = {kind for _, kind in releases}
        for name, kind in sorted(types["acquire"][family]):
            if kind not in taken and not ("void*" in taken and kind.endswith(("*", "ptr_t"))):
                yield f"{name}: gives {kind}, but its release takes {' or '.join(sorted(taken))}"


def field_faults(modelled: list[tuple[Prototype, Model]], headers: list[Path]) -> Iterator[str]:
    """A field that a place names must be declared beside the library's headers."""
    wanted = {(field.split("::")[-1], prototype.name) for prototype, model in modelled for effect in model["effects"]
              for role in ("place", "source") for field in effect[role][2].split(".") if field}
    texts = [path.read_text(errors="replace") for path in headers[0].parent.glob("*.h")] if wanted else []
    declared = {name for text in texts for name in re.findall(r"[\s*](\w+);", text)}
    return (f"{function}: no struct has a field `{field}`" for field, function in wanted if field not in declared)


def unmodelled_faults(library: Library, found: list[tuple[Prototype, Model | None]]) -> set[str]:
    """What a new version of the library acquires or releases shows here, until it is modelled or set aside."""
    return {f"{prototype.name}: sounds as if it acquired or released, and no model says so"
            for prototype, model in found
            if library.unowned is not None and SOUNDS_LIKE_A_LIFETIME.search(prototype.name)
            and not re.fullmatch(library.unowned, prototype.name)
            and not (model and any(effect["kind"] in LIFETIME_EFFECTS for effect in model["effects"]))}


def faults(printer: Path, name: str, headers: list[Path]) -> tuple[list[str], int]:
    """Returns the faults, and how many of the headers' functions have a model."""
    library = LIBRARIES[name]
    prototypes = [prototype for header in headers for prototype in read_prototypes(header, library.tables)]
    names = "".join(prototype.name + "\n" for prototype in prototypes)
    lines = subprocess.run([printer], input=names, capture_output=True, text=True, check=True).stdout.splitlines()
    looked_up = list(zip(prototypes, map(json.loads, lines)))
    modelled = [(prototype, model) for prototype, model in looked_up if model]
    # A C++ overload or an older signature may differ, so one prototype of each name must fit.
    fitting, problems = [], {}
    for prototype, model in modelled:
        try:
            check_function(prototype, model, library)
            fitting.append((prototype, model))
        except ValueError as error:
            problems[prototype.name] = f"{prototype.name}: {error}"
    for prototype, _ in fitting:
        problems.pop(prototype.name, None)
    stated = subprocess.run([printer, f"{name}.yaml"], capture_output=True, text=True, check=True).stdout.split()
    absent = set(stated) - {model["name"] for _, model in modelled}
    missing = [f"{item}: is not in the headers" for item in absent if not re.fullmatch(library.other_versions, item)]
    found = [*problems.values(), *missing, *type_faults(fitting), *field_faults(fitting, headers),
             *unmodelled_faults(library, looked_up)]
    return sorted(found), len({item.name for item, _ in modelled})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("printer", type=Path, help="the print_models program")
    parser.add_argument("library", choices=LIBRARIES)
    parser.add_argument("folders", type=Path, nargs="*", help="more include folders")
    args = parser.parse_args()
    library = LIBRARIES[args.library]
    headers = find_headers(library, include_folders(args.folders))
    if not headers:
        print(f"skipped: {library.headers[0]} is not installed; add its folder to GPULINT_MODEL_HEADERS")
        return SKIPPED
    found, count = faults(args.printer, args.library, headers)
    for fault in found:
        print(fault)
    print(f"{args.library}: {count} functions checked, {len(found)} faults")
    return 1 if found or not count else 0


if __name__ == "__main__":
    sys.exit(main())
