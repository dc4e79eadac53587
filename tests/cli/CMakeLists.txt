subtower_suites(cli)
set_tests_properties(cli/terminal PROPERTIES SKIP_REGULAR_EXPRESSION "no pseudo-terminals")
target_sources(test_cli PRIVATE ${PROJECT_SOURCE_DIR}/cli/terminal.c)
