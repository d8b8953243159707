find_package(LibClang REQUIRED)

gpulint_component(frontend gpulint_base gpulint_ir LibClang::LibClang ${CMAKE_DL_LIBS})
file(GLOB_RECURSE lowering CONFIGURE_DEPENDS lower/*.c)
target_sources(gpulint_frontend PRIVATE ${lowering})

file(GLOB_RECURSE headers CONFIGURE_DEPENDS headers/*.h)
gpulint_embed(gpulint_frontend bundled_headers ${CMAKE_CURRENT_SOURCE_DIR}/headers ${headers})
