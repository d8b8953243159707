gpulint_component(ir gpulint_base)
