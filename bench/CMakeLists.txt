# Each NAME.c is a program, built by the target bench_NAME. The target bench builds all that the
# scripts here run.
add_custom_target(bench DEPENDS evocade evocade_library)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE evocade_engine)
  add_dependencies(bench bench_${name})
endforeach()

set(cartpole ${PROJECT_SOURCE_DIR}/examples/cartpole/cartpole.c)
target_sources(bench_library PRIVATE ${cartpole} $<TARGET_OBJECTS:evocade_api>)

# Games as users bring them.
add_library(bench_cartpole MODULE ${cartpole})
add_library(bench_wide MODULE games/wide.c)
add_executable(bench_command games/command.c ${cartpole})
add_executable(bench_sleeper ${PROJECT_SOURCE_DIR}/tests/e2e/user_code/simulator.c)
target_compile_definitions(bench_sleeper PRIVATE _POSIX_C_SOURCE=200809L)
foreach(game bench_cartpole bench_wide bench_command bench_sleeper)
  target_include_directories(${game} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${game} PRIVATE m)
  set_target_properties(${game} PROPERTIES PREFIX "")
  add_dependencies(bench ${game})
endforeach()
