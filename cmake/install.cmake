# `cmake --install`, and `cpack` for a .deb. An installed tree may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data ${CMAKE_INSTALL_DATADIR}/evocade)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/evocade)

# On a cluster, MPI and HDF5 lie in a module's folders.
set_target_properties(evocade evocade_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS evocade)
install(TARGETS evocade_library EXPORT evocade INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/evocade TYPE INCLUDE)
install(DIRECTORY configs examples jobs DESTINATION ${data} USE_SOURCE_PERMISSIONS
        REGEX "/(runs|__pycache__)$" EXCLUDE)
install(DIRECTORY docs/ TYPE DOC REGEX "\\.(py|sh)$|__pycache__" EXCLUDE)
install(FILES LICENSE TYPE DOC)

install(FILES ${PROJECT_BINARY_DIR}/mpirun.txt DESTINATION ${data}/jobs)
# The job scripts find the installed program by this link.
file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_DATADIR}/evocade/jobs
     ${CMAKE_INSTALL_FULL_BINDIR}/evocade)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/installed)
file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/installed/evocade SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/installed/evocade DESTINATION ${data}/jobs)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT installed/evocade.1 COMMAND evocade manual > installed/evocade.1
                     DEPENDS evocade)
  add_custom_target(evocade_manual ALL DEPENDS installed/evocade.1)
  install(FILES ${PROJECT_BINARY_DIR}/installed/evocade.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(EXPORT evocade NAMESPACE evocade:: FILE evocade-targets.cmake DESTINATION ${package})
write_basic_package_version_file(installed/evocade-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/evocade-config.cmake ${PROJECT_BINARY_DIR}/installed/evocade-config-version.cmake
        DESTINATION ${package})

file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/evocade.pc.in installed/evocade.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/installed/evocade.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Evocade project")
set(CPACK_PACKAGE_DESCRIPTION "Trains agents on one machine or over MPI, with the same result on any
number of ranks. Includes the program, the C library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig after installing
include(CPack)
