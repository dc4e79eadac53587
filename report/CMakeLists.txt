subtower_require(PANGO pangocairo>=1.50 libpango1.0-dev)
subtower_require(UTF8PROC libutf8proc libutf8proc-dev)
subtower_require(ZIP libzip libzip-dev)

subtower_library(report FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}
                 USES subtower_analysis PkgConfig::ZIP PkgConfig::UTF8PROC ${CMAKE_DL_LIBS})

# Pango and cairo are not linked: document/drawing/graphics.c loads them on first use.
target_include_directories(subtower_report SYSTEM PUBLIC ${PANGO_INCLUDE_DIRS})
set_source_files_properties(document/drawing/graphics.c PROPERTIES
                            COMPILE_DEFINITIONS PANGO_DIRECTORY="${PANGO_LIBDIR}")

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
subtower_embed(subtower_report document_assets BASE document/assets GLOB *.css *.html *.tex *.xml)
subtower_embed(subtower_report web_assets BASE . GLOB *.js web/*.css experiment/*.css viewer/*.css viewer/*.html)
subtower_embed(subtower_report bundled_data BASE ../data GLOB *.json *.csv)
