gpulint_component(cache gpulint_base)
