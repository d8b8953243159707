# What `cmake --install` and CPack lay down, besides the runtime, which has its own rules.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# libclang may be outside the system's library folders, as it is in a conda environment.
# The program is linked with its final RUNPATH. To leave room for rewriting it at install time, CMake would pad
# it with an empty entry, which the loader reads as the working folder.
set_target_properties(gpulint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
# The link path leaves out folders inside the project, where a local environment may keep libclang.
find_package(LibClang REQUIRED QUIET)
cmake_path(GET LibClang_LIBRARY PARENT_PATH libclang_folder)
if(NOT libclang_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  set_property(TARGET gpulint APPEND PROPERTY INSTALL_RPATH ${libclang_folder})
endif()

# `confirm` preloads these, so the program is not whole without them.
add_dependencies(gpulint gpulint_tracker)
if(TARGET gpulint_simulator)
  add_dependencies(gpulint gpulint_simulator)
endif()

# The program looks for the runtime in ../lib/gpulint, so neither folder can be moved alone.
install(TARGETS gpulint DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/rules DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN *.md PATTERN *.yaml)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT gpulint.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:gpulint> -DVERSION=${PROJECT_VERSION} -DOUTPUT=gpulint.1
            -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake
    DEPENDS gpulint ManPage.cmake gpulint.1.in
    VERBATIM)
  add_custom_target(gpulint_man_page ALL DEPENDS gpulint.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpulint.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

configure_package_config_file(gpulintConfig.cmake.in gpulintConfig.cmake INSTALL_DESTINATION lib/cmake/gpulint
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(gpulintConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpulintConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/gpulintConfigVersion.cmake
              GpulintLintTarget.cmake DESTINATION lib/cmake/gpulint)

# The same names for a project that has gpulint as a subfolder, or from FetchContent.
add_executable(gpulint::gpulint ALIAS gpulint)
add_library(gpulint_headers INTERFACE)
add_library(gpulint::headers ALIAS gpulint_headers)
target_include_directories(gpulint_headers INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime/include)
include(GpulintLintTarget.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(Deb.cmake)
endif()
