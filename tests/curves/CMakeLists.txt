subtower_suites(curves USES subtower_report)

add_executable(curve_rates rates/rates.c)
target_link_libraries(curve_rates PRIVATE subtower_analysis)
subtower_configure(curve_rates)
