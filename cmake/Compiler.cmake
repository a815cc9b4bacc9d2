# The compiler settings that all targets share.

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

function(batchscope_configure_target target)
  # Indices are signed 64-bit numbers everywhere, so sign conversion is not reported.
  set(flags
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast -Wnon-virtual-dtor
    -Woverloaded-virtual -Wimplicit-fallthrough
    -Wno-sign-conversion -Wno-missing-field-initializers
    # Devices agree bit for bit only while no multiplication and addition are fused.
    -ffp-contract=off)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overlapping copies in ordinary std::string operations.
    list(APPEND flags -Wno-restrict)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # It reports what libstdc++ 12 itself calls in std::stable_sort.
    list(APPEND flags -Wno-deprecated-declarations)
  endif()
  if(BATCHSCOPE_WERROR)
    list(APPEND flags -Werror)
  endif()
  if(BATCHSCOPE_SANITIZE)
    list(APPEND flags
      -fsanitize=${BATCHSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
      -D_GLIBCXX_ASSERTIONS
      # With sanitizers, GCC sees uninitialised members in every std::variant.
      $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    target_link_options(${target} PUBLIC -fsanitize=${BATCHSCOPE_SANITIZE})
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# For what goes into the installed library, which exports its facade alone.
function(batchscope_configure_library_part target)
  batchscope_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()

function(batchscope_configure_qt_target target)
  batchscope_configure_target(${target})
  set_target_properties(${target} PROPERTIES AUTOMOC ON AUTORCC ON)
  if(BATCHSCOPE_SANITIZE)
    # Optimising views and tests takes longer than running them.
    target_compile_options(${target} PRIVATE -O0)
  endif()
  # `slots` is a word of our own domain, so Qt must not define it as a macro.
  target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS QT_DISABLE_DEPRECATED_BEFORE=0x060400)
endfunction()
