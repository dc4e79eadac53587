include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
subtower_require(GSL gsl libgsl-dev)

subtower_library(models FOLDERS .
                 USES subtower_commands subtower_engine subtower_tasks
                      PkgConfig::GSL)
subtower_embed(subtower_models bundled_model_files BASE bundled GLOB *.soar *.json)
