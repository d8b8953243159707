pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
gpulint_component(base PkgConfig::XXHASH)
