subtower_require(GSL gsl libgsl-dev)
subtower_require(SQLITE sqlite3 libsqlite3-dev)
find_package(Threads REQUIRED)

subtower_library(analysis FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}
                 USES subtower_models subtower_protocols
                      PkgConfig::GSL PkgConfig::SQLITE Threads::Threads)
