pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
gpulint_component(report gpulint_base PkgConfig::CJSON PkgConfig::ZLIB)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.md)
gpulint_embed(gpulint_report embedded_rule_pages ${PROJECT_SOURCE_DIR}/rules ${pages})
