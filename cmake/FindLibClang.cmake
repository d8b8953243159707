# Finds libclang 18 or later, and defines the target LibClang::LibClang.
#
# -DLibClang_ROOT=PREFIX picks one, such as /usr/lib/llvm-22 or a conda environment. Otherwise 19, the version
# that is tested most, is preferred, then the newest.
set(prefixes "")
foreach(major 19 24 23 22 21 20 18)
  list(APPEND prefixes /usr/lib/llvm-${major} /usr/lib/llvm${major} /usr/lib64/llvm${major} /usr/lib/llvm/${major})
endforeach()

find_path(LibClang_INCLUDE_DIR clang-c/Index.h HINTS ${prefixes} PATH_SUFFIXES include)
if(LibClang_INCLUDE_DIR)
  # The library must be the one beside the header.
  cmake_path(GET LibClang_INCLUDE_DIR PARENT_PATH prefix)
  find_library(LibClang_LIBRARY clang HINTS ${prefix}/lib ${prefix}/lib64 NO_PACKAGE_ROOT_PATH NO_CMAKE_PATH)
  # The header does not state Clang's version, but this option came with 18.
  file(STRINGS ${LibClang_INCLUDE_DIR}/clang-c/Index.h LibClang_IS_RECENT REGEX "CXCursor_OMPScopeDirective")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  LibClang
  REQUIRED_VARS LibClang_LIBRARY LibClang_INCLUDE_DIR LibClang_IS_RECENT
  REASON_FAILURE_MESSAGE "gpulint needs libclang 18 or later: install libclang-19-dev, or set LibClang_ROOT.")

if(LibClang_FOUND AND NOT TARGET LibClang::LibClang)
  add_library(LibClang::LibClang UNKNOWN IMPORTED GLOBAL)
  set_target_properties(LibClang::LibClang PROPERTIES IMPORTED_LOCATION ${LibClang_LIBRARY}
                                                      INTERFACE_INCLUDE_DIRECTORIES ${LibClang_INCLUDE_DIR})
endif()
