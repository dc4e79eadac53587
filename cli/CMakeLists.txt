subtower_require(POPT popt libpopt-dev)
subtower_require(EDIT libedit libedit-dev)

# Every file commands/NAME.c defines the Command NAME_command; directory.c reads this list.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1_command)\n")
string(JOIN "" command_list ${commands})
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/command_list.h CONTENT "${command_list}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(subtower ${sources})
subtower_configure(subtower)
target_include_directories(subtower PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(subtower PRIVATE subtower_report PkgConfig::POPT PkgConfig::EDIT)
set_target_properties(subtower PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
