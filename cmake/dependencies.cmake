# evocade_base: the include paths and libraries that all of our code is built with.
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)

add_library(evocade_base INTERFACE)
target_include_directories(evocade_base INTERFACE include src ${PROJECT_BINARY_DIR}/generated)
target_include_directories(evocade_base SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS} ${CJSON_INCLUDE_DIR})
target_compile_definitions(evocade_base INTERFACE _GNU_SOURCE)
target_link_libraries(evocade_base INTERFACE MPI::MPI_C ${HDF5_C_LIBRARIES} ${CJSON_LIBRARY}
                                             Threads::Threads ${CMAKE_DL_LIBS} m)

set(build_id_header ${PROJECT_BINARY_DIR}/generated/build_id.h)
file(GLOB_RECURSE hashed_sources CONFIGURE_DEPENDS src/*.[ch] include/*.h)
add_custom_command(
  OUTPUT ${build_id_header}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_id_header}
          -P ${CMAKE_CURRENT_LIST_DIR}/build_id.cmake
  DEPENDS ${hashed_sources} VERBATIM)
add_custom_target(evocade_build_id DEPENDS ${build_id_header})
add_dependencies(evocade_base evocade_build_id)
