# `cpack --config build/CPackConfig.cmake` makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gpulint authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static analyzer for the lifetimes of GPU buffers")
set(CPACK_PACKAGE_DESCRIPTION
    "gpulint finds device buffers in C, C++ and CUDA that are never freed, moved\n"
    "without being reassigned, or escape their scope. It can confirm them at run\n"
    "time, and fixes the plain ones.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# No library leads to these, which have the headers that every parse needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, g++")
if(LibClang_LIBRARY MATCHES "^/usr/lib/llvm-([0-9]+)/")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
endif()
# Git tells which files of a folder are tracked.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
include(CPack)
