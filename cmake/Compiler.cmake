# The compiler settings that all targets share.

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this leniency, ccache passes over every file that uses a precompiled header. In depend
  # mode it does not preprocess a file before compiling it, which would add a tenth to a cold build.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE_PROGRAM})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

if(BATCHSCOPE_SANITIZE)
  # The sanitizers' tables hold millions of pointers. Relocating them would double the time that a
  # program takes to start, and the tests start thousands.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
endif()

# Optimising takes most of a compiler's time, so each target gets only as much as pays. The levels
# are those of a release build, and then those under sanitizers.
set(BATCHSCOPE_LEVELS_kernels -O3 -O1)
set(BATCHSCOPE_LEVELS_engine -O2 -O0)
set(BATCHSCOPE_LEVELS_views -O1 -O0)
set(BATCHSCOPE_LEVELS_glue -O0 -O0)

# `kind` is one of the four names above.
function(batchscope_configure_target target kind)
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
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC spends a tenth of its time collecting its own garbage, unless it may grow to a gigabyte.
    list(APPEND flags --param=ggc-min-heapsize=1048576)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # It reports what libstdc++ 12 itself calls in std::stable_sort.
    list(APPEND flags -Wno-deprecated-declarations)
  endif()
  if(BATCHSCOPE_WERROR)
    list(APPEND flags -Werror)
  endif()
  list(GET BATCHSCOPE_LEVELS_${kind} 0 release_level)
  list(GET BATCHSCOPE_LEVELS_${kind} 1 sanitized_level)
  if(release_level STREQUAL "-O1")
    # At this level, GCC takes the value of many a std::optional for uninitialised.
    list(APPEND flags $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
  if(BATCHSCOPE_FUZZERS)
    # A fuzzer runs for much longer than it compiles.
    set(sanitized_level -O1)
  endif()
  list(APPEND flags $<$<CONFIG:Release>:${release_level}>)
  if(BATCHSCOPE_SANITIZE)
    list(APPEND flags ${sanitized_level}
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
function(batchscope_configure_library_part target kind)
  batchscope_configure_target(${target} ${kind})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()

function(batchscope_configure_qt_target target kind)
  batchscope_configure_target(${target} ${kind})
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
  # `slots` is a word of our own domain, so Qt must not define it as a macro.
  target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS QT_DISABLE_DEPRECATED_BEFORE=0x060400)
endfunction()

# Parses the standard library, and any further headers such as those of Qt, once for a whole target.
function(batchscope_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <filesystem> <functional> <map> <memory> <optional> <ranges> <set> <span>
    <string> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()
