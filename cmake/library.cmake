# libevocade: the engine behind include/evocade/. All else in it is hidden.
file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS src/api/*.c)
add_library(evocade_api OBJECT ${api_sources})
target_link_libraries(evocade_api PUBLIC evocade_engine)
evocade_warnings(evocade_api)

add_library(evocade_library SHARED $<TARGET_OBJECTS:evocade_api>)
add_library(evocade::evocade ALIAS evocade_library)
target_link_libraries(evocade_library PRIVATE evocade_engine)
target_include_directories(evocade_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(evocade_library PROPERTIES OUTPUT_NAME evocade EXPORT_NAME evocade
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# It leaves handlers for the process's exit, so it must stay loaded.
target_link_options(evocade_library PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
