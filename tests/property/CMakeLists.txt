add_test(NAME property
         COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_property.py ${PROJECT_BINARY_DIR}/gpulint
                 --count 300 --cc ${CMAKE_C_COMPILER})
add_test(NAME property.ownership
         COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_ownership.py ${PROJECT_BINARY_DIR}/gpulint
                 --count 200 --cc ${CMAKE_C_COMPILER})
add_test(NAME property.fixes
         COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_fixes.py ${PROJECT_BINARY_DIR}/gpulint
                 --count 100 --cc ${CMAKE_C_COMPILER})
add_test(NAME property.order
         COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_order.py ${PROJECT_BINARY_DIR}/gpulint)
add_test(NAME property.edits
         COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_edits.py ${PROJECT_BINARY_DIR}/gpulint)
add_test(NAME property.streams
         COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_streams.py ${PROJECT_BINARY_DIR}/gpulint)

# The test compiles the allocator itself. This target is what lets the linters and the warnings see it.
add_library(property_allocator OBJECT allocator.c)
