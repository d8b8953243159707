# Each folder of the analyzer is one static library, and links only the folders that it may include.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

add_library(gpulint_common INTERFACE)
target_include_directories(gpulint_common INTERFACE ${PROJECT_SOURCE_DIR}/analyzer ${PROJECT_SOURCE_DIR})
target_compile_definitions(gpulint_common INTERFACE _GNU_SOURCE GPULINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpulint_common INTERFACE PkgConfig::GLIB)
if(GPULINT_FUZZ)
  target_compile_options(gpulint_common INTERFACE -fsanitize=fuzzer-no-link)
endif()
if(GPULINT_SANITIZE OR GPULINT_FUZZ)
  target_compile_options(gpulint_common INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all
                                                  -fno-omit-frame-pointer)
  target_link_options(gpulint_common INTERFACE -fsanitize=address,undefined)
endif()

# gpulint_component(NAME [LIBRARY...]) builds the C files of the current folder as gpulint_NAME.
function(gpulint_component name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(gpulint_${name} STATIC ${sources})
  target_link_libraries(gpulint_${name} PUBLIC gpulint_common ${ARGN})
endfunction()

# gpulint_embed(TARGET FUNCTION BASE FILE...) builds files into a target. It defines
# `const EmbeddedFile *FUNCTION(void)` (base/embedded.h), whose names are relative to BASE.
function(gpulint_embed target function base)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DBASE=${base} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
