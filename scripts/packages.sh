# shellcheck shell=bash
# The system packages that gpulint needs, and their installer. The other scripts source this file.
#
# Each `need` names a Debian or Ubuntu package and a command that succeeds if the package is not needed, so
# that a tool installed some other way counts too.

need_program_packages() {
    need gcc "${CC:-cc}" --version
    need g++ c++ --version # for the C++ library's headers, which .cu files include
    need cmake cmake --version
    need ninja-build has_build_tool
    need pkg-config pkg-config --version
    need libclang-dev has_libclang
    need libglib2.0-dev pkg-config --exists glib-2.0
    need libcjson-dev pkg-config --exists libcjson
    need libyaml-dev pkg-config --exists yaml-0.1
    need libxxhash-dev pkg-config --exists libxxhash
    need libdw-dev pkg-config --exists libdw
    need libelf-dev pkg-config --exists libelf
    need zlib1g-dev pkg-config --exists zlib
}

# A build folder of the usual kind has the tests too.
need_build_packages() {
    need_program_packages
    need check pkg-config --exists check
    need binutils nm --version
}

need_test_packages() {
    need python3 python3 --version
    need git git --version
    need pre-commit pre-commit --version
    need neovim nvim --version
    need python3-jsonschema has_python_module jsonschema
    need ocl-icd-opencl-dev pkg-config --exists OpenCL
    need pocl-opencl-icd test -f /etc/OpenCL/vendors/pocl.icd
    need git git --version
    need dpkg-dev has_deb_tools
    need file file --version
}

# One version of the formatter and the linter, since each version has its own opinions.
LINT_LLVM_VERSION=19

need_lint_packages() {
    need git git --version
    need "clang-format-$LINT_LLVM_VERSION" "clang-format-$LINT_LLVM_VERSION" --version
    need "clang-tidy-$LINT_LLVM_VERSION" "clang-tidy-$LINT_LLVM_VERSION" --version
    need shellcheck shellcheck --version
    need flake8 flake8 --version
    need mypy mypy --version
}

# In order of preference, as in cmake/FindLibClang.cmake.
LIBCLANG_VERSIONS=(19 24 23 22 21 20 18)

missing_packages=()

need() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 || missing_packages+=("$package")
}

has_build_tool() { ninja --version || make --version; }

# Only Debian and its relatives can make the package.
has_deb_tools() { ! command -v dpkg || command -v dpkg-shlibdeps; }

has_python_module() { python3 -c "import $1" || /usr/bin/python3 -c "import $1"; }

has_libclang() {
    local version prefix prefixes=("${LibClang_ROOT:-/usr}" /usr/local)
    for version in "${LIBCLANG_VERSIONS[@]}"; do
        prefixes+=("/usr/lib/llvm-$version" "/usr/lib/llvm$version" "/usr/lib64/llvm$version" "/usr/lib/llvm/$version")
    done
    for prefix in "${prefixes[@]}"; do
        # The header does not state Clang's version, but this name came with 18.
        grep -q CXCursor_OMPScopeDirective "$prefix/include/clang-c/Index.h" && return
    done
    return 1
}

# Debian 12's plain libclang-dev is too old, and each release offers other versions.
available_libclang_package() {
    local version
    for version in "${LIBCLANG_VERSIONS[@]}"; do
        if [[ $(LC_ALL=C apt-cache policy "libclang-$version-dev") =~ Candidate:\ [0-9] ]]; then
            echo "libclang-$version-dev"
            return
        fi
    done
    return 1
}

as_root() {
    if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi
}

fail_for_packages() {
    echo "error: $1" >&2
    echo "Missing, by their Debian names: ${missing_packages[*]/#libclang-dev/libclang-19-dev (any from 18 on)}" >&2
    exit 2
}

# Installs what the `need` calls found missing. It prints to standard error only.
install_missing_packages() {
    ((${#missing_packages[@]})) || return 0
    command -v apt-get >/dev/null || fail_for_packages "this system has no apt-get; install these and run again"
    [[ $(id -u) == 0 ]] || command -v sudo >/dev/null ||
        fail_for_packages "installing packages needs root, and there is no sudo"

    echo "Some packages are missing; updating the package lists" >&2
    # One unreachable source fails the update, although the others may have all that is needed.
    as_root apt-get update -qq >&2 || echo "warning: not every package list could be updated" >&2
    local package packages=()
    for package in "${missing_packages[@]}"; do
        if [[ $package == libclang-dev ]]; then
            package=$(available_libclang_package) || fail_for_packages "apt offers no libclang of version 18 or later"
        fi
        packages+=("$package")
    done
    echo "Installing: ${packages[*]}" >&2
    # Without its recommended packages, gcc would lack the C library's headers.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        libc6-dev "${packages[@]}" </dev/null >&2 || fail_for_packages "apt-get could not install the packages"
    missing_packages=()
}
