# hayago_embed_text(<target> <constant> <file>...) defines hayago::<constant> as the files' text, joined.
function(hayago_embed_text target constant)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} contents)
    string(APPEND text "${contents}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${constant}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY
    CONTENT "namespace hayago {\nextern const char @constant@[] = R\"embedded(@text@)embedded\";\n}\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

add_library(hayago_viewer STATIC page.cpp)
hayago_embed_text(hayago_viewer kViewerStyle viewer.css)
hayago_embed_text(hayago_viewer kViewerScript elements.js board.js graph.js viewer.js)
target_link_libraries(hayago_viewer PUBLIC hayago_engine)
target_compile_options(hayago_viewer PRIVATE ${HAYAGO_COLD_CODE})
