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
