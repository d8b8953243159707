# shellcheck shell=bash
# Configures, builds and tests a build folder. The other scripts source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)
if command -v nproc >/dev/null; then jobs=$(nproc); fi # which respects a container's limit

# configure FOLDER [CMAKE OPTION...]
configure() {
    local folder=$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
    cmake -S "$root" -B "$folder" "${generator[@]}" "$@"
}

# build_and_test FOLDER [CTEST OPTION...]
build_and_test() {
    local folder=$1
    shift
    cmake --build "$folder" --parallel "$jobs"
    ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure --no-tests=error "$@"
}
