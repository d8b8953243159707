file(GLOB layers CONFIGURE_DEPENDS */*.c)
gpulint_component(engine gpulint_base gpulint_cache gpulint_ir gpulint_model)
target_sources(gpulint_engine PRIVATE ${layers})
