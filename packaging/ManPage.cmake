# Writes the man page OUTPUT from what PROGRAM says of itself, so that the two cannot disagree.

function(roff_of result)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "\n${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "`([^`]*)`" "\\\\fB\\1\\\\fR" text "${text}")
  # A heading is a line of a word or two; an entry is indented, with its meaning after two spaces or more.
  string(REGEX REPLACE "\n([A-Za-z]+( [a-z]+)?):?\n" "\n.SS \\1\n" text "${text}")
  string(REGEX REPLACE "\n  (gpulint [^ \n]+( [^ \n]+)*)  +" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
  string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*) *" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
  string(REGEX REPLACE "\n(note|warning|error)  +" "\n(\\1) " text "${text}")
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  string(REGEX REPLACE "\n\n+\\." "\n." text "${text}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

roff_of(HELP --help)
roff_of(CONFIRM confirm --help)
roff_of(RULES explain)
configure_file(${CMAKE_CURRENT_LIST_DIR}/gpulint.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
