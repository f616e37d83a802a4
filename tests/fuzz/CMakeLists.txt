# A project of its own, because it needs Clang and an instrumented engine. See run.sh.
cmake_minimum_required(VERSION 3.18)
project(evocade_fuzz LANGUAGES C)

set(EVOCADE_SANITIZE address,undefined,fuzzer-no-link CACHE STRING "")
add_subdirectory(../.. evocade EXCLUDE_FROM_ALL)

add_compile_options(-fsanitize=${EVOCADE_SANITIZE} -fno-sanitize-recover=all -Wall -Wextra)
add_link_options(-fsanitize=${EVOCADE_SANITIZE})
link_libraries(evocade_engine)

add_executable(make_seeds make_seeds.c)
foreach(target settings wire champion)
  add_executable(fuzz_${target} ${target}.c)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
