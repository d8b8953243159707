# Writes FILES into the C file OUTPUT; see gpulint_embed in Component.cmake.
set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS FILES)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(RELATIVE_PATH name ${BASE} ${path})
  string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", (const char *)file${index}, sizeof file${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"
${arrays}static const EmbeddedFile files[] = {
${rows}    {NULL, NULL, 0}};
const EmbeddedFile *${FUNCTION}(void);
const EmbeddedFile *${FUNCTION}(void) { return files; }
")
