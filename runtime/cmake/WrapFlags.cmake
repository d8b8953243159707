# Writes the compiler's response file OUTPUT, with a --wrap option for each wrapper in ARCHIVE.
execute_process(COMMAND ${NM} --defined-only ${ARCHIVE} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T __wrap_[A-Za-z0-9_]+" flags "${symbols}")
list(TRANSFORM flags REPLACE " T __wrap_" "-Wl,--wrap=")
list(JOIN flags "\n" text)
file(WRITE ${OUTPUT} "${text}\n")
