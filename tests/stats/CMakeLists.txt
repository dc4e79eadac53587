subtower_suites(stats USES subtower_report)
