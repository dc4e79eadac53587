subtower_library(engine FOLDERS syntax rules memory match decide learn semantic reward activation agent USES subtower_base)
subtower_library(commands FOLDERS commands USES subtower_engine)
