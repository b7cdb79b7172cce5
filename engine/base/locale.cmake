# Links Boost.Locale statically, so that the executable can be copied to a machine without Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS locale)
target_link_libraries(hayago_engine PRIVATE Boost::locale)

# Distributions build it with ICU, but its CMake package does not say so.
find_library(HAYAGO_ICU_LIBRARY NAMES libicuuc.a icuuc)
if(HAYAGO_ICU_LIBRARY)
  add_library(hayago_icu_without_data STATIC ${CMAKE_CURRENT_LIST_DIR}/icu_without_data.cpp)
  target_link_libraries(Boost::locale INTERFACE ${HAYAGO_ICU_LIBRARY} hayago_icu_without_data ${CMAKE_DL_LIBS})
endif()
