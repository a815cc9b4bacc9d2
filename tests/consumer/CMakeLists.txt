# A project outside Batchscope that uses its library: an installed one, or the one at BATCHSCOPE_GIT.
cmake_minimum_required(VERSION 3.25)
project(PackABatch LANGUAGES CXX)

if(BATCHSCOPE_GIT)
  include(FetchContent)
  FetchContent_Declare(Batchscope GIT_REPOSITORY ${BATCHSCOPE_GIT} GIT_TAG ${BATCHSCOPE_TAG})
  FetchContent_MakeAvailable(Batchscope)
else()
  find_package(Batchscope 0.1 REQUIRED)
endif()

add_executable(pack_a_batch pack_a_batch.cpp)
target_link_libraries(pack_a_batch PRIVATE Batchscope::engine)
