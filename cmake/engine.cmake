# evocade_engine: everything below the command line.

function(evocade_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wvla -Wformat=2
                         -Wstrict-prototypes $<$<BOOL:${EVOCADE_WERROR}>:-Werror>)
endfunction()

# Each NAME.c or NAME/NAME.c in the folder becomes X(NAME) in a list of registry.h.
function(evocade_register variable folder)
  file(GLOB entries CONFIGURE_DEPENDS ${folder}/*)
  set(names "")
  foreach(entry IN LISTS entries)
    get_filename_component(name ${entry} NAME_WE)
    if(entry MATCHES "\\.c$" OR EXISTS ${entry}/${name}.c)
      string(APPEND names " X(${name})")
    endif()
  endforeach()
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

evocade_register(EVOCADE_GAMES src/worker/games)
evocade_register(EVOCADE_PLAYERS src/worker/players)
evocade_register(EVOCADE_METHODS src/master/methods)
evocade_register(EVOCADE_COMMANDS src/cli/commands)
configure_file(cmake/registry.h.in generated/registry.h)

set(build_id_header ${PROJECT_BINARY_DIR}/generated/build_id.h)
file(GLOB_RECURSE hashed_sources CONFIGURE_DEPENDS src/*.[ch] include/*.h)
add_custom_command(
  OUTPUT ${build_id_header}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_id_header}
          -P ${CMAKE_CURRENT_LIST_DIR}/build_id.cmake
  DEPENDS ${hashed_sources} VERBATIM)
add_custom_target(evocade_build_id DEPENDS ${build_id_header})
add_dependencies(evocade_base evocade_build_id)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/common/*.c src/worker/*.c src/master/*.c)
set(lane_pattern "/src/worker/(games|players)/|_lanes\\.c$")
set(lane_sources ${engine_sources})
list(FILTER lane_sources INCLUDE REGEX ${lane_pattern})
list(FILTER engine_sources EXCLUDE REGEX ${lane_pattern})

# Appends a file's bytes to `variable`, as a C string literal.
function(evocade_append_literal variable path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${variable} "${${variable}}\n    \"${escaped}\"" PARENT_SCOPE)
endfunction()

# What a user's source is compiled with, so that the program needs no installed headers.
file(GLOB embedded CONFIGURE_DEPENDS src/worker/user_games/compiled/embedded/*.h include/evocade/*.h)
set(headers "")
foreach(path IN LISTS embedded)
  string(REGEX REPLACE ".*/(embedded|include)/" "" name ${path})
  string(APPEND headers "\n    \"${name}\",")
  evocade_append_literal(headers ${path})
  string(APPEND headers ",")
endforeach()
file(CONFIGURE OUTPUT generated/embedded_headers.c @ONLY
     CONTENT "const char *const EVO_EMBEDDED_HEADERS[] = {@headers@ 0};\n")

add_library(evocade_engine STATIC ${engine_sources}
            ${PROJECT_BINARY_DIR}/generated/embedded_headers.c)
target_link_libraries(evocade_engine PUBLIC evocade_base)
evocade_warnings(evocade_engine)

# Lane code is compiled once for each instruction set; common/isa.c chooses at start-up.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(EVOCADE_ISAS avx512 avx2 scalar)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(EVOCADE_ISAS neon scalar)
else()
  set(EVOCADE_ISAS scalar)
endif()
set(EVOCADE_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
set(EVOCADE_FLAGS_avx512 ${EVOCADE_FLAGS_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)

function(evocade_add_lanes target)
  foreach(isa IN LISTS EVOCADE_ISAS)
    string(TOUPPER ${isa} upper)
    add_library(${target}_${isa} OBJECT ${ARGN})
    target_compile_definitions(${target}_${isa} PRIVATE EVO_LANES_${upper})
    target_compile_options(${target}_${isa} PRIVATE ${EVOCADE_FLAGS_${isa}})
    target_link_libraries(${target}_${isa} PRIVATE evocade_base)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
  endforeach()
endfunction()

evocade_add_lanes(evocade_engine ${lane_sources})
foreach(isa IN LISTS EVOCADE_ISAS)
  evocade_warnings(evocade_engine_${isa})
endforeach()
