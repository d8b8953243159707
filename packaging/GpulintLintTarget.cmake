# gpulint_add_lint_target(NAME [ALL] [TARGETS target...] [OPTIONS option...])
#
# Adds a target that analyses the C, C++ and CUDA sources of TARGETS together, with the build's own flags. The
# default is every target defined so far in this folder and below. ALL makes it part of the default build.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Fetched dependencies live in the build folder, and are not the project's to lint.
function(_gpulint_targets_below folder result)
  get_directory_property(found DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${child}" is_fetched)
    if(child STREQUAL "${gpulint_SOURCE_DIR}" OR (is_fetched AND NOT CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR))
      continue()
    endif()
    _gpulint_targets_below("${child}" more)
    list(APPEND found ${more})
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Leaves out sources that the build generates, and those that a generator expression names.
function(_gpulint_sources_of target result)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.(c|C|cc|cpp|cxx|c\\+\\+|cu|hip)$")
  set(found "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
    if(EXISTS "${source}")
      list(APPEND found "${source}")
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(gpulint_add_lint_target name)
  cmake_parse_arguments(PARSE_ARGV 1 given ALL "" "TARGETS;OPTIONS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gpulint_add_lint_target: unknown arguments: ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "gpulint_add_lint_target: ${CMAKE_GENERATOR} writes no compile_commands.json")
  endif()
  if(NOT given_TARGETS)
    _gpulint_targets_below("${CMAKE_CURRENT_SOURCE_DIR}" given_TARGETS)
  endif()

  set(sources "")
  foreach(target IN LISTS given_TARGETS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "gpulint_add_lint_target: there is no target ${target}")
    endif()
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
      _gpulint_sources_of(${target} more)
      list(APPEND sources ${more})
    endif()
  endforeach()
  if(NOT sources)
    message(FATAL_ERROR "gpulint_add_lint_target: no C, C++ or CUDA source; call it after the targets are defined")
  endif()
  list(REMOVE_DUPLICATES sources)

  set(all "")
  if(given_ALL)
    set(all ALL)
  endif()
  # The working folder decides which .gpulint.yaml is read.
  add_custom_target(
    ${name} ${all}
    COMMAND gpulint::gpulint -p "${CMAKE_BINARY_DIR}" ${sources} ${given_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Running gpulint"
    USES_TERMINAL VERBATIM)
endfunction()

cmake_policy(POP)
