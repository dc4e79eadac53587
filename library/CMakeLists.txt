# libsubtower takes what it needs from the static libraries. Their names are hidden, so it exports
# only those that its header declares.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(subtower_shared SHARED ${sources})
add_library(Subtower::subtower ALIAS subtower_shared)
subtower_configure(subtower_shared)
target_include_directories(subtower_shared PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(subtower_shared PRIVATE subtower_cli)
target_link_options(subtower_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
set_target_properties(subtower_shared PROPERTIES OUTPUT_NAME subtower EXPORT_NAME subtower
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
