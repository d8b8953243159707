gpulint_component(confirm gpulint_report ${CMAKE_DL_LIBS})
gpulint_embed(gpulint_confirm embedded_page_style ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/page.css)
