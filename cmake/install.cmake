include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/priorfit)
set(libraries priorfit_predict priorfit_train priorfit_io priorfit_c)

# Installed files find each other by relative path, and dependencies where they were at build time.
set_target_properties(${libraries} priorfit_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN;$ORIGIN/../${CMAKE_INSTALL_LIBDIR}"
  INSTALL_RPATH_USE_LINK_PATH ON)

# A program built with an older compiler must link the C++ runtime that these libraries need.
find_library(cxx_runtime stdc++ REQUIRED)
target_link_libraries(priorfit_predict INTERFACE $<INSTALL_INTERFACE:${cxx_runtime}>)

install(TARGETS ${libraries} priorfit EXPORT priorfit_targets)
install(TARGETS priorfit_cli)
install(DIRECTORY include/priorfit TYPE INCLUDE)
install(EXPORT priorfit_targets NAMESPACE priorfit:: FILE priorfitConfig.cmake
  DESTINATION ${package_dir})
write_basic_package_version_file(priorfitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/priorfitConfigVersion.cmake DESTINATION ${package_dir})
