# Each test_NAME.py talks to `gpulint server`, by itself or through an editor.
find_program(GPULINT_PYTHON python3 REQUIRED)
set(helpers ${CMAKE_CURRENT_SOURCE_DIR}/../cli:${CMAKE_CURRENT_SOURCE_DIR}/../property)
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(test IN LISTS tests)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${test})
  add_test(NAME server.${name} COMMAND ${GPULINT_PYTHON} -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(server.${name} PROPERTIES ENVIRONMENT "GPULINT=$<TARGET_FILE:gpulint>;PYTHONPATH=${helpers}")
endforeach()
