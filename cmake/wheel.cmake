# What `pip install` adds to python/evocade. A wheel holds no links, so the library has one name.
set_property(TARGET evocade_library PROPERTY VERSION)
set_property(TARGET evocade_library PROPERTY SOVERSION)
set_target_properties(evocade_library PROPERTIES SUFFIX .so)
set_target_properties(evocade_program evocade_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS evocade_program evocade_library DESTINATION evocade)
install(FILES python/evocade_program.py DESTINATION .)

set(data ${SKBUILD_DATA_DIR}/share/evocade)
install(DIRECTORY configs examples jobs DESTINATION ${data} USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_BINARY_DIR}/mpirun.txt DESTINATION ${data}/jobs)
# The job scripts find the installed program by this file.
file(WRITE ${PROJECT_BINARY_DIR}/installed/evocade
     "#!/bin/sh\nexec \"$(dirname \"$0\")/../../../bin/evocade\" \"$@\"\n")
install(PROGRAMS ${PROJECT_BINARY_DIR}/installed/evocade DESTINATION ${data}/jobs)
