subtower_library(engine FOLDERS syntax rules memory match decide learn agent USES subtower_base)
subtower_library(commands FOLDERS commands USES subtower_engine)
