# Installs the library, its headers and the command as a package for find_package(onegin).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/onegin)
install(TARGETS onegin EXPORT onegin-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/onegin TYPE INCLUDE)
install(EXPORT onegin-targets NAMESPACE onegin:: DESTINATION ${package_folder})
write_basic_package_version_file(onegin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/onegin-config.cmake cmake/FindSndFile.cmake
  ${PROJECT_BINARY_DIR}/onegin-config-version.cmake DESTINATION ${package_folder})
if(TARGET onegin_cli)
  install(TARGETS onegin_cli)
  set(completion ${PROJECT_SOURCE_DIR}/cli/completion)
  set(share ${CMAKE_INSTALL_DATADIR})
  install(FILES ${completion}/onegin.bash DESTINATION ${share}/bash-completion/completions)
  install(FILES ${completion}/_onegin DESTINATION ${share}/zsh/vendor-completions)
  install(FILES ${completion}/onegin.fish DESTINATION ${share}/fish/vendor_completions.d)
endif()
