file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(evocade ${program_sources})
target_link_libraries(evocade PRIVATE evocade_engine)
evocade_warnings(evocade)
