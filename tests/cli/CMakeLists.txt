# Each test_NAME.py runs the built program as a user would.
find_program(GPULINT_PYTHON python3 REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(test IN LISTS tests)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${test})
  add_test(NAME cli.${name} COMMAND ${GPULINT_PYTHON} -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT GPULINT=$<TARGET_FILE:gpulint>)
endforeach()
