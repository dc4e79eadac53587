subtower_suites(report USES subtower_report)
