# Runs COMMAND, and passes if it prints exactly one error, which holds SENTENCE.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${output}")
list(LENGTH errors count)
string(FIND "${errors}" "${SENTENCE}" found)
if(NOT failed OR NOT count EQUAL 1 OR found EQUAL -1)
  message(FATAL_ERROR "expected one error with '${SENTENCE}', but got ${count}:\n${output}")
endif()
