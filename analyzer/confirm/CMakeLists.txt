# Each folder links only those before it that it includes; see confirm.h.
foreach(folder traces launch judge output)
  add_subdirectory(${folder})
endforeach()
add_library(gpulint_confirm INTERFACE)
target_link_libraries(gpulint_confirm INTERFACE gpulint_confirm_launch gpulint_confirm_output)
