# Each FOLDER/test_NAME.c is one Check program, linked with the component of that name.
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(gpulint_test_main STATIC main.c)
target_include_directories(gpulint_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gpulint_test_main PUBLIC gpulint_common PkgConfig::CHECK)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(test IN LISTS tests)
  string(REGEX MATCH "^(.*)/test_(.*)\\.c$" _ ${test})
  set(component ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_1}_${CMAKE_MATCH_2})
  file(GLOB support CONFIGURE_DEPENDS ${component}/support*.c)
  add_executable(test_${name} ${test} ${support})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${name} PRIVATE gpulint_test_main gpulint_${component})
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()
