# The target `fuzzers`, which needs Clang's libFuzzer. run.sh builds it with an instrumented engine.
add_compile_options(-Wall -Wextra)
link_libraries(evocade_engine)

add_executable(make_seeds make_seeds.c)
add_custom_target(fuzzers DEPENDS make_seeds)
foreach(target settings wire champion)
  add_executable(fuzz_${target} ${target}.c)
  target_compile_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${target})
endforeach()
