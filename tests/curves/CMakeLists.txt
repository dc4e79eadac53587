subtower_suites(curves USES subtower_report)
