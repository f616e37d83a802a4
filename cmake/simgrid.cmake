# For builds with smpicc, whose ranks SimGrid simulates inside one process.

# Its free() expects its malloc(), and ours also comes from posix_memalign.
add_compile_definitions(SMPI_NO_OVERRIDE_MALLOC)
# It loads the program as a library, and looks main up by name.
set_source_files_properties(src/cli/main.c PROPERTIES COMPILE_OPTIONS -fvisibility=default)
# Its stand-ins for clock_gettime and getpid crash on a thread that is no rank, as the store's are.
# And its clock switches ranks at every call, which would keep a rollout's caches cold. With their
# header's guard defined, these files keep the real functions.
file(GLOB unsimulated src/master/store/*.c src/common/durable.c src/worker/rollout/rollout.c)
set_source_files_properties(${unsimulated} PROPERTIES COMPILE_DEFINITIONS SMPI_HELPERS_H)
