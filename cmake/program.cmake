# evocade: the command line, with its terminal views and the report's page.
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_library(evocade_cli OBJECT ${program_sources})
target_link_libraries(evocade_cli PUBLIC evocade_engine)
evocade_warnings(evocade_cli)
add_executable(evocade $<TARGET_OBJECTS:evocade_cli>)
# The same as a module, which the program that pip installs loads into Python.
add_library(evocade_program MODULE $<TARGET_OBJECTS:evocade_cli>)
foreach(target evocade evocade_program)
  target_link_libraries(${target} PRIVATE evocade_cli)
endforeach()

# A cluster without ncurses still gets everything but the terminal views.
set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)
find_package(Curses)
if(CURSES_FOUND)
  target_include_directories(evocade_cli SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
  target_link_libraries(evocade_cli PUBLIC ${CURSES_LIBRARIES})
  set(unused_screen src/cli/terminal/screen_absent.c)
else()
  set(unused_screen src/cli/terminal/screen_ncurses.c)
endif()
set_source_files_properties(${unused_screen} PROPERTIES HEADER_FILE_ONLY ON)

# Appends to `variable` the C definition of a string that holds these files of the report's page.
function(evocade_embed variable symbol)
  set(bytes "")
  foreach(name IN LISTS ARGN)
    evocade_append_literal(bytes ${PROJECT_SOURCE_DIR}/src/cli/report/page/${name})
  endforeach()
  set(${variable} "${${variable}}const char ${symbol}[] =${bytes};\n" PARENT_SCOPE)
endfunction()

set(page "")
evocade_embed(page EVO_REPORT_STYLE style.css)
evocade_embed(page EVO_REPORT_SCRIPT
              dom.js numbers.js chart.js network.js replay.js run.js sweep.js main.js)
file(CONFIGURE OUTPUT generated/report_page.c CONTENT "@page@" @ONLY)
target_sources(evocade_cli PRIVATE ${PROJECT_BINARY_DIR}/generated/report_page.c)
