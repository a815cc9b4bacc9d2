target_sources(batchscope_engine PRIVATE
  decoder.cpp
  load.cpp
  tokenizer.cpp)
