pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
gpulint_component(model gpulint_base PkgConfig::YAML)

file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/models/*.yaml)
gpulint_embed(gpulint_model bundled_models ${PROJECT_SOURCE_DIR}/rules/models ${models})

include(GNUInstallDirs)
install(FILES ${PROJECT_SOURCE_DIR}/include/gpulint/annotations.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gpulint)
