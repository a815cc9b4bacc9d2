# Fails the build if an #include goes against the layers. As a script it checks the tree at ROOT.

cmake_policy(VERSION 3.25)
set(layers kernels engine widgets app)

if(NOT CMAKE_SCRIPT_MODE_FILE)
  list(TRANSFORM layers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE layered_files CONFIGURE_DEPENDS ${patterns})
  list(FILTER layered_files INCLUDE REGEX "\\.(h|cpp|cuh|cu)$")
  add_custom_command(OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${layered_files} ${CMAKE_CURRENT_LIST_FILE}
    COMMENT "Checking the layers"
    VERBATIM)
  add_custom_target(batchscope_layers ALL DEPENDS layers.checked)
  return()
endif()

# No file that matches `files`, but for those named last, may include what matches `headers`.
function(forbid files headers)
  if(file MATCHES "^(${files})" AND header MATCHES "^(${headers})" AND NOT file IN_LIST ARGN)
    message(SEND_ERROR "${file} must not include ${header}")
  endif()
endfunction()

# Inside the engine, a folder may include only the folders before it. The areas, which are all the
# other folders, stand between these two lists and see only each other's public header.
set(below_areas core report formats tokenizer chat intake join area)
set(above_areas check samples scan session audit showing page include facade)

function(engine_rank folder rank)
  set(order ${below_areas} AREAS ${above_areas})
  if(NOT folder IN_LIST order)
    set(folder AREAS)
  endif()
  list(FIND order ${folder} index)
  set(${rank} ${index} PARENT_SCOPE)
endfunction()

function(keep_engine_order)
  if(NOT "${file} ${header}" MATCHES "^engine/([a-z_]+)/.* engine/([a-z_]+)/")
    return()
  endif()
  set(own ${CMAKE_MATCH_1})
  set(other ${CMAKE_MATCH_2})
  if(own STREQUAL other)
    return()
  endif()
  engine_rank(${own} own_rank)
  engine_rank(${other} other_rank)
  if(other_rank GREATER own_rank OR
     (other_rank EQUAL own_rank AND NOT header STREQUAL "engine/${other}/${other}.h"))
    message(SEND_ERROR "${file} must not include ${header}")
  endif()
endfunction()

list(TRANSFORM layers REPLACE "(.+)" "${ROOT}/\\1/*" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})
list(FILTER files INCLUDE REGEX "\\.(h|cpp|cuh|cu)$")
foreach(file IN LISTS files)
  file(STRINGS ${ROOT}/${file} headers REGEX "^ *# *include")
  list(TRANSFORM headers REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1")
  foreach(header IN LISTS headers)
    forbid("." "tests/|packaging/|\\.\\./")
    if(NOT file MATCHES "^engine/formats/arrow/module/")
      forbid("." "arrow/|parquet/|engine/formats/arrow/module/")
    endif()
    forbid("." "qcustomplot" widgets/common/plot.cpp)
    forbid("kernels/" "engine/|fstream|filesystem")
    forbid("kernels/|engine/|widgets/" "app/")
    forbid("kernels/|engine/|app/common/|app/cli/|app/python/" "widgets/|app/gui/|Q[A-Zt]")
    forbid("engine/include/" "engine/|kernels/|fmt/")
    forbid("app/common/" "app/cli/")
    keep_engine_order()
  endforeach()
endforeach()
