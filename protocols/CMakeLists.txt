subtower_require(SQLITE sqlite3 libsqlite3-dev)
subtower_require(ZIP libzip libzip-dev)
subtower_require(EXPAT expat libexpat1-dev)
subtower_require(MD libmd libmd-dev)
subtower_require(UTF8PROC libutf8proc libutf8proc-dev)

find_package(Iconv REQUIRED)

subtower_library(protocols FOLDERS . USES subtower_tasks subtower_base PkgConfig::SQLITE
                 PkgConfig::ZIP PkgConfig::EXPAT PkgConfig::MD
                 PkgConfig::UTF8PROC Iconv::Iconv)
