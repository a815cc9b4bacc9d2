find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(Iconv REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(facade|module)/[a-z_]+\\.cpp$")
add_library(batchscope_engine STATIC)
batchscope_add_sources(batchscope_engine ${sources})
batchscope_configure_library_part(batchscope_engine engine)
batchscope_precompile(batchscope_engine)
target_include_directories(batchscope_engine SYSTEM PRIVATE
  ${DEFLATE_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
target_compile_definitions(batchscope_engine PRIVATE BATCHSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(batchscope_engine
  PUBLIC batchscope_kernels
  PRIVATE Iconv::Iconv PNG::PNG TBB::tbb ZLIB::ZLIB ${DEFLATE_LIBRARY} ${UTF8PROC_LIBRARY}
    ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS}
    $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

if(BATCHSCOPE_SANITIZE)
  # RapidJSON adds to a null pointer to learn that its empty stack has no room.
  set_source_files_properties(core/json_writer.cpp formats/text/json_reader.cpp
    formats/text/trace_events.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()

# The tables under resources/ are compiled in, so that the programs need no files beside them.
function(batchscope_compile_in resource variable header)
  set(path ${PROJECT_SOURCE_DIR}/resources/${resource})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} ${variable})
  # Comments would only slow every start.
  string(REGEX REPLACE "(^|\n) *#[^\n]*" "" ${variable} "${${variable}}")
  # The names of the entries are listed apart, so that a flag can offer them with nothing parsed.
  string(REGEX MATCHALL "- name: [a-z0-9.-]+" names "${${variable}}")
  list(TRANSFORM names REPLACE "- name: (.+)" "\"\\1\"")
  list(JOIN names ", " ${variable}_NAMES)
  configure_file(${header}.in generated/engine/${header} @ONLY)
endfunction()
batchscope_compile_in(mrope_models.yaml BATCHSCOPE_MODEL_PRESETS positions/model_presets.h)
batchscope_compile_in(image_models.yaml BATCHSCOPE_IMAGE_MODELS pixels/model_table.h)
batchscope_compile_in(trainers.yaml BATCHSCOPE_TRAINERS intake/trainer_table.h)
batchscope_compile_in(chat_families.yaml BATCHSCOPE_CHAT_FAMILIES chat/family_table.h)
batchscope_compile_in(page.css BATCHSCOPE_PAGE_STYLE page/style.h)
target_include_directories(batchscope_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_subdirectory(facade)
# The wheel reads Arrow and Parquet through the user's pyarrow.
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  add_subdirectory(formats/arrow/module)
endif()
