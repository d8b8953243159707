include(GNUInstallDirs)
gpulint_component(server gpulint_project gpulint_rules)

# Findings link to the rules' pages: the installed ones, or these copies beside the built program.
file(RELATIVE_PATH pages ${CMAKE_INSTALL_PREFIX}/bin ${CMAKE_INSTALL_FULL_DOCDIR}/rules)
target_compile_definitions(gpulint_server PRIVATE GPULINT_PAGES_FROM_PROGRAM="${pages}")
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/rules/*.md)
foreach(page IN LISTS pages)
  configure_file(${PROJECT_SOURCE_DIR}/${page} ${PROJECT_BINARY_DIR}/${page} COPYONLY)
endforeach()
