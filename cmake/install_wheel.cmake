# The wheel holds the extension, and in _native/ the program and every library that either needs.

set_target_properties(priorfit_python PROPERTIES INSTALL_RPATH $ORIGIN/_native)
set_target_properties(priorfit_cli priorfit_predict priorfit_train priorfit_io PROPERTIES
  INSTALL_RPATH $ORIGIN)
set_property(TARGET priorfit_predict priorfit_train priorfit_io PROPERTY SOVERSION)
set_target_properties(priorfit_c PROPERTIES EXCLUDE_FROM_ALL ON)

install(TARGETS priorfit_python DESTINATION priorfit)
install(DIRECTORY portfolios DESTINATION priorfit FILES_MATCHING PATTERN *.json PATTERN grid EXCLUDE)
install(TARGETS priorfit_cli priorfit_predict priorfit_train priorfit_io DESTINATION priorfit/_native)

# Each is copied under the one name that is asked for: a wheel cannot hold links. oneDNN gets a
# private name, since Python may have loaded a build with OpenMP under the usual one.
find_program(patchelf patchelf REQUIRED)
install(CODE "
  set(environment [[${PRIORFIT_ENVIRONMENT}/lib]])
  set(strip [[${CMAKE_STRIP}]])
  set(patchelf [[${patchelf}]])
  set(relax [[${Python_EXECUTABLE};${CMAKE_CURRENT_LIST_DIR}/accept_older_runtime.py]])")
install(CODE [[
  set(package ${CMAKE_INSTALL_PREFIX}/priorfit)
  set(native ${package}/_native)
  execute_process(COMMAND ldd $<TARGET_FILE:priorfit_cli> OUTPUT_VARIABLE loaded COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\t ]+ => " names "${loaded}")
  list(TRANSFORM names REPLACE " => " "")
  foreach(name IN LISTS names)
    if(EXISTS ${environment}/${name})
      execute_process(COMMAND ${strip} --strip-debug -o ${native}/${name} ${environment}/${name}
        COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()

  set(onednn libpriorfit_dnnl.so)
  file(RENAME ${native}/libdnnl.so.3 ${native}/${onednn})
  execute_process(COMMAND ${relax} ${native}/${onednn} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --set-soname ${onednn} ${native}/${onednn} COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB users ${native}/*priorfit* ${package}/_core*.so)
  execute_process(COMMAND ${patchelf} --replace-needed libdnnl.so.3 ${onednn} ${users} COMMAND_ERROR_IS_FATAL ANY)
]])
