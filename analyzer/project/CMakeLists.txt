find_package(Threads REQUIRED)
pkg_check_modules(PROJECT_CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
gpulint_component(project gpulint_cache gpulint_frontend PkgConfig::PROJECT_CJSON Threads::Threads)
