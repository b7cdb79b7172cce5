find_package(nlohmann_json REQUIRED)

add_library(hayago_review STATIC annotation.cpp command.cpp files.cpp json.cpp review.cpp reviewer.cpp)
hayago_embed_text(hayago_review kReviewStyle review.css)
hayago_embed_text(hayago_review kReviewScript review.js)
target_compile_definitions(hayago_review PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago_review PUBLIC hayago_match PRIVATE hayago_viewer nlohmann_json::nlohmann_json)
target_compile_options(hayago_review PRIVATE ${HAYAGO_COLD_CODE})
