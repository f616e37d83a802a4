# evocade_base: the include paths and libraries that all of our code is built with.
option(EVOCADE_FETCH_CJSON "Download cJSON and build it in, where it is not installed" OFF)

find_package(MPI 3.0 REQUIRED COMPONENTS C)
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C) # the first with H5F_LIBVER_V110
find_package(Threads REQUIRED)
if(CMAKE_C_COMPILER MATCHES "smpicc$")
  include(${CMAKE_CURRENT_LIST_DIR}/simgrid.cmake)
endif()

if(EVOCADE_FETCH_CJSON)
  include(FetchContent)
  # A folder that does not exist keeps cJSON's own build, and what it installs, out of ours.
  FetchContent_Declare(cjson SOURCE_SUBDIR none
    GIT_REPOSITORY https://github.com/DaveGamble/cJSON.git
    GIT_TAG acc76239bee01d8e9c858ae2cab296704e52d916) # 1.7.18
  FetchContent_MakeAvailable(cjson)
  set(CJSON_INCLUDE_DIR ${PROJECT_BINARY_DIR}/fetched)
  set(CJSON_LIBRARY evocade_cjson)
  configure_file(${cjson_SOURCE_DIR}/cJSON.h ${CJSON_INCLUDE_DIR}/cjson/cJSON.h COPYONLY)
  add_library(evocade_cjson STATIC ${cjson_SOURCE_DIR}/cJSON.c)
else()
  find_path(CJSON_INCLUDE_DIR cjson/cJSON.h)
  find_library(CJSON_LIBRARY cjson)
  if(CJSON_INCLUDE_DIR AND CJSON_LIBRARY)
    file(STRINGS ${CJSON_INCLUDE_DIR}/cjson/cJSON.h cjson_version REGEX "define CJSON_VERSION_")
    string(REGEX MATCHALL "[0-9]+" cjson_version "${cjson_version}")
    string(REPLACE ";" "." cjson_version "${cjson_version}")
  endif()
  if(NOT cjson_version VERSION_GREATER_EQUAL 1.7.13)
    message(FATAL_ERROR "cJSON 1.7.13 or later was not found. Install it, name its folder in "
                        "CMAKE_PREFIX_PATH, or configure with -DEVOCADE_FETCH_CJSON=ON.")
  endif()
endif()

add_library(evocade_base INTERFACE)
target_include_directories(evocade_base INTERFACE include src ${PROJECT_BINARY_DIR}/generated)
target_include_directories(evocade_base SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS} ${CJSON_INCLUDE_DIR})
target_compile_definitions(evocade_base INTERFACE _GNU_SOURCE EVO_ENGINE)
target_link_libraries(evocade_base INTERFACE MPI::MPI_C ${HDF5_C_LIBRARIES} ${CJSON_LIBRARY}
                                             Threads::Threads ${CMAKE_DL_LIBS} m)
