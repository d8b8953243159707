pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
# The C++ library is for its demangler.
gpulint_component(confirm_traces gpulint_report PkgConfig::ELFUTILS stdc++)
