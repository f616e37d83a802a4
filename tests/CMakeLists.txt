find_library(CRITERION_LIBRARY criterion REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.c)
file(GLOB_RECURSE lane_sources CONFIGURE_DEPENDS unit/*_lanes.c)
list(REMOVE_ITEM sources ${lane_sources})

add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE unit)
target_link_libraries(unit_tests PRIVATE evocade_api evocade_engine ${CRITERION_LIBRARY})
evocade_add_lanes(unit_tests ${lane_sources})

add_executable(golden golden/golden.c)
target_link_libraries(golden PRIVATE evocade_engine)

add_subdirectory(cluster)

add_executable(hdf5_host e2e/user_code/hdf5_host.c)
target_link_libraries(hdf5_host PRIVATE evocade_library evocade_base)
set_target_properties(hdf5_host PROPERTIES ENABLE_EXPORTS ON)
