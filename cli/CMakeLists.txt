subtower_require(POPT popt libpopt-dev)
subtower_require(EDIT libedit libedit-dev)

# Every file commands/NAME.c defines the Command NAME_command; directory.c reads this list.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1_command)\n")
string(JOIN "" command_list ${commands})
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/command_list.h CONTENT "${command_list}")

# The library runs commands too, and brings its own terminal.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "cli/(main|terminal)\\.c$")
add_library(subtower_cli STATIC ${sources})
subtower_configure(subtower_cli)
target_include_directories(subtower_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(subtower_cli PUBLIC subtower_report PkgConfig::POPT PkgConfig::EDIT)

add_executable(subtower main.c terminal.c)
subtower_configure(subtower)
target_link_libraries(subtower PRIVATE subtower_cli)
set_target_properties(subtower PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
