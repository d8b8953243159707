gpulint_component(confirm_launch gpulint_confirm_traces ${CMAKE_DL_LIBS})
