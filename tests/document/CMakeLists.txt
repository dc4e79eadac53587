subtower_suites(document USES subtower_report)
