# How source files become translation units.
#
# Most of the time for one file goes into parsing the same headers again, so the files of a folder
# are compiled together. Names in anonymous namespaces must therefore be unique within a target.

# A larger folder is compiled in several parts, so that all cores have work and an edit stays cheap.
set(BATCHSCOPE_FILES_PER_UNIT 24)

# Adds every .cpp file in these folders and below them. A new file needs no line in any list.
function(batchscope_add_folders target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  batchscope_add_sources(${target} ${sources})
endfunction()

# Adds files by their absolute paths, and groups them by folder.
function(batchscope_add_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  if(BATCHSCOPE_UNITY STREQUAL "target")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    return()
  elseif(NOT BATCHSCOPE_UNITY)
    return()
  endif()

  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(NORMAL_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    list(LENGTH files_of_${group} earlier)
    list(APPEND files_of_${group} ${source})
    math(EXPR part "${earlier} / ${BATCHSCOPE_FILES_PER_UNIT}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group}_${part})
  endforeach()
endfunction()
