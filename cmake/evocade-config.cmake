# find_package(evocade) gives the target evocade::evocade, and this function.
include(${CMAKE_CURRENT_LIST_DIR}/evocade-targets.cmake)

# evocade_add_plugin(NAME SOURCE...) builds NAME.so, which needs the headers but not the library.
function(evocade_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} SYSTEM PRIVATE
                             $<TARGET_PROPERTY:evocade::evocade,INTERFACE_INCLUDE_DIRECTORIES>)
  # A fused multiply-add changes the last bit, and with it the run.
  target_compile_options(${name} PRIVATE -ffp-contract=off $<$<CONFIG:>:-O2>)
  target_link_libraries(${name} PRIVATE m)
endfunction()
