subtower_suites(sweep USES subtower_report)
