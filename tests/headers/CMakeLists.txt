add_executable(check_headers check_headers.c)
set_target_properties(check_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(check_headers PRIVATE gpulint_frontend)

add_test(NAME headers.parse COMMAND check_headers parse)
add_test(NAME headers.agree_with_toolkit COMMAND check_headers agree)
set_tests_properties(headers.agree_with_toolkit PROPERTIES SKIP_RETURN_CODE 77)
