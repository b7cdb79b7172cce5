# What `cmake --install` installs, and the packages that CPack makes of it.
include(GNUInstallDirs)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/hayago)

install(TARGETS hayago)
install(FILES ${PROJECT_BINARY_DIR}/hayago.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES tools/package/completion.bash
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions RENAME hayago)
install(FILES README.md LICENSE tools/package/copyright DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME hayago)
set(CPACK_PACKAGE_FILE_NAME hayago-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Hayago developers <hayago@example.org>" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Go engine built on GPU playouts")
set(CPACK_PACKAGE_DESCRIPTION "Hayago plays and analyses Go through GTP, in clients such as Sabaki and GoGui,
and runs tournaments between engines. It uses an NVIDIA card if a driver is
installed, and the CPU otherwise.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION misc)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
