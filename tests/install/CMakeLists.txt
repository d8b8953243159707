add_test(NAME install COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_install.py -v)
set(environment GPULINT_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND}
                "CMAKE_GENERATOR=${CMAKE_GENERATOR}" CC=${CMAKE_C_COMPILER})
if(TARGET gpulint_simulator)
  find_package(CUDAToolkit QUIET)
  list(APPEND environment CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)
endif()
set_tests_properties(install PROPERTIES ENVIRONMENT "${environment}")
