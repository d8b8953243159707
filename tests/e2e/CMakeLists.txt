# Tests in Python: the built program as a user runs it, the scripts and the docs.

# The first python3 on the path may not be the one that the system's packages are installed for.
find_program(GPULINT_PYTHON python3 REQUIRED)
set(python ${GPULINT_PYTHON})
execute_process(COMMAND ${python} -c "import jsonschema" RESULT_VARIABLE lacks_jsonschema ERROR_QUIET)
if(lacks_jsonschema AND EXISTS /usr/bin/python3)
  set(python /usr/bin/python3)
endif()

set(GPULINT_TEST_PYTHON ${python} PARENT_SCOPE)

find_path(GPULINT_TEST_TOOLKIT include/cuda_runtime_api.h HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda /opt/cuda)

function(gpulint_python_test name script)
  add_test(NAME ${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT GPULINT=${PROJECT_BINARY_DIR}/gpulint)
endfunction()

# Without a toolkit, CTest lists the test as skipped.
function(gpulint_toolkit_test name script)
  if(GPULINT_TEST_TOOLKIT)
    gpulint_python_test(${name} ${script} ${ARGN})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GPULINT_TEST_TOOLKIT=${GPULINT_TEST_TOOLKIT})
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: no CUDA toolkit was found")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  endif()
endfunction()

gpulint_python_test(e2e.fixture_format test_fixture_format.py)
gpulint_python_test(e2e.includes test_includes.py)
gpulint_python_test(e2e.packages test_packages.py)
# It fails unless the findings are the leaks that it generated. No time is judged.
gpulint_python_test(e2e.bench ../../scripts/bench --scale 400 5000 --runs 1 --gpulint ${PROJECT_BINARY_DIR}/gpulint)
gpulint_python_test(e2e.pages test_pages.py)
gpulint_python_test(e2e.samples test_samples.py Findings)
gpulint_python_test(e2e.hidden_headers test_hidden_headers.py ${PROJECT_BINARY_DIR}/gpulint)
gpulint_python_test(e2e.sarif test_sarif.py)
gpulint_python_test(e2e.trainers test_trainers.py)
gpulint_toolkit_test(e2e.samples_compile test_samples.py Compilation)

set(fixtures ${PROJECT_SOURCE_DIR}/tests/fixtures)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${fixtures} ${fixtures}/*)
foreach(folder IN LISTS folders)
  if(IS_DIRECTORY ${fixtures}/${folder})
    gpulint_python_test(fixtures.${folder} run_fixtures.py ${PROJECT_BINARY_DIR}/gpulint ${fixtures}/${folder})
  endif()
endforeach()
if(core IN_LIST folders)
  gpulint_toolkit_test(fixtures.core_with_toolkit run_fixtures.py ${PROJECT_BINARY_DIR}/gpulint ${fixtures}/core
                       --cuda-path ${GPULINT_TEST_TOOLKIT})
endif()
