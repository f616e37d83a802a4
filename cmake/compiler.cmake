# Refuses a compiler that is too old for the lane code, whose errors would not name the cause.
set(oldest_GNU 9) # the first with __builtin_convertvector
set(oldest_Clang 8)
set(oldest_AppleClang 11)

set(oldest ${oldest_${CMAKE_C_COMPILER_ID}})
if(oldest AND CMAKE_C_COMPILER_VERSION VERSION_LESS oldest)
  message(FATAL_ERROR
    "${CMAKE_C_COMPILER} is version ${CMAKE_C_COMPILER_VERSION}, and Evocade needs ${oldest} or "
    "later. Load a newer compiler (`module load gcc`, or gcc-toolset on Rocky and RHEL 8), delete "
    "${PROJECT_BINARY_DIR}, and build again with CC set to that compiler.")
endif()

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Or the speed of its short loops depends on where they happen to lie.
  set_source_files_properties(src/worker/players/layers/layers.c PROPERTIES COMPILE_OPTIONS
                                                                            -falign-loops=32)
endif()

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 10)
  add_compile_options(-fno-strict-aliasing) # in place of MAY_ALIAS in lanes.h
  add_compile_options(-Wno-missing-field-initializers) # it warns of `.array[0].field = x`
endif()
