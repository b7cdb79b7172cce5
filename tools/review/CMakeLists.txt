add_library(hayago_review STATIC annotation.cpp command.cpp files.cpp index.cpp json.cpp reasons.cpp
  review.cpp reviewer.cpp)
hayago_embed_text(hayago_review kReviewStyle review.css)
hayago_embed_text(hayago_review kReviewScript words.js practice.js review.js)
hayago_embed_text(hayago_review kIndexScript words.js index.js)
target_compile_definitions(hayago_review PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago_review PUBLIC hayago_command_line PRIVATE hayago_viewer hayago_json)
target_compile_options(hayago_review PRIVATE ${HAYAGO_COLD_CODE})
