gpulint_component(confirm_output gpulint_confirm_judge)
gpulint_embed(gpulint_confirm_output embedded_page_style ${CMAKE_CURRENT_SOURCE_DIR}
              ${CMAKE_CURRENT_SOURCE_DIR}/page.css)
