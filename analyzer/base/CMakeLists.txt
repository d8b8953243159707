pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_package(Threads REQUIRED)
gpulint_component(base PkgConfig::XXHASH ${CMAKE_THREAD_LIBS_INIT})
