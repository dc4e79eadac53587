subtower_suites(models USES subtower_report)
