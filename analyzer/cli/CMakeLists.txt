file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gpulint ${sources})
target_link_libraries(gpulint PRIVATE gpulint_project gpulint_model gpulint_confirm gpulint_fix gpulint_policy
                                      gpulint_report gpulint_rules gpulint_server)
